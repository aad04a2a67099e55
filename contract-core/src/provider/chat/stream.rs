//! Putting a completion together from its chunks.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::calls::Calls;
use super::reply::{self, Message};
use crate::model::Reply;
use crate::provider::ProviderError;
use crate::provider::format::reply::{parse, unless_error};
use crate::provider::format::sse::{Events, append};
use crate::provider::format::{Flow, Sink};
use crate::provider::openai::Tokens;
use crate::report::Stop;

/// Fields that come in pieces. Any other, such as a gateway's signature, comes whole.
pub const IN_PIECES: &[&str] = &["content", "refusal", "reasoning", "reasoning_content", "arguments"];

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
    calls: Calls,
    reasoning_details: Vec<Map<String, Value>>,
    stop: Stop,
}

#[derive(Deserialize)]
struct Chunk<'a> {
    model: Option<String>,
    #[serde(borrow)]
    choices: Option<Vec<Choice<'a>>>,
    usage: Option<Tokens>,
    x_groq: Option<Extension>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Extension {
    usage: Option<Tokens>,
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
        (self.model, self.usage) = (
            chunk.model.or(self.model.take()),
            chunk.usage.or(chunk.x_groq.and_then(|extension| extension.usage)).or(self.usage),
        );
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
            pieces.into_iter().zip(known_fields.calls()).for_each(|(piece, call)| self.calls.add(piece, call, sink));
        }
        if self.stop != Stop::default() {
            self.calls.announce(sink);
        }
        if let Some(Value::Array(pieces)) = delta.get_mut("reasoning_details") {
            sink.size += pieces.drain(..).map(|piece| self.add_reasoning(piece)).sum::<usize>();
        }
        sink.size += merge(&mut self.message, delta, IN_PIECES);
        Ok(())
    }

    fn into_choice(mut self) -> Value {
        self.message.insert("role".into(), "assistant".into());
        let calls = self.calls.finish();
        if !calls.is_empty() {
            self.message.insert("tool_calls".into(), calls.into());
        }
        if !self.reasoning_details.is_empty() {
            self.message.insert("reasoning_details".into(), self.reasoning_details.into());
        }
        json!({ "message": self.message, "finish_reason": self.stop.as_str() })
    }

    /// A signature covers a whole block, so the pieces of one are joined. Encrypted `data` comes whole.
    fn add_reasoning(&mut self, piece: Value) -> usize {
        let Value::Object(piece) = piece else { return 0 };
        let is_its_block = |block: &Map<_, _>| ["index", "type"].iter().all(|&key| block.get(key) == piece.get(key));
        // Blocks may interleave, but a bound keeps the search linear.
        let block = self.reasoning_details.iter_mut().rev().take(16).find(|block| is_its_block(block));
        match block.filter(|_| !piece.contains_key("data")) {
            Some(block) => merge(block, piece, &["text", "summary"]),
            None => {
                let mut block = Map::new();
                let size = size_of::<Value>() + merge(&mut block, piece, &[]);
                self.reasoning_details.push(block);
                size
            }
        }
    }
}

/// Merges `delta` into `whole`, and gives the bytes by which `whole` has grown.
pub fn merge(whole: &mut Map<String, Value>, delta: Map<String, Value>, in_pieces: &[&str]) -> usize {
    let size = |value: &Value| size_of::<Value>() + value.to_string().len();
    let add = |(key, value): (String, Value)| match (whole.get_mut(&key), value) {
        (_, Value::String(more)) if in_pieces.contains(&&*key) => append(whole, &key, &more),
        (Some(Value::Object(inner)), Value::Object(delta)) => merge(inner, delta, in_pieces),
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
