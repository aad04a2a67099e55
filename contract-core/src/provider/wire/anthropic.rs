//! Anthropic Messages.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::history::is_blank;
use super::plan::{Body, Output, PDF, Plan, base64};
use super::{native, parse, required, several_answers, unless_error};
use crate::exchange::{Call, Message, Part, Reply, Usage};
use crate::provider::ProviderError;

const FORMAT: &str = "anthropic";

/// The API demands a cap, and counts thinking towards it. Above 21,333 its SDK insists on a stream.
const DEFAULT_MAX_TOKENS: u32 = 16_000;

pub fn body(plan: &Plan<'_>) -> Body {
    let mut body = Body::new(FORMAT, "messages");
    body.set("model", plan.model);
    body.set("max_tokens", plan.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS));
    body.set("system", plan.system());
    body.set("stream", plan.stream.then_some(true));
    match &plan.output {
        Output::Prompted => {}
        Output::Text(contract) => {
            body.set("output_config", json!({ "format": { "type": "json_schema", "schema": contract.schema() } }))
        }
        Output::Tools { tools, many } => {
            let tools = tools.iter().map(|tool| {
                let mut tool = tool.declaration("input_schema");
                tool["strict"] = true.into();
                tool
            });
            body.set("tools", tools.collect::<Value>());
            // Current models answer 400 to a forced tool, so the prompt asks and the check insists.
            body.set("tool_choice", json!({ "type": "auto", "disable_parallel_tool_use": !many }));
        }
    }
    for message in &plan.messages {
        let (role, content): (_, Value) = match &**message {
            Message::User(parts) => ("user", parts.iter().map(part).collect()),
            Message::Assistant(turn) if body.echo(turn) => continue,
            Message::Assistant(turn) => {
                let text = (!is_blank(&turn.text)).then(|| json!({ "type": "text", "text": turn.text }));
                let call = |call: &Call| json!({ "type": "tool_use", "id": call.id, "name": call.name, "input": call.object().unwrap_or_default() });
                ("assistant", text.into_iter().chain(turn.calls.iter().map(call)).collect())
            }
            Message::ToolResults(results) => {
                let results = results.iter().map(|result| {
                    json!({ "type": "tool_result", "tool_use_id": result.id, "is_error": result.is_error, "content": result.content })
                });
                ("user", results.collect())
            }
        };
        body.push(json!({ "role": role, "content": content }));
    }
    body
}

fn part(part: &Part) -> Value {
    let file = |kind: &str, media_type: &str, data: &[u8]| json!({ "type": kind, "source": { "type": "base64", "media_type": media_type, "data": base64(data) } });
    match part {
        Part::Text(text) => json!({ "type": "text", "text": text }),
        Part::Image { media_type, data } => file("image", media_type, data),
        Part::Pdf(data) => file("document", PDF, data),
    }
}

#[derive(Deserialize)]
struct Response<'a> {
    model: Option<String>,
    #[serde(borrow)]
    content: Option<Vec<&'a RawValue>>,
    stop_reason: Option<String>,
    stop_details: Option<Details>,
    usage: Option<Tokens>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Details {
    category: Option<String>,
    explanation: Option<String>,
}

#[derive(Deserialize)]
struct Block<'a> {
    r#type: String,
    text: Option<String>,
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Tokens {
    input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl From<Tokens> for Usage {
    fn from(tokens: Tokens) -> Self {
        let inputs = [tokens.input_tokens, tokens.cache_read_input_tokens, tokens.cache_creation_input_tokens];
        Self::reported(inputs.into_iter().flatten().reduce(u64::saturating_add), tokens.output_tokens)
    }
}

pub fn read(text: &str) -> Result<Reply, ProviderError> {
    let response: Response<'_> = parse(text)?;
    unless_error(response.error, text)?;
    let content = required(response.content.or(response.stop_reason.is_some().then(Vec::new)), "content")?;
    let mut reply = Reply::new("", response.stop_reason);
    reply.refusal = response.stop_details.map(|Details { category, explanation }| {
        category.into_iter().chain(explanation).collect::<Vec<_>>().join(": ")
    });
    let (mut in_text, mut texts, mut echoed) = (false, Vec::<String>::new(), Vec::new());
    for raw in content {
        let block: Block<'_> = parse(raw.get())?;
        let (is_text, text) = (block.r#type == "text", block.text.unwrap_or_default());
        // The API writes blank blocks, and refuses to take them back.
        if !(is_text && is_blank(&text)) {
            echoed.push(raw.get());
        }
        // One answer can be split over adjacent blocks. Text before anything else is not part of it.
        let after_text = std::mem::replace(&mut in_text, is_text);
        match (&*block.r#type, texts.last_mut()) {
            ("text", Some(last)) if after_text => *last += &text,
            ("text", _) => texts.push(text),
            ("tool_use", _) => reply.turn.calls.push(Call::new(
                block.id.unwrap_or_default(),
                block.name.unwrap_or_default(),
                block.input.map_or("", RawValue::get),
            )),
            _ => {}
        }
    }
    reply.turn.text = texts.pop().unwrap_or_default();
    if reply.calls().is_empty() && texts.iter().any(|earlier| earlier.trim_start().starts_with(['{', '['])) {
        reply.stop.update(several_answers());
        reply.turn.text = format!("{}\n{}", texts.join("\n"), reply.turn.text);
    }
    reply.turn.native = native(FORMAT, format!(r#"[{{"role":"assistant","content":[{}]}}]"#, echoed.join(",")));
    Ok(Reply { usage: response.usage.map_or(Usage::UNREPORTED, Usage::from), model: response.model, ..reply })
}
