//! Reading a response.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::NAME;
use crate::model::{Call, Reply, Usage};
use crate::provider::ProviderError;
use crate::provider::format::reply::{native, parse, required, unless_error, with_other_answers};
use crate::provider::openai::{Tokens, arguments};
use crate::report::{Stop, StopClass};

#[derive(Deserialize)]
struct Response<'a> {
    model: Option<String>,
    #[serde(borrow)]
    choices: Option<Vec<Choice<'a>>>,
    usage: Option<Tokens>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Choice<'a> {
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    finish_reason: Option<String>,
}

/// A message, or a piece of one in a stream.
#[derive(Deserialize)]
pub struct Message<'a> {
    content: Option<Content>,
    refusal: Option<String>,
    #[serde(borrow)]
    tool_calls: Option<Vec<ToolCall<'a>>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`content` is neither text nor a list of parts")]
enum Content {
    Text(String),
    Parts(Vec<Map<String, Value>>),
}

#[derive(Deserialize)]
struct ToolCall<'a> {
    id: Option<String>,
    #[serde(borrow)]
    function: Option<Function<'a>>,
}

#[derive(Default, Deserialize)]
struct Function<'a> {
    name: Option<String>,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

impl Message<'_> {
    pub fn into_reply(self, finish_reason: Option<&str>) -> Result<Reply, ProviderError> {
        let (text, refusal) = match self.content {
            None => Default::default(),
            Some(Content::Text(text)) => (text, String::new()),
            Some(Content::Parts(parts)) => (joined(&parts, "text"), joined(&parts, "refusal")),
        };
        let mut reply = Reply::new(text, finish_reason);
        // A refusal comes with the ordinary stop reason.
        reply.refusal = self.refusal.into_iter().chain([refusal]).find(|refusal| !refusal.is_empty());
        if reply.refusal.is_some() {
            reply.stop = Stop::new(StopClass::Declined, reply.stop.as_str().to_owned());
        }
        for ToolCall { id, function } in self.tool_calls.unwrap_or_default() {
            let function = function.unwrap_or_default();
            let (id, name) = (id.unwrap_or_default(), function.name.unwrap_or_default());
            reply.turn.calls.push(Call::new(id, name, arguments(function.arguments)?));
        }
        Ok(reply)
    }
}

/// The text of the parts of one type, which is also the key that holds it.
fn joined(parts: &[Map<String, Value>], kind: &str) -> String {
    let of_the_kind = parts.iter().filter(|part| part.get("type").is_some_and(|found| found == kind));
    of_the_kind.filter_map(|part| part.get(kind)?.as_str()).collect()
}

pub fn read(text: &str) -> Result<Reply, ProviderError> {
    let Response { model, choices, usage, error } = parse(text)?;
    let reply = required(choices, "choices").and_then(|choices| {
        let mut replies = choices.iter().map(read_choice).collect::<Result<Vec<_>, _>>()?.into_iter();
        let first = replies.next().unwrap_or_else(|| Reply::new("", None::<&str>));
        let reply = with_other_answers(first, replies.map(|other| other.turn));
        Ok(Reply { usage: usage.map_or(Usage::UNREPORTED, Usage::from), model, ..reply })
    });
    match unless_error(error, text) {
        Ok(()) => reply,
        Err(error) => Err(error.with_partial_reply(reply.ok())),
    }
}

fn read_choice(choice: &Choice<'_>) -> Result<Reply, ProviderError> {
    let message = choice.message.map_or("{}", RawValue::get);
    let mut reply = parse::<Message<'_>>(message)?.into_reply(choice.finish_reason.as_deref())?;
    reply.turn.native = native(NAME, format!("[{message}]"));
    Ok(reply)
}
