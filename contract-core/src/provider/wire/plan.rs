//! What every format needs to know to write a request, and the body that it writes.

use std::borrow::Cow;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::history::{is_blank, mend};
use super::{Mode, Wire};
use crate::exchange::{Definition, Message, Options, Request, Turn, Wanted};
use crate::provider::{Adapted, SchemaError};

pub struct Plan<'r> {
    pub model: &'r str,
    pub system: String,
    pub messages: Vec<Cow<'r, Message>>,
    pub max_tokens: Option<u32>,
    pub output: Output<'r>,
    pub stream: bool,
}

pub enum Output<'r> {
    Prompted,
    Text(Tool<'r>),
    Tools { tools: Vec<Tool<'r>>, many: bool },
}

pub struct Tool<'r> {
    pub definition: &'r Definition,
    adapted: Arc<Adapted>,
}

impl Tool<'_> {
    pub fn schema(&self) -> Value {
        self.adapted.schema().as_value().clone()
    }

    /// The name and the description, with the schema under `key`. The description is not repeated
    /// inside it.
    pub fn declaration(&self, key: &str) -> Value {
        let (mut schema, mut tool) = (self.schema(), json!({ "name": self.definition.name() }));
        if let Some(description) = schema.as_object_mut().and_then(|schema| schema.shift_remove("description")) {
            tool["description"] = description;
        }
        tool[key] = schema;
        tool
    }
}

impl<'r> Plan<'r> {
    pub fn new(wire: &'r Wire, request: &'r Request, stream: bool) -> Result<Self, SchemaError> {
        let (examples, history) = request.messages.split_at_checked(request.example_turns).unwrap_or_default();
        let mut messages: Vec<_> = examples.iter().chain(history).map(Cow::Borrowed).collect();
        let output = match (&request.wanted, wire.mode) {
            (Wanted::Value(_), Mode::Prompt) => Output::Prompted,
            (Wanted::Value(definition), Mode::Native) => {
                for answer in messages.iter_mut().take(examples.len()).skip(1).step_by(2) {
                    *answer = Cow::Owned(Message::assistant(definition.described.wrap(&answer.text())));
                }
                Output::Text(Tool { definition, adapted: wire.dialect.for_text(definition)? })
            }
            _ => {
                // The prompt for calls has the examples.
                messages.drain(..examples.len());
                tools(wire, request)?
            }
        };
        mend(&mut messages, wire.provider);
        let system = request.system_as(wire.asked(request));
        Ok(Self { model: &wire.model, system, messages, max_tokens: request.max_tokens, output, stream })
    }

    /// Providers refuse an empty one.
    pub fn system(&self) -> Option<&str> {
        Some(&*self.system).filter(|system| !is_blank(system))
    }
}

fn tools<'r>(wire: &Wire, request: &'r Request) -> Result<Output<'r>, SchemaError> {
    let definitions = request.wanted.definitions();
    let adapted = wire.dialect.for_tools(definitions, request.in_order)?;
    let tools = definitions.iter().zip(adapted).map(|(definition, adapted)| Tool { definition, adapted }).collect();
    Ok(Output::Tools { tools, many: matches!(request.wanted, Wanted::Calls(_)) })
}

/// A request's body in the making.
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
    pub fn new(format: &'static str, turns_key: &'static str) -> Self {
        Self { fields: Map::new(), format, turns_key, turns: Vec::new() }
    }

    /// Sets a field, unless `value` is null.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.extend(Some(value.into()).filter(|value| !value.is_null()).map(|value| (key.to_owned(), value)));
    }

    pub fn push(&mut self, turn: Value) {
        self.turns.push(Piece::Built(turn));
    }

    /// Sends the model's turn back as it came. Tells whether it came in this format.
    pub fn echo(&mut self, turn: &Turn) -> bool {
        let native = turn.native.as_ref().filter(|native| native.format == self.format);
        let pieces = native.and_then(|native| serde_json::from_str::<Vec<Box<RawValue>>>(&native.json).ok());
        pieces.map(|pieces| self.turns.extend(pieces.into_iter().map(Piece::Echoed))).is_some()
    }

    pub fn finish(mut self, options: [&Options; 2]) -> serde_json::Result<String> {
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

pub fn data_url(media_type: &str, data: &[u8]) -> String {
    format!("data:{media_type};base64,{}", base64(data))
}

pub const PDF: &str = "application/pdf";
