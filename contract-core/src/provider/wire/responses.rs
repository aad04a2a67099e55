//! OpenAI Responses.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::plan::{Body, Output, PDF, Plan, data_url};
use super::{arguments, native, parse, required, several_answers, unless_error};
use crate::exchange::{Call, Message, Part, Reply, Usage};
use crate::provider::{ErrorKind, ProviderError};
use crate::report::{Stop, StopClass};

const FORMAT: &str = "openai-responses";

pub fn body(plan: &Plan<'_>) -> Body {
    let mut body = Body::new(FORMAT, "input");
    body.set("model", plan.model);
    body.set("instructions", plan.system());
    body.set("max_output_tokens", plan.max_tokens);
    // The default is to keep every response for a month.
    body.set("store", false);
    body.set("stream", plan.stream.then_some(true));
    match &plan.output {
        Output::Prompted => {}
        Output::Text(contract) => {
            let mut text =
                json!({ "format": { "type": "json_schema", "name": contract.definition.name(), "strict": true } });
            text["format"]["schema"] = contract.schema();
            body.set("text", text);
        }
        Output::Tools { tools, many } => {
            let tools = tools.iter().map(|tool| {
                let mut tool = tool.declaration("parameters");
                (tool["type"], tool["strict"]) = ("function".into(), true.into());
                tool
            });
            body.set("tools", tools.collect::<Value>());
            body.set("tool_choice", "required");
            body.set("parallel_tool_calls", *many);
        }
    }
    for message in &plan.messages {
        match &**message {
            Message::User(parts) => body.push(
                json!({ "type": "message", "role": "user", "content": parts.iter().map(part).collect::<Value>() }),
            ),
            Message::Assistant(turn) if body.echo(turn) => {}
            Message::Assistant(turn) => {
                if !turn.text.is_empty() {
                    body.push(json!({ "type": "message", "role": "assistant", "content": turn.text }));
                }
                for call in &turn.calls {
                    body.push(json!({ "type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.arguments }));
                }
            }
            Message::ToolResults(results) => {
                results.iter().for_each(|result| {
                    body.push(json!({ "type": "function_call_output", "call_id": result.id, "output": result.content }))
                });
            }
        }
    }
    body
}

fn part(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({ "type": "input_text", "text": text }),
        Part::Image { media_type, data } => {
            json!({ "type": "input_image", "detail": "auto", "image_url": data_url(media_type, data) })
        }
        Part::Pdf(data) => {
            json!({ "type": "input_file", "filename": "document.pdf", "file_data": data_url(PDF, data) })
        }
    }
}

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

#[derive(Deserialize)]
struct Tokens {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Item<'_> {
    /// Whether this is a message that is no mere commentary.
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
    let response: Response<'_> = parse(text)?;
    let error = unless_error(response.error, text).err().or_else(|| {
        (response.status.as_deref() == Some("failed"))
            .then(|| ProviderError::new(ErrorKind::Server, "the response failed"))
    });
    match error {
        None => read_response(response),
        Some(error) => Err(error.after(read_response(response).ok())),
    }
}

fn read_response(response: Response<'_>) -> Result<Reply, ProviderError> {
    let has_ended = matches!(response.status.as_deref(), Some("completed" | "incomplete" | "failed"));
    let output = required(response.output.map(RawValue::get).or(has_ended.then_some("[]")), "output")?;
    let stop = match (response.status, response.incomplete_details.and_then(|details| details.reason)) {
        (Some(status), Some(reason)) => Some(format!("{status}/{reason}")),
        (status, _) => status,
    };
    let (mut reply, mut answers) = (Reply::new("", stop), 0);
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
            if item.is_answer() {
                reply.turn.text.extend((answers > 0).then_some('\n'));
                answers += 1;
                reply
                    .turn
                    .text
                    .extend(parts.into_iter().filter(|part| part.r#type == "output_text").filter_map(|part| part.text));
            }
        }
    }
    if reply.refusal.is_some() {
        reply.stop = Stop::new(StopClass::Declined, reply.stop.as_str().to_owned());
    } else if answers > 1 && reply.calls().is_empty() && reply.stop.is_clean() {
        reply.stop = several_answers();
    }
    reply.turn.native = native(FORMAT, output.to_owned());
    let usage = response.usage.map(|tokens| Usage::reported(tokens.input_tokens, tokens.output_tokens));
    Ok(Reply { usage: usage.unwrap_or(Usage::UNREPORTED), model: response.model, ..reply })
}
