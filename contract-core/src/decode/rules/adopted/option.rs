//! Rules on an `Option` itself, where ours apply to the value inside: `required`, and garde's `custom`.

use std::fmt::Display;

use schemars::Schema;

use crate::decode::cursor::{Cursor, NOWHERE};
use crate::decode::reader::{Nullable, Patch, Reader, Ruled, Rules};
use crate::decode::rules::custom::Custom;
use crate::report::Code;
use crate::schema::Walk;

/// In place of a count of `Option`s: one that must be `Some`.
const SOME: u8 = u8::MAX;

/// What `R` reads, in an `Option`.
pub struct NotNull<R>(R);

impl<T, R> Rules<T, R, 0> {
    #[inline]
    pub fn not_null(self) -> Self {
        self
    }
}

impl<T, R> Rules<T, R, 1> {
    #[inline]
    pub fn not_null(self) -> Rules<T, R, SOME> {
        Rules::new(self.into_reader())
    }
}

impl<T, R> Rules<T, R, SOME> {
    #[inline]
    pub fn finish(self) -> NotNull<R> {
        NotNull(self.into_reader())
    }
}

macro_rules! on_whole {
    ($($options:tt: $value:ty, $reader:ty;)*) => {$(
        impl<T, R> Rules<T, R, $options> {
            #[inline]
            pub fn call_on_whole<E, F>(self, check: F) -> Rules<$value, Ruled<$reader, Custom<F>>, 0>
            where
                E: Display,
                F: Fn(&$value) -> Result<(), E>,
            {
                Rules::<$value, _, 0>::new(self.finish()).custom(check)
            }
        }
    )*};
}

on_whole! {
    0: T, R;
    1: Option<T>, Nullable<R>;
    2: Option<Option<T>>, Patch<Nullable<R>>;
    SOME: Option<T>, NotNull<R>;
}

impl<R: Reader<C>, C: ?Sized> Reader<C> for NotNull<R> {
    type Value = Option<R::Value>;

    #[inline]
    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self::Value> {
        self.0.read(cursor, ctx).map(Some)
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        self.0.describe(walk, ctx)
    }

    fn from_text_so_far(text: String) -> Option<Self::Value> {
        R::from_text_so_far(text).map(Some)
    }

    fn validate(&self, value: &Self::Value, cursor: &mut Cursor<'_>, ctx: &C) {
        match value {
            Some(value) => self.0.validate(value, cursor, ctx),
            None => cursor.fault(NOWHERE, Code::MissingField, |_| "this is required, and cannot be null".to_owned()),
        }
    }
}
