//! A field that a function of the user's reads: `with`, `deserialize_with` and `serde_as`. The text
//! must meet a wire type first, and the field's rules judge what the function gives.

use std::any::TypeId;
use std::marker::PhantomData;

use schemars::{Schema, json_schema};
use serde_json::de::StrRead;

use super::Decode;
use super::cursor::Cursor;
use super::identity::Identity;
use super::reader::{Plain, Reader, Rules};
use super::shape::first_fit;
use super::types::parsed;
use crate::schema::{Edit, Walk};

type Function<T> = for<'de> fn(&mut serde_json::Deserializer<StrRead<'de>>) -> serde_json::Result<T>;

pub struct With<T, W, R> {
    pub wire: W,
    pub function: Function<T>,
    pub rules: R,
}

impl<C: ?Sized, T, W: Reader<C>, R: Reader<C, Value = T>> Reader<C> for With<T, W, R> {
    type Value = T;
    const NULLABLE: bool = W::NULLABLE;
    const IS_PATCH: bool = R::IS_PATCH;

    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<T> {
        let at = cursor.json.pos();
        self.wire.read_clean(cursor, ctx)?;
        let value = (self.function)(&mut serde_json::Deserializer::from_str(cursor.json.since(at)));
        let value = value.map_err(|error| unreadable(cursor, at, &error)).ok()?;
        cursor.validating(at.into(), |cursor| self.rules.validate(&value, cursor, ctx));
        Some(value)
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        let mut schema = self.wire.describe(walk, ctx);
        for (keyword, value) in std::mem::take(self.rules.describe(walk, ctx).ensure_object()) {
            match value.as_str() {
                Some(text) if keyword == "description" => schema.note(text),
                _ if value.is_number() => schema.tighten(&keyword, value),
                _ => drop(schema.ensure_object().entry(keyword).or_insert(value)),
            }
        }
        schema
    }

    fn validate(&self, value: &T, cursor: &mut Cursor<'_>, ctx: &C) {
        self.rules.validate(value, cursor, ctx);
    }
}

/// Reports that serde could not read the value at `at`.
#[cold]
pub(crate) fn unreadable(cursor: &mut Cursor<'_>, at: usize, error: &serde_json::Error) {
    // The position counts from the value's start, which would mislead.
    let text = error.to_string();
    parsed::refused(cursor, at, &text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason));
}

/// What the rules of a [`With`] are built on. It only validates, and is never asked to read.
pub struct Given<T>(PhantomData<fn() -> T>);

impl<T, const OPTIONS: u8> Rules<T, Plain<T>, OPTIONS> {
    #[inline]
    pub fn given(self) -> Rules<T, Given<T>, OPTIONS> {
        Rules::new(Given(PhantomData))
    }
}

impl<T, C: ?Sized> Reader<C> for Given<T> {
    type Value = T;

    fn read(&self, cursor: &mut Cursor<'_>, _: &C) -> Option<T> {
        cursor.wrong_type("nothing")
    }

    fn describe(&self, _: &mut Walk, _: &C) -> Schema {
        Schema::default()
    }

    fn validate(&self, _: &T, _: &mut Cursor<'_>, _: &C) {}
}

/// The wire type of an RFC 3339 date and time. The user's function judges the text.
pub struct DateTimeText;

impl<C: ?Sized> Decode<C> for DateTimeText {
    fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
        cursor.string("a date and time as a string").map(|_| Self)
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add_opaque();
    }

    fn describe(_: &mut Walk, _: &C) -> Schema {
        json_schema!({ "type": "string", "format": "date-time" })
    }
}

/// The wire type of a function that takes either of two forms.
pub struct Either<A, B>(PhantomData<(A, B)>);

impl<A: Decode<C>, B: Decode<C>, C: ?Sized> Decode<C> for Either<A, B> {
    fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
        first_fit(cursor, TypeId::of::<Self>(), 2, &mut |cursor, index| match index {
            0 => drop(A::decode(cursor, ctx)),
            _ => drop(B::decode(cursor, ctx)),
        });
        Some(Self(PhantomData))
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add_opaque();
    }

    fn describe(walk: &mut Walk, ctx: &C) -> Schema {
        json_schema!({ "anyOf": [A::describe(walk, ctx), B::describe(walk, ctx)] })
    }
}
