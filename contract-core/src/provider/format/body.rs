//! The JSON body of a request.

use std::sync::Arc;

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
    /// Fields that are JSON text already.
    written: Vec<(&'static str, Arc<str>)>,
    format: &'static str,
    turns_key: &'static str,
    /// JSON text, with commas between. A history is long, and a provider's own turns must go back byte for byte.
    turns: Vec<u8>,
    /// Why a turn could not be written.
    error: Option<serde_json::Error>,
}

impl Body {
    /// An empty body for the format of this [name](super::Format::name), with its turns under `turns_key`.
    pub fn new(format: &'static str, turns_key: &'static str) -> Self {
        let turns = Vec::with_capacity(1000);
        Self { fields: Map::new(), written: Vec::new(), format, turns_key, turns, error: None }
    }

    /// Sets a field, unless `value` is null.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.extend(Some(value.into()).filter(|value| !value.is_null()).map(|value| (key.to_owned(), value)));
    }

    /// Sets a field to a value that is JSON text already.
    pub(crate) fn set_written(&mut self, key: &'static str, json: Arc<str>) {
        self.written.push((key, json));
    }

    /// Adds a turn. If it cannot be written as JSON, the request fails.
    pub fn push(&mut self, turn: impl Serialize) {
        if !self.turns.is_empty() {
            self.turns.push(b',');
        }
        if let Err(error) = serde_json::to_writer(&mut self.turns, &turn) {
            self.error.get_or_insert(error);
        }
    }

    /// Adds the model's turn byte for byte, signatures included, if this format kept it as a JSON array of
    /// turns with [`Reply::with_native`](crate::Reply::with_native). If this gives `false`,
    /// [`push`](Self::push) a turn made from its text and calls.
    pub fn echo(&mut self, turn: &Turn) -> bool {
        let pieces = turn.native(self.format).and_then(|json| serde_json::from_str::<Vec<&RawValue>>(json).ok());
        pieces.map(|pieces| pieces.into_iter().for_each(|piece| self.push(piece))).is_some()
    }

    pub(crate) fn finish(self, options: [&Options; 2]) -> serde_json::Result<String> {
        let Self { mut fields, mut written, turns_key, turns, error, .. } = self;
        error.map_or(Ok(()), Err)?;
        let has_option = |key| options.iter().any(|options| options.0.contains_key(key));
        for (key, json) in written.extract_if(.., |(key, _)| has_option(*key)) {
            fields.insert(key.to_owned(), serde_json::from_str(&json)?);
        }
        options.iter().for_each(|options| options.apply(&mut fields));

        let size = 1000 + turns.len() + written.iter().map(|(_, json)| json.len()).sum::<usize>();
        let mut text = Vec::with_capacity(size);
        serde_json::to_writer(&mut text, &fields)?;
        for (key, json) in written {
            add_member(&mut text, key, &[json.as_bytes()])?;
        }
        if !fields.contains_key(turns_key) {
            add_member(&mut text, turns_key, &[b"[", &turns, b"]"])?;
        }
        String::from_utf8(text).map_err(serde::ser::Error::custom)
    }
}

/// Adds a member to the text of an `object`. Its `value` is JSON text, in parts.
fn add_member(object: &mut Vec<u8>, key: &str, value: &[&[u8]]) -> serde_json::Result<()> {
    object.pop();
    if object != b"{" {
        object.push(b',');
    }
    serde_json::to_writer(&mut *object, key)?;
    object.push(b':');
    value.iter().for_each(|part| object.extend_from_slice(part));
    object.push(b'}');
    Ok(())
}

/// A turn, in the shape that most formats give it.
#[derive(Serialize)]
pub struct Said<C> {
    pub role: &'static str,
    pub content: C,
}

pub fn base64(data: &[u8]) -> String {
    BASE64_STANDARD.encode(data)
}

pub const PDF: &str = "application/pdf";
