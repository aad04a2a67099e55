//! Writing the model's turn: its text and calls, and as much of the message that it came as as the server takes back.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;

use super::vendors::Echo;
use super::{Chat, NAME};
use crate::model::{Call, Turn};
use crate::provider::format::Body;

/// A field of ours is left out where the server's own is kept.
#[derive(Serialize)]
struct Assistant<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_calls: Option<Vec<ToolCall<'a>>>,
    #[serde(flatten)]
    beside_calls: Option<BTreeMap<&'static str, &'static str>>,
    #[serde(flatten)]
    kept: &'a Fields<'a>,
}

type Fields<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Serialize)]
struct ToolCall<'a> {
    id: &'a str,
    r#type: &'static str,
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    arguments: &'a str,
}

impl<'a> From<&'a Call> for ToolCall<'a> {
    fn from(Call { id, name, arguments }: &'a Call) -> Self {
        Self { id, r#type: "function", function: Function { name, arguments } }
    }
}

pub fn write(turn: &Turn, server: &Chat, body: &mut Body) {
    let has_calls = !turn.calls.is_empty();
    let native = turn.native(NAME).and_then(|json| serde_json::from_str::<[Fields<'_>; 1]>(json).ok());
    let [mut kept] = native.unwrap_or_default();
    let sent = kept.len();
    kept.retain(|key, value| match value.get() {
        "null" => key == "content" && has_calls,
        json if json.strip_prefix('[').is_some_and(|items| items.trim_start() == "]") => false,
        _ => match server.echo {
            Echo::Only(keys) => keys.contains(&&**key),
            Echo::AllBut(keys) => !keys.contains(&&**key),
        },
    });
    let lacks = |key: &str| !kept.contains_key(key);
    let message = Assistant {
        role: lacks("role").then_some("assistant"),
        content: lacks("content").then_some(&turn.text),
        tool_calls: (has_calls && lacks("tool_calls")).then(|| turn.calls.iter().map(ToolCall::from).collect()),
        beside_calls: server.beside_calls.filter(|key| has_calls && lacks(key)).map(|key| [(key, "")].into()),
        kept: &kept,
    };
    let adds_nothing =
        matches!(message, Assistant { role: None, content: None, tool_calls: None, beside_calls: None, .. });
    if !(adds_nothing && kept.len() == sent && body.echo(turn)) {
        body.push(message);
    }
}
