//! Putting a completion together from its chunks.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::reply::{self, Message, Tokens};
use crate::model::{Call, Reply};
use crate::provider::ProviderError;
use crate::provider::format::reply::{parse, unless_error};
use crate::provider::format::sse::{Events, append};
use crate::provider::format::{Flow, Sink};
use crate::report::Stop;

/// Fields that come in pieces. Any other, such as a gateway's signature, comes whole.
const IN_PIECES: [&str; 5] = ["content", "refusal", "reasoning", "reasoning_content", "arguments"];

#[derive(Default)]
pub struct Completion {
    model: Option<String>,
    /// By the index of their choice.
    answers: BTreeMap<u32, Answer>,
    usage: Option<Tokens>,
}

#[derive(Default)]
struct Answer {
    message: Map<String, Value>,
    calls: Vec<Map<String, Value>>,
    /// For each index on the wire, the call that it stands for now.
    places: BTreeMap<u64, usize>,
    stop: Stop,
}

#[derive(Deserialize)]
struct Chunk<'a> {
    model: Option<String>,
    #[serde(borrow)]
    choices: Option<Vec<Choice<'a>>>,
    usage: Option<Tokens>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Choice<'a> {
    index: Option<u32>,
    #[serde(borrow)]
    delta: Option<&'a RawValue>,
    finish_reason: Option<String>,
}

impl Events for Completion {
    fn read(&mut self, data: &str, sink: &mut Sink) -> Result<Flow, ProviderError> {
        let chunk: Chunk<'_> = parse(data)?;
        (self.model, self.usage) = (chunk.model.or(self.model.take()), chunk.usage.or(self.usage));
        sink.usage(self.usage.map(Into::into).unwrap_or_default());
        unless_error(chunk.error, data)?;
        for choice in chunk.choices.unwrap_or_default() {
            let (index, discarded) = (choice.index.unwrap_or(0), &mut Sink::new(sink.form, sink.limit));
            if !self.answers.contains_key(&index) {
                sink.size += size_of::<Answer>();
            }
            self.answers.entry(index).or_default().add(choice, if index == 0 { sink } else { discarded })?;
            sink.size += discarded.size;
        }
        Ok(Flow::More)
    }

    fn finish(mut self) -> Result<Reply, ProviderError> {
        self.answers.entry(0).or_default();
        let choices: Value = self.answers.into_values().map(Answer::into_choice).collect();
        reply::read(&json!({ "model": self.model, "choices": choices, "usage": self.usage }).to_string())
    }
}

impl Answer {
    fn add(&mut self, choice: Choice<'_>, sink: &mut Sink) -> Result<(), ProviderError> {
        let json = choice.delta.map_or("{}", RawValue::get);
        // The fields that we know are read as in a whole message. The rest are kept for a repair.
        let (known_fields, mut delta): (_, Map<_, _>) = (parse::<Message<'_>>(json)?.into_reply(None)?, parse(json)?);
        self.stop.update(choice.finish_reason.into());
        sink.stop(&self.stop);
        sink.text(known_fields.text());
        if let Some(content @ Value::Array(_)) = delta.get_mut("content") {
            *content = known_fields.text().into();
            delta.extend(known_fields.refusal().map(|refusal| ("refusal".to_owned(), refusal.into())));
        }
        if let Some(Value::Array(pieces)) = delta.shift_remove("tool_calls") {
            pieces.into_iter().zip(known_fields.calls()).for_each(|(piece, call)| self.add_to_call(piece, call, sink));
        }
        sink.size += merge(&mut self.message, delta);
        Ok(())
    }

    fn into_choice(mut self) -> Value {
        self.message.insert("role".into(), "assistant".into());
        if !self.calls.is_empty() {
            self.message.insert("tool_calls".into(), self.calls.into_iter().collect());
        }
        json!({ "message": self.message, "finish_reason": self.stop.as_str() })
    }

    fn add_to_call(&mut self, mut piece: Value, call: &Call, sink: &mut Sink) {
        let Call { id, name, arguments } = call;
        if let Some(given) = piece.pointer_mut("/function/arguments") {
            *given = arguments.as_str().into();
        }
        let Value::Object(mut piece) = piece else { return };
        let index = piece.shift_remove("index").and_then(|index| index.as_u64()).unwrap_or(0);
        // Some servers give every call the same index. A new id is a new call all the same.
        let is_same_call = |place: &usize| id.is_empty() || self.calls[*place].get("id").is_none_or(|old| old == id);
        let place = self.places.get(&index).copied().filter(is_same_call).unwrap_or(self.calls.len());
        if place == self.calls.len() {
            sink.size += size_of::<Value>();
            self.calls.push(Map::new());
            self.places.insert(index, place);
            sink.call(id, name);
        }
        sink.size += merge(&mut self.calls[place], piece);
        if place + 1 == self.calls.len() {
            sink.arguments(arguments);
        }
    }
}

/// Merges `delta` into `whole`, and gives the bytes by which `whole` has grown.
fn merge(whole: &mut Map<String, Value>, delta: Map<String, Value>) -> usize {
    let size = |value: &Value| size_of::<Value>() + value.to_string().len();
    let add = |(key, value): (String, Value)| match (whole.get_mut(&key), value) {
        (_, Value::String(more)) if IN_PIECES.contains(&&*key) => append(whole, &key, &more),
        (Some(Value::Object(inner)), Value::Object(delta)) => merge(inner, delta),
        (Some(Value::Array(items)), Value::Array(more)) => {
            let added = more.iter().map(size).sum();
            items.extend(more);
            added
        }
        (Some(_), value) if value.is_null() || value == "" => 0,
        (Some(old), value) => size(&value).saturating_sub(size(&std::mem::replace(old, value))),
        (None, value) => {
            let added = key.len() + size(&value);
            whole.insert(key, value);
            added
        }
    };
    delta.into_iter().map(add).sum()
}
