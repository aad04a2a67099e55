//! Putting a message together from its events.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use super::reply::{Tokens, read};
use crate::model::Reply;
use crate::provider::ProviderError;
use crate::provider::format::reply::parse;
use crate::provider::format::sse::{Events, append};
use crate::provider::format::{Flow, Sink};
use crate::report::Stop;

#[derive(Default)]
pub struct Message {
    model: Value,
    blocks: BTreeMap<u64, Block>,
    stop: Stop,
    stop_details: Value,
    usage: Map<String, Value>,
}

struct Block {
    fields: Map<String, Value>,
    /// A call's arguments.
    input: String,
}

#[derive(Deserialize)]
struct Event {
    r#type: String,
    index: Option<u64>,
    #[serde(default)]
    message: Value,
    content_block: Option<Map<String, Value>>,
    #[serde(default)]
    delta: Value,
    #[serde(default)]
    usage: Value,
}

impl Events for Message {
    const NAMES: &[&str] = &["content_block_"];

    fn read(&mut self, data: &str, sink: &mut Sink) -> Result<Flow, ProviderError> {
        let event: Event = parse(data)?;
        let index = event.index.unwrap_or(0);
        if matches!(&*event.r#type, "message_start" | "content_block_start" | "message_delta") {
            sink.size += data.len();
        }
        match &*event.r#type {
            "message_start" => {
                self.model = event.message["model"].clone();
                self.update_usage(&event.message["usage"], sink);
            }
            "content_block_start" => self.start(index, event.content_block.unwrap_or_default(), sink),
            "content_block_delta" => {
                let block =
                    self.blocks.get_mut(&index).ok_or_else(|| ProviderError::unreadable("a delta has no block"))?;
                block.extend(&event.delta, sink);
            }
            "message_delta" => {
                self.stop.update(event.delta["stop_reason"].as_str().into());
                sink.stop(&self.stop);
                if event.delta["stop_details"].is_object() {
                    self.stop_details = event.delta["stop_details"].clone();
                }
                self.update_usage(&event.usage, sink);
            }
            "message_stop" => return Ok(Flow::End),
            "error" => return Err(ProviderError::from_body(200, data.as_bytes())),
            _ => {}
        }
        Ok(Flow::More)
    }

    fn finish(self) -> Result<Reply, ProviderError> {
        let content: Vec<_> = self.blocks.values().map(Block::to_json).collect();
        let rest = json!({ "model": self.model, "stop_reason": self.stop.as_str(), "stop_details": self.stop_details, "usage": self.usage });
        let mut reply = read(&with_member(&rest, "content", &format!("[{}]", content.join(","))))?;
        // Arguments that are not JSON could not go into the response, and are the ones to check.
        let inputs = self.blocks.into_values().filter(|block| block.is("tool_use")).map(|block| block.input);
        for (call, input) in reply.turn.calls.iter_mut().zip(inputs).filter(|(_, input)| !input.is_empty()) {
            call.arguments = input;
        }
        Ok(reply)
    }
}

impl Message {
    fn start(&mut self, index: u64, fields: Map<String, Value>, sink: &mut Sink) {
        let block = Block { fields, input: String::new() };
        if block.is("tool_use") {
            sink.call(block.get("id"), block.get("name"));
        }
        if block.is("text") {
            sink.text(block.get("text"))
        } else {
            sink.discard_text()
        }
        self.blocks.insert(index, block);
    }

    /// Each count replaces the one before.
    fn update_usage(&mut self, usage: &Value, sink: &mut Sink) {
        self.usage.extend(
            usage
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(_, count)| !count.is_null())
                .map(|(key, count)| (key.clone(), count.clone())),
        );
        if let Ok(tokens) = Tokens::deserialize(&self.usage) {
            sink.usage(tokens.into());
        }
    }
}

impl Block {
    fn get(&self, key: &str) -> &str {
        self.fields.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn is(&self, kind: &str) -> bool {
        self.get("type") == kind
    }

    fn extend(&mut self, delta: &Value, sink: &mut Sink) {
        for key in ["text", "thinking", "signature"] {
            if let Some(more) = delta[key].as_str() {
                sink.size += append(&mut self.fields, key, more);
            }
        }
        let input = delta["partial_json"].as_str().unwrap_or_default();
        self.input += input;
        sink.size += input.len();
        if self.is("text") {
            sink.text(delta["text"].as_str().unwrap_or_default());
        } else if self.is("tool_use") {
            sink.arguments(input);
        }
    }

    fn to_json(&self) -> String {
        let mut fields = self.fields.clone();
        if !self.input.trim_start().starts_with('{') || serde_json::from_str::<IgnoredAny>(&self.input).is_err() {
            return Value::Object(fields).to_string();
        }
        fields.shift_remove("input");
        with_member(&Value::Object(fields), "input", &self.input)
    }
}

/// The text of `object`, which has members already, with one more that is JSON text as it stands.
fn with_member(object: &Value, key: &str, json: &str) -> String {
    let text = object.to_string();
    format!(r#"{},"{key}":{json}}}"#, text.strip_suffix('}').unwrap_or(&text))
}
