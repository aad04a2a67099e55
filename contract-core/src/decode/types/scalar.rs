//! Strings, `char`, `bool` and `()`.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use schemars::{Schema, json_schema};

use super::MapKey;
use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::report::Code;
use crate::schema::Walk;

macro_rules! strings {
    ($($ty:ty),*) => {$(
        impl<C: ?Sized> Decode<C> for $ty {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
                cursor.string("a string").map(|text| text.into_owned().into())
            }

            fn from_text_so_far(text: String) -> Option<Self> {
                Some(text.into())
            }

            fn identify(&self, identity: &mut Identity, _: &C) {
                identity.add(self);
            }

            fn describe(_: &mut Walk, _: &C) -> Schema {
                json_schema!({ "type": "string" })
            }
        }

        impl MapKey for $ty {}
    )*};
}

strings!(String, Box<str>, Rc<str>, Arc<str>, Cow<'static, str>);

impl<C: ?Sized> Decode<C> for char {
    fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
        let at = cursor.json.pos();
        let text = cursor.string("a string")?;
        text.parse().map_err(|_| cursor.expected(at, Code::Length, "exactly one character")).ok()
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add(self);
    }

    fn describe(_: &mut Walk, _: &C) -> Schema {
        json_schema!({ "type": "string", "minLength": 1, "maxLength": 1 })
    }
}

impl MapKey for char {}

impl<C: ?Sized> Decode<C> for bool {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
        cursor.json.plain_bool().or_else(|| cursor.wrong_type("true or false"))
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add(self);
    }

    fn describe(_: &mut Walk, _: &C) -> Schema {
        json_schema!({ "type": "boolean" })
    }
}

impl<C: ?Sized> Decode<C> for () {
    const NULLABLE: bool = true;

    fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
        if cursor.json.eat_null() { Some(()) } else { cursor.wrong_type("null") }
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add(self);
    }

    fn describe(_: &mut Walk, _: &C) -> Schema {
        json_schema!({ "type": "null" })
    }
}
