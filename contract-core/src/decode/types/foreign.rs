//! `#[contract(serde)]`: a type read by its `Deserialize` and described by its `JsonSchema`.

use std::marker::PhantomData;

use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;

use super::strict::Strict;
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Plain, Reader, Rules};
use crate::report::Code;
use crate::report::text::one_line;
use crate::schema::Walk;

pub struct Foreign<T>(PhantomData<fn() -> T>);

impl<T, const OPTIONS: u8> Rules<T, Plain<T>, OPTIONS> {
    #[inline]
    pub fn serde(self) -> Rules<T, Foreign<T>, OPTIONS>
    where
        T: DeserializeOwned + JsonSchema,
    {
        Rules::new(Foreign(PhantomData))
    }
}

impl<T: DeserializeOwned + JsonSchema, C: ?Sized> Reader<C> for Foreign<T> {
    type Value = T;

    fn read(&self, cursor: &mut Cursor<'_>, _: &C) -> Option<T> {
        let (at, mark) = (cursor.json.pos(), cursor.mark());
        // Syntax, depth and duplicate keys are judged here, as for any other value.
        cursor.skip();
        if !cursor.clean_since(mark) {
            return None;
        }
        let mut json = serde_json::Deserializer::from_str(cursor.json.since(at));
        T::deserialize(Strict(&mut json)).map_err(|error| unreadable(cursor, at, &error)).ok()
    }

    fn describe(&self, walk: &mut Walk, _: &C) -> Schema {
        walk.foreign(|generator| generator.subschema_for::<T>())
    }

    fn validate(&self, _: &T, _: &mut Cursor<'_>, _: &C) {}
}

#[cold]
fn unreadable(cursor: &mut Cursor<'_>, at: usize, error: &serde_json::Error) {
    cursor.fault(at, Code::Format, |cursor| {
        // The position counts from the value's start, which would mislead.
        let text = error.to_string();
        let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
        format!("{}; found {}", one_line(reason, 300), cursor.found(at))
    });
}
