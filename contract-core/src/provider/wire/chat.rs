//! OpenAI Chat Completions, and the servers that copy it.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::plan::{Body, Output, PDF, Plan, data_url};
use super::{arguments, native, parse, required, unless_error, with_other_answers};
use crate::exchange::{Call, Message, Part, Reply, Turn, Usage};
use crate::provider::ProviderError;
use crate::report::{Stop, StopClass};

const FORMAT: &str = "openai-chat";

pub fn body(plan: &Plan<'_>, is_openai: bool) -> Body {
    let mut body = Body::new(FORMAT, "messages");
    body.set("model", plan.model);
    // Some of OpenAI's models refuse the older name, and Ollama ignores the newer.
    body.set(if is_openai { "max_completion_tokens" } else { "max_tokens" }, plan.max_tokens);
    body.set("store", is_openai.then_some(false));
    if plan.stream {
        body.set("stream", true);
        body.set("stream_options", json!({ "include_usage": true }));
    }
    match &plan.output {
        Output::Prompted => {}
        Output::Text(contract) => {
            let mut format =
                json!({ "type": "json_schema", "json_schema": { "name": contract.definition.name(), "strict": true } });
            format["json_schema"]["schema"] = contract.schema();
            body.set("response_format", format);
        }
        Output::Tools { tools, many } => {
            let tools = tools.iter().map(|tool| {
                let mut function = tool.declaration("parameters");
                function["strict"] = true.into();
                json!({ "type": "function", "function": function })
            });
            body.set("tools", tools.collect::<Value>());
            // llama.cpp reads a named choice as `auto`.
            body.set("tool_choice", "required");
            body.set("parallel_tool_calls", *many);
        }
    }
    if let Some(system) = plan.system() {
        body.push(json!({ "role": "system", "content": system }));
    }
    // Many chat templates insist that roles alternate, so adjacent user messages become one.
    for run in plan.messages.chunk_by(|a, b| a.role() == "user" && b.role() == "user") {
        match run.first().map(|message| &**message) {
            Some(Message::Assistant(turn)) if body.echo(turn) => {}
            Some(Message::Assistant(turn)) => body.push(assistant(turn)),
            Some(Message::ToolResults(results)) => {
                results.iter().for_each(|result| {
                    body.push(json!({ "role": "tool", "tool_call_id": result.id, "content": result.content }))
                });
            }
            _ => body.push(user(
                run.iter().flat_map(|message| if let Message::User(parts) = &**message { &parts[..] } else { &[] }),
            )),
        }
    }
    body
}

fn user<'p>(parts: impl Iterator<Item = &'p Part> + Clone) -> Value {
    // Not every server takes a list of parts.
    let content = match parts.clone().map(Part::as_text).collect::<Option<Vec<_>>>() {
        Some(texts) => texts.join("\n\n").into(),
        None => parts.map(part).collect::<Value>(),
    };
    json!({ "role": "user", "content": content })
}

fn part(part: &Part) -> Value {
    match part {
        Part::Text(text) => json!({ "type": "text", "text": text }),
        Part::Image { media_type, data } => {
            json!({ "type": "image_url", "image_url": { "url": data_url(media_type, data) } })
        }
        Part::Pdf(data) => {
            json!({ "type": "file", "file": { "filename": "document.pdf", "file_data": data_url(PDF, data) } })
        }
    }
}

fn assistant(turn: &Turn) -> Value {
    let mut message = json!({ "role": "assistant", "content": turn.text });
    if !turn.calls.is_empty() {
        let call = |call: &Call| json!({ "id": call.id, "type": "function", "function": { "name": call.name, "arguments": call.arguments } });
        message["tool_calls"] = turn.calls.iter().map(call).collect();
    }
    message
}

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
pub struct Said<'a> {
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

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Tokens {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

impl From<Tokens> for Usage {
    fn from(tokens: Tokens) -> Self {
        Self::reported(tokens.prompt_tokens, tokens.completion_tokens)
    }
}

impl Said<'_> {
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
        Err(error) => Err(error.after(reply.ok())),
    }
}

fn read_choice(choice: &Choice<'_>) -> Result<Reply, ProviderError> {
    let message = choice.message.map_or("{}", RawValue::get);
    let mut reply = parse::<Said<'_>>(message)?.into_reply(choice.finish_reason.as_deref())?;
    reply.turn.native = native(FORMAT, format!("[{message}]"));
    Ok(reply)
}
