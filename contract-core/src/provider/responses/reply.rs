//! Reading a response.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::NAME;
use crate::model::{Call, Reply, Usage};
use crate::provider::format::reply::{native, parse, required, several_answers, unless_error};
use crate::provider::openai::{Tokens, arguments};
use crate::provider::{ErrorKind, ProviderError};
use crate::report::{Stop, StopClass};

#[derive(Deserialize)]
struct Response<'a> {
    model: Option<String>,
    status: Option<String>,
    incomplete_details: Option<Incomplete>,
    #[serde(borrow)]
    output: Option<&'a RawValue>,
    usage: Option<Tokens>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Incomplete {
    reason: Option<String>,
}

#[derive(Deserialize)]
pub struct Item<'a> {
    r#type: String,
    status: Option<String>,
    phase: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    call_id: Option<String>,
    name: Option<String>,
    /// Text for a function. Other kinds of item use the key for other things.
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Content {
    r#type: String,
    text: Option<String>,
    refusal: Option<String>,
}

impl Item<'_> {
    /// Whether this is a message with the answer, not commentary on the way to it.
    pub fn is_answer(&self) -> bool {
        self.r#type == "message" && self.phase.as_deref().is_none_or(|phase| phase == "final_answer")
    }

    pub fn call(&self) -> Result<Option<Call>, ProviderError> {
        if self.r#type != "function_call" {
            return Ok(None);
        }
        Ok(Some(Call::new(
            self.call_id.as_deref().unwrap_or_default(),
            self.name.as_deref().unwrap_or_default(),
            arguments(self.arguments)?,
        )))
    }
}

pub fn read(text: &str) -> Result<Reply, ProviderError> {
    read_with(text, None)
}

/// `streamed` is the list of items that a stream has finished, for a response that does not repeat them.
pub fn read_with(text: &str, streamed: Option<&RawValue>) -> Result<Reply, ProviderError> {
    let mut response: Response<'_> = parse(text)?;
    if response.output.is_none_or(|output| parse::<[IgnoredAny; 0]>(output.get()).is_ok()) {
        response.output = streamed.or(response.output);
    }
    let error = unless_error(response.error, text).err().or_else(|| {
        (response.status.as_deref() == Some("failed"))
            .then(|| ProviderError::new(ErrorKind::Server, "the response failed"))
    });
    match error {
        None => read_response(response),
        Some(error) => Err(error.with_partial_reply(read_response(response).ok())),
    }
}

fn read_response(response: Response<'_>) -> Result<Reply, ProviderError> {
    let has_ended = matches!(response.status.as_deref(), Some("completed" | "incomplete" | "failed"));
    let output = required(response.output.map(RawValue::get).or(has_ended.then_some("[]")), "output")?;
    let stop = match (response.status, response.incomplete_details.and_then(|details| details.reason)) {
        (Some(status), Some(reason)) => Some(format!("{status}/{reason}")),
        (status, _) => status,
    };
    let (mut reply, mut messages) = (Reply::new("", stop), Vec::new());
    for item in parse::<Vec<Item<'_>>>(output)? {
        reply.turn.calls.extend(item.call()?);
        if let Some(status @ ("incomplete" | "in_progress")) = item.status.as_deref() {
            reply.stop.update(Stop::new(StopClass::Truncated, format!("completed/{status}")));
        }
        if item.r#type == "message" {
            let parts: Vec<Content> = parse(item.content.map_or("[]", RawValue::get))?;
            if let Some(part) = parts.iter().find(|part| part.r#type == "refusal") {
                reply.refusal = Some(part.refusal.clone().unwrap_or_default());
            }
            let texts = parts.into_iter().filter(|part| part.r#type == "output_text").filter_map(|part| part.text);
            messages.push((item.is_answer(), texts.collect::<String>()));
        }
    }
    // Beside calls no text is the answer, and commentary too is prose for the user.
    let has_calls = !reply.calls().is_empty();
    let texts: Vec<_> =
        messages.into_iter().filter_map(|(is_answer, text)| (is_answer || has_calls).then_some(text)).collect();
    reply.turn.text = texts.join("\n");
    if reply.refusal.is_some() {
        reply.stop = Stop::new(StopClass::Declined, reply.stop.as_str().to_owned());
    } else if texts.len() > 1 && !has_calls && reply.stop.is_clean() {
        reply.stop = several_answers();
    }
    reply.turn.native = native(NAME, output.to_owned());
    let usage = response.usage.map(Usage::from);
    Ok(Reply { usage: usage.unwrap_or(Usage::UNREPORTED), model: response.model, ..reply })
}
