use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::{Events, Flow, Out, append};
use crate::exchange::Reply;
use crate::provider::ProviderError;
use crate::provider::wire::{chat, parse, several_answers, unless_error};
use crate::report::Stop;

/// Fields that come in pieces. Any other, such as a gateway's signature, comes whole.
const IN_PIECES: [&str; 5] = ["content", "refusal", "reasoning", "reasoning_content", "arguments"];

#[derive(Default)]
pub struct Completion {
    model: Option<String>,
    message: Map<String, Value>,
    calls: Vec<Map<String, Value>>,
    /// For each index on the wire, the call that it stands for now.
    places: BTreeMap<u64, usize>,
    stop: Stop,
    usage: Option<Value>,
    several: bool,
}

#[derive(Deserialize)]
struct Chunk {
    model: Option<String>,
    choices: Option<Vec<Choice>>,
    usage: Option<Value>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Choice {
    index: Option<u32>,
    delta: Option<Map<String, Value>>,
    finish_reason: Option<String>,
}

impl Events for Completion {
    fn read(&mut self, data: &str, out: &mut Out) -> Result<Flow, ProviderError> {
        if data == "[DONE]" {
            return Ok(Flow::End);
        }
        let chunk: Chunk = parse(data)?;
        unless_error(chunk.error, data)?;
        (self.model, self.usage) = (chunk.model.or(self.model.take()), chunk.usage.or(self.usage.take()));
        for choice in chunk.choices.unwrap_or_default() {
            if choice.index.is_some_and(|index| index > 0) {
                self.several = true;
                continue;
            }
            let mut delta = choice.delta.unwrap_or_default();
            out.text(delta.get("content").and_then(Value::as_str).unwrap_or_default());
            if let Some(Value::Array(calls)) = delta.shift_remove("tool_calls") {
                calls.into_iter().for_each(|call| self.add_to_call(call, out));
            }
            absorb(&mut self.message, delta);
            self.stop.update(choice.finish_reason.into());
        }
        Ok(Flow::More)
    }

    fn finish(mut self: Box<Self>) -> Result<Reply, ProviderError> {
        self.message.insert("role".into(), "assistant".into());
        if !self.calls.is_empty() {
            self.message.insert("tool_calls".into(), self.calls.into_iter().collect());
        }
        let choices = json!([{ "message": self.message, "finish_reason": self.stop.as_str() }]);
        let reply = chat::read(&json!({ "model": self.model, "choices": choices, "usage": self.usage }).to_string())?;
        Ok(if self.several { Reply { stop: several_answers(), ..reply } } else { reply })
    }
}

impl Completion {
    fn add_to_call(&mut self, piece: Value, out: &mut Out) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (id, name, arguments) =
            (text(&piece["id"]), text(&piece["function"]["name"]), text(&piece["function"]["arguments"]));
        let Value::Object(mut piece) = piece else { return };
        let index = piece.shift_remove("index").and_then(|index| index.as_u64()).unwrap_or(0);
        // Some servers give every call the same index. A new id is a new call all the same.
        let goes_on = |place: &usize| id.is_empty() || self.calls[*place].get("id").is_none_or(|known| *known == *id);
        let place = self.places.get(&index).copied().filter(goes_on).unwrap_or(self.calls.len());
        if place == self.calls.len() {
            self.calls.push(Map::new());
            self.places.insert(index, place);
            out.new_call(&id, &name);
        }
        absorb(&mut self.calls[place], piece);
        if place + 1 == self.calls.len() {
            out.arguments(&arguments);
        }
    }
}

fn absorb(whole: &mut Map<String, Value>, delta: Map<String, Value>) {
    for (key, value) in delta {
        match (whole.get_mut(&key), value) {
            (_, Value::String(more)) if IN_PIECES.contains(&&*key) => append(whole, &key, &more),
            (Some(Value::Object(inner)), Value::Object(delta)) => absorb(inner, delta),
            (Some(Value::Array(items)), Value::Array(more)) => items.extend(more),
            (Some(_), value) if value.is_null() || value == "" => {}
            (_, value) => drop(whole.insert(key, value)),
        }
    }
}
