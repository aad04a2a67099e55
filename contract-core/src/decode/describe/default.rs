//! What the model is told of a field's default.

use serde::Serialize;
use serde_json::Value;

use crate::decode::check::read_alone;
use crate::decode::identity::Identity;
use crate::decode::reader::Reader;
use crate::decode::rules::{Id, ToLiteral};

/// A field's default.
pub struct FieldDefault<'d, T> {
    pub value: &'d T,
    pub is_none: bool,
    pub identify: &'d dyn Fn(&T, &mut Identity),
    /// Unless it is hidden: the default made a second time, and a guess at its JSON.
    pub shown: Option<(&'d T, Option<Value>)>,
}

impl<T> FieldDefault<'_, T> {
    /// JSON that reads as the default, if that may be shown and is the same on every call. A type's
    /// `Serialize` need not write what it reads, so each guess is read back.
    pub(super) fn json<C: ?Sized>(&self, reader: &impl Reader<C, Value = T>, ctx: &C) -> Option<Value> {
        let (_, guess) = self.shown.as_ref().filter(|(again, _)| !self.is_none && self.equals(again))?;
        let empty = [Value::Null, Value::Array(Vec::new()), Value::Object(serde_json::Map::new())];
        guess.clone().into_iter().chain(empty).find(|json| self.is_read_from(&json.to_string(), reader, ctx))
    }

    pub(super) fn is_read_from<C: ?Sized>(&self, json: &str, reader: &impl Reader<C, Value = T>, ctx: &C) -> bool {
        read_alone(json, |cursor| reader.read(cursor, ctx)).is_some_and(|value| self.equals(&value))
    }

    fn equals(&self, other: &T) -> bool {
        let [own, other] = [self.value, other].map(|value| {
            let mut identity = Identity::default();
            (self.identify)(value, &mut identity);
            identity
        });
        own.is_complete() && own.bytes() == other.bytes()
    }
}

/// Guesses a value's JSON. Methods are tried in this order: by `Serialize`, as an id, not at all.
pub struct Guess<'v, T: ?Sized>(pub &'v T);

impl<T: Serialize + ?Sized> Guess<'_, T> {
    pub fn json(self) -> Option<Value> {
        // Through text, since an `f32` in a `Value` gains digits.
        serde_json::to_string(self.0).ok()?.parse().ok()
    }
}

pub trait GuessAsId {
    fn json(self) -> Option<Value>;
}

impl<T: Id<Key: ToLiteral>> GuessAsId for Guess<'_, T> {
    fn json(self) -> Option<Value> {
        Some(self.0.key()?.to_literal().to_value())
    }
}

pub trait NoGuess {
    fn json(&self) -> Option<Value> {
        None
    }
}

impl<T: ?Sized> NoGuess for Guess<'_, T> {}
