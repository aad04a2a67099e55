//! `#[contract(from_str)]`: a string, read by the type's `FromStr`.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use schemars::{Schema, json_schema};

use crate::decode::cursor::Cursor;
use crate::decode::reader::{Plain, Reader, Rules};
use crate::report::Code;
use crate::report::text::one_line;
use crate::schema::Walk;

pub struct Parsed<T>(PhantomData<fn() -> T>);

impl<T, const OPTIONS: u8> Rules<T, Plain<T>, OPTIONS> {
    #[inline]
    pub fn parsed(self) -> Rules<T, Parsed<T>, OPTIONS>
    where
        T: FromStr<Err: Display>,
    {
        Rules::new(Parsed(PhantomData))
    }
}

impl<T: FromStr<Err: Display>, C: ?Sized> Reader<C> for Parsed<T> {
    type Value = T;

    fn read(&self, cursor: &mut Cursor<'_>, _: &C) -> Option<T> {
        let at = cursor.json.pos();
        let text = cursor.string("a string")?;
        text.parse().map_err(|error| refused(cursor, at, &error)).ok()
    }

    fn describe(&self, _: &mut Walk, _: &C) -> Schema {
        json_schema!({ "type": "string" })
    }

    fn validate(&self, _: &T, _: &mut Cursor<'_>, _: &C) {}
}

/// Another crate's parser has refused the value at `at`.
#[cold]
pub(crate) fn refused(cursor: &mut Cursor<'_>, at: usize, reason: &dyn Display) {
    cursor.fault(at, Code::Format, |cursor| format!("{}; found {}", one_line(reason, 300), cursor.found(at)));
}
