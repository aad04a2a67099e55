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

impl<T, const OPTIONAL: bool> Rules<T, Plain<T>, OPTIONAL> {
    #[inline]
    pub fn serde(self) -> Rules<T, Foreign<T>, OPTIONAL>
    where
        T: DeserializeOwned + JsonSchema,
    {
        Rules::new(Foreign(PhantomData))
    }
}

impl<T: DeserializeOwned + JsonSchema, C: ?Sized> Reader<C> for Foreign<T> {
    type Value = T;

    fn read(&self, cx: &mut Cursor<'_>, _: &C) -> Option<T> {
        let (at, mark) = (cx.json.pos(), cx.mark());
        // Syntax, depth and duplicate keys are judged here, as for any other value.
        cx.skip();
        if !cx.clean_since(mark) {
            return None;
        }
        let mut json = serde_json::Deserializer::from_str(cx.json.since(at));
        T::deserialize(Strict(&mut json)).map_err(|error| unreadable(cx, at, &error)).ok()
    }

    fn describe(&self, walk: &mut Walk, _: &C) -> Schema {
        walk.foreign(|generator| generator.subschema_for::<T>())
    }

    fn vet(&self, _: &T, _: &mut Cursor<'_>, _: &C) {}
}

#[cold]
fn unreadable(cx: &mut Cursor<'_>, at: usize, error: &serde_json::Error) {
    cx.fault(at, Code::Format, |cx| {
        // The position counts from the value's start, which would mislead.
        let text = error.to_string();
        let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
        format!("{}; found {}", one_line(reason, 300), cx.found(at))
    });
}
