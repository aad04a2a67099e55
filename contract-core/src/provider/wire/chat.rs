//! OpenAI Chat Completions, and the servers that copy it.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::plan::{Body, Output, PDF, Plan, data_url};
use super::{native, parse, several_answers, unless_error};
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

#[derive(Deserialize)]
struct Said {
    content: Option<String>,
    refusal: Option<String>,
    tool_calls: Option<Vec<ToolCall>>,
}

#[derive(Deserialize)]
struct ToolCall {
    id: Option<String>,
    function: Option<Function>,
}

#[derive(Default, Deserialize)]
struct Function {
    name: Option<String>,
    arguments: Option<String>,
}

#[derive(Deserialize)]
struct Tokens {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
}

pub fn read(text: &str) -> Result<Reply, ProviderError> {
    let response: Response<'_> = parse(text)?;
    unless_error(response.error, text)?;
    let reply = match &response.choices.unwrap_or_default()[..] {
        [] => Reply::new("", None::<&str>),
        [choice] => read_choice(choice)?,
        [first, ..] => Reply { stop: several_answers(), ..read_choice(first)? },
    };
    let usage = response
        .usage
        .map(|tokens| Usage::new(tokens.prompt_tokens.unwrap_or(0), tokens.completion_tokens.unwrap_or(0)));
    Ok(Reply { usage: usage.unwrap_or_default(), model: response.model, ..reply })
}

fn read_choice(choice: &Choice<'_>) -> Result<Reply, ProviderError> {
    let message = choice.message.map_or("{}", RawValue::get);
    let said: Said = parse(message)?;
    let mut reply = Reply::new(said.content.unwrap_or_default(), choice.finish_reason.as_deref());
    // A refusal comes with the ordinary stop reason.
    reply.refusal = said.refusal.filter(|refusal| !refusal.is_empty());
    if reply.refusal.is_some() {
        reply.stop = Stop::new(StopClass::Declined, reply.stop.as_str().to_owned());
    }
    for ToolCall { id, function } in said.tool_calls.unwrap_or_default() {
        let Function { name, arguments } = function.unwrap_or_default();
        reply.turn.calls.push(Call::new(
            id.unwrap_or_default(),
            name.unwrap_or_default(),
            arguments.unwrap_or_default(),
        ));
    }
    reply.turn.native = native(FORMAT, format!("[{message}]"));
    Ok(reply)
}
