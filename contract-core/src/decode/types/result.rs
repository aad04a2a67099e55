//! `Result<T, Rejection>`: a value whose faults stay inside it.

use schemars::Schema;

use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::reader::{Plain, Reader};
use crate::report::Rejection;
use crate::schema::Walk;

/// What `R` reads, or its rejection.
pub struct Contained<R>(pub(crate) R);

impl<R: Reader<C>, C: ?Sized> Reader<C> for Contained<R> {
    type Value = Result<R::Value, Rejection>;
    const NULLABLE: bool = R::NULLABLE;

    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self::Value> {
        cursor.contain(|cursor| self.0.read(cursor, ctx))
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        self.0.describe(walk, ctx)
    }

    fn from_text_so_far(text: String) -> Option<Self::Value> {
        R::from_text_so_far(text).map(Ok)
    }

    fn validate(&self, value: &Self::Value, cursor: &mut Cursor<'_>, ctx: &C) {
        value.iter().for_each(|value| self.0.validate(value, cursor, ctx));
    }
}

impl<T: Decode<C>, C: ?Sized> Decode<C> for Result<T, Rejection> {
    const NULLABLE: bool = T::NULLABLE;

    fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
        Contained(Plain::NEW).read(cursor, ctx)
    }

    fn identify(&self, identity: &mut Identity, ctx: &C) {
        identity.add(&self.is_ok());
        match self {
            Ok(value) => value.identify(identity, ctx),
            Err(rejection) => identity.add(rejection.raw()),
        }
    }

    fn describe(walk: &mut Walk, ctx: &C) -> Schema {
        T::describe(walk, ctx)
    }

    fn validate(&self, cursor: &mut Cursor<'_>, ctx: &C) {
        Contained(Plain::NEW).validate(self, cursor, ctx);
    }

    fn from_text_so_far(text: String) -> Option<Self> {
        T::from_text_so_far(text).map(Ok)
    }

    fn absent() -> Option<Self> {
        T::absent().map(Ok)
    }
}
