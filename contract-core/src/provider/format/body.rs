//! The JSON body of a request.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::model::{Options, Turn};

/// A request's body: a JSON object with some fields, and last the list of turns. The caller's options are
/// merged over it.
#[must_use]
pub struct Body {
    fields: Map<String, Value>,
    format: &'static str,
    turns_key: &'static str,
    turns: Vec<Piece>,
}

/// A provider's own turns stay text, so that they go back byte for byte.
#[derive(Serialize)]
#[serde(untagged)]
enum Piece {
    Built(Value),
    Echoed(Box<RawValue>),
    List(Vec<Piece>),
}

impl Body {
    /// An empty body for the format of this [name](super::Format::name), with its turns under `turns_key`.
    pub fn new(format: &'static str, turns_key: &'static str) -> Self {
        Self { fields: Map::new(), format, turns_key, turns: Vec::new() }
    }

    /// Sets a field, unless `value` is null.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.extend(Some(value.into()).filter(|value| !value.is_null()).map(|value| (key.to_owned(), value)));
    }

    /// Adds a turn.
    pub fn push(&mut self, turn: Value) {
        self.turns.push(Piece::Built(turn));
    }

    /// Adds the model's turn byte for byte, signatures included, if this format kept it as a JSON array of
    /// turns with [`Reply::with_native`](crate::Reply::with_native). If this gives `false`,
    /// [`push`](Self::push) a turn made from its text and calls.
    pub fn echo(&mut self, turn: &Turn) -> bool {
        let pieces = turn.native(self.format).and_then(|json| serde_json::from_str::<Vec<Box<RawValue>>>(json).ok());
        pieces.map(|pieces| self.turns.extend(pieces.into_iter().map(Piece::Echoed))).is_some()
    }

    pub(crate) fn finish(mut self, options: [&Options; 2]) -> serde_json::Result<String> {
        options.iter().for_each(|options| options.apply(&mut self.fields));
        let turns =
            (!self.fields.contains_key(self.turns_key)).then(|| (self.turns_key.to_owned(), Piece::List(self.turns)));
        let fields = self.fields.into_iter().map(|(key, value)| (key, Piece::Built(value)));
        let mut text = Vec::with_capacity(4096);
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut text), fields.chain(turns))?;
        String::from_utf8(text).map_err(serde::ser::Error::custom)
    }
}

pub fn base64(data: &[u8]) -> String {
    BASE64_STANDARD.encode(data)
}

pub const PDF: &str = "application/pdf";
