//! `Result<T, Rejection>`: a value whose faults stay inside it.

use schemars::Schema;

use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::function::unreadable;
use crate::decode::identity::Identity;
use crate::decode::reader::{Nullable, Optional, Plain, Probe, Reader, Rules};
use crate::report::{Code, Rejection};
use crate::schema::Walk;

/// What `R` reads, or its rejection.
pub struct Contained<R>(pub(crate) R);

impl<R: Reader<C>, C: ?Sized> Reader<C> for Contained<R> {
    type Value = Result<R::Value, Rejection>;
    const NULLABLE: bool = R::NULLABLE;

    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self::Value> {
        // A worked example teaches the model, so every part of it must pass.
        if cursor.lookups.example.is_some() {
            return self.0.read(cursor, ctx).map(Ok);
        }
        let read = |cursor: &mut Cursor<'_>| cursor.contain(|cursor| self.0.read(cursor, ctx));
        if cursor.lookups.is_stored { read_stored(cursor, read) } else { read(cursor) }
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

/// Reads a `Result` as serde writes it: `{"Ok": ...}` or `{"Err": ...}`.
fn read_stored<T>(
    cursor: &mut Cursor<'_>,
    read: impl Fn(&mut Cursor<'_>) -> Option<Result<T, Rejection>>,
) -> Option<Result<T, Rejection>> {
    let (start, mut value, mut is_first) = (cursor.open(b'{')?, None, true);
    cursor.until(b'}', |cursor| {
        let key = cursor.json.key().map(|(_, key)| key).filter(|_| std::mem::take(&mut is_first));
        cursor.json.colon();
        let at = cursor.json.pos();
        match key.as_deref() {
            Some("Ok") => value = read(cursor),
            Some("Err") => {
                cursor.skip();
                let stored = serde_json::from_str(cursor.json.since(at));
                value = stored.map_err(|error| unreadable(cursor, at, &error)).ok().map(Err);
            }
            _ => cursor.reject_value(Code::UnknownField, |_| format!("expected {ONE_KEY}")),
        }
    });
    if is_first {
        cursor.expected(start, Code::MissingField, ONE_KEY);
    }
    value
}

const ONE_KEY: &str = r#"one key, "Ok" or "Err""#;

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

    fn hold_to_rules(&self, cursor: &mut Cursor<'_>, ctx: &C) {
        Contained(Plain::NEW).validate(self, cursor, ctx);
    }

    fn from_text_so_far(text: String) -> Option<Self> {
        T::from_text_so_far(text).map(Ok)
    }

    fn absent() -> Option<Self> {
        T::absent().map(Ok)
    }
}

// Rules go inside a `Result`, as they go inside an `Option`. These name the layers for [`Rules`].
pub const RESULT: u8 = 10;
const OPTION_OF_RESULT: u8 = 11;
const RESULT_OF_OPTION: u8 = 12;

impl<T> Optional<T, RESULT> for Probe<Result<T, Rejection>> {}

impl<T> Probe<Option<Result<T, Rejection>>> {
    pub fn rules(self) -> Rules<T, Plain<T>, OPTION_OF_RESULT> {
        Rules::new(Plain::NEW)
    }
}

impl<T> Probe<Result<Option<T>, Rejection>> {
    pub fn rules(self) -> Rules<T, Plain<T>, RESULT_OF_OPTION> {
        Rules::new(Plain::NEW)
    }

    pub fn when_absent(self) -> Option<Result<Option<T>, Rejection>> {
        Some(Ok(None))
    }
}

impl<T, R> Rules<T, R, RESULT> {
    pub fn finish(self) -> Contained<R> {
        Contained(self.into_reader())
    }
}

impl<T, R> Rules<T, R, OPTION_OF_RESULT> {
    pub fn finish(self) -> Nullable<Contained<R>> {
        Nullable(Contained(self.into_reader()))
    }
}

impl<T, R> Rules<T, R, RESULT_OF_OPTION> {
    pub fn finish(self) -> Contained<Nullable<R>> {
        Contained(Nullable(self.into_reader()))
    }
}
