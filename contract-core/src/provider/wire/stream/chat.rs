use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::{Events, Flow, Out, append};
use crate::exchange::{Call, Reply};
use crate::provider::ProviderError;
use crate::provider::wire::chat::{self, Said, Tokens};
use crate::provider::wire::{parse, unless_error};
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
    fn read(&mut self, data: &str, out: &mut Out) -> Result<Flow, ProviderError> {
        let chunk: Chunk<'_> = parse(data)?;
        (self.model, self.usage) = (chunk.model.or(self.model.take()), chunk.usage.or(self.usage));
        out.usage(self.usage.map(Into::into).unwrap_or_default());
        unless_error(chunk.error, data)?;
        for choice in chunk.choices.unwrap_or_default() {
            let (index, unshown) = (choice.index.unwrap_or(0), &mut Out::default());
            if !self.answers.contains_key(&index) {
                out.held += size_of::<Answer>();
            }
            self.answers.entry(index).or_default().add(choice, if index == 0 { out } else { unshown })?;
            out.held += unshown.held;
        }
        Ok(Flow::More)
    }

    fn finish(mut self: Box<Self>) -> Result<Reply, ProviderError> {
        self.answers.entry(0).or_default();
        let choices: Value = self.answers.into_values().map(Answer::into_choice).collect();
        chat::read(&json!({ "model": self.model, "choices": choices, "usage": self.usage }).to_string())
    }
}

impl Answer {
    fn add(&mut self, choice: Choice<'_>, out: &mut Out) -> Result<(), ProviderError> {
        let json = choice.delta.map_or("{}", RawValue::get);
        // The fields that we know are read as in a whole message. The rest are kept for a repair.
        let (said, mut delta): (_, Map<_, _>) = (parse::<Said<'_>>(json)?.into_reply(None)?, parse(json)?);
        self.stop.update(choice.finish_reason.into());
        out.stop(&self.stop);
        out.text(said.text());
        if let Some(content @ Value::Array(_)) = delta.get_mut("content") {
            *content = said.text().into();
            delta.extend(said.refusal().map(|refusal| ("refusal".to_owned(), refusal.into())));
        }
        if let Some(Value::Array(pieces)) = delta.shift_remove("tool_calls") {
            pieces.into_iter().zip(said.calls()).for_each(|(piece, call)| self.add_to_call(piece, call, out));
        }
        out.held += absorb(&mut self.message, delta);
        Ok(())
    }

    fn into_choice(mut self) -> Value {
        self.message.insert("role".into(), "assistant".into());
        if !self.calls.is_empty() {
            self.message.insert("tool_calls".into(), self.calls.into_iter().collect());
        }
        json!({ "message": self.message, "finish_reason": self.stop.as_str() })
    }

    fn add_to_call(&mut self, mut piece: Value, call: &Call, out: &mut Out) {
        let Call { id, name, arguments } = call;
        if let Some(given) = piece.pointer_mut("/function/arguments") {
            *given = arguments.as_str().into();
        }
        let Value::Object(mut piece) = piece else { return };
        let index = piece.shift_remove("index").and_then(|index| index.as_u64()).unwrap_or(0);
        // Some servers give every call the same index. A new id is a new call all the same.
        let goes_on = |place: &usize| id.is_empty() || self.calls[*place].get("id").is_none_or(|known| known == id);
        let place = self.places.get(&index).copied().filter(goes_on).unwrap_or(self.calls.len());
        if place == self.calls.len() {
            out.held += size_of::<Value>();
            self.calls.push(Map::new());
            self.places.insert(index, place);
            out.new_call(id, name);
        }
        out.held += absorb(&mut self.calls[place], piece);
        if place + 1 == self.calls.len() {
            out.arguments(arguments);
        }
    }
}

/// Gives the bytes by which `whole` has grown.
fn absorb(whole: &mut Map<String, Value>, delta: Map<String, Value>) -> usize {
    let size = |value: &Value| size_of::<Value>() + value.to_string().len();
    let add = |(key, value): (String, Value)| match (whole.get_mut(&key), value) {
        (_, Value::String(more)) if IN_PIECES.contains(&&*key) => append(whole, &key, &more),
        (Some(Value::Object(inner)), Value::Object(delta)) => absorb(inner, delta),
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
