//! Writing a request.

use std::borrow::Cow;
use std::slice::Iter;

use serde_json::{Value, json};

use super::NAME;
use crate::model::{Call, Message, Part, ToolResult, Turn};
use crate::provider::format::history::{is_blank, is_plain_id, mend_call_ids};
use crate::provider::format::{Body, PDF, Plan, Said, base64};

/// Stands for a message that has nothing in it.
const EMPTY: &str = "(empty)";

/// The API demands a cap, and counts thinking towards it. Above 21,333 its SDK insists on a stream.
const DEFAULT_MAX_TOKENS: u32 = 16_000;

pub fn write(mut plan: Plan<'_>) -> Body {
    drop_blanks(&mut plan.messages);
    mend_call_ids(&mut plan.messages, is_plain_id, rewrite_ids);
    let mut body = Body::new(NAME, "messages");
    body.set("model", plan.model);
    body.set("max_tokens", plan.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS));
    // The prompt and the worked examples are what requests share. The rest is read again only in a conversation,
    // so a lone question does not pay for a write.
    let mark = plan.cache.then(|| json!({ "type": "ephemeral" }));
    let is_example = |turn: &Turn| turn.native.is_none() && turn.calls.is_empty();
    let turns = || {
        let turns = plan.messages.iter().enumerate();
        turns.filter_map(
            |(place, message)| if let Message::Assistant(turn) = &**message { Some((place, turn)) } else { None },
        )
    };
    let last_example = turns().take_while(|(_, turn)| is_example(turn)).last().map(|(place, _)| place);
    let goes_on = plan.system.is_none() || turns().any(|(_, turn)| !is_example(turn));
    body.set("cache_control", mark.clone().filter(|_| goes_on));
    match (&plan.system, &mark) {
        (Some(text), Some(mark)) => {
            body.set("system", json!([{ "type": "text", "text": text, "cache_control": mark }]))
        }
        (text, _) => body.set("system", text.as_deref()),
    }
    body.set("stream", plan.stream.then_some(true));
    if let Some(contract) = &plan.output {
        body.set("output_config", json!({ "format": { "type": "json_schema", "schema": contract.schema() } }))
    }
    if !plan.tools.is_empty() {
        let tools = plan.tools.iter().map(|tool| {
            let mut declared = tool.declaration("input_schema");
            if tool.is_strict() {
                declared["strict"] = true.into();
            }
            declared
        });
        body.set("tools", tools.collect::<Value>());
        // Current models answer 400 to a forced tool, so the prompt asks and the check insists.
        body.set("tool_choice", json!({ "type": "auto", "disable_parallel_tool_use": !plan.parallel_calls }));
    }
    for (place, message) in plan.messages.iter().enumerate() {
        let (role, mut content): (_, Value) = match &**message {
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
        if let (Some(mark), Some(block)) = (mark.as_ref().filter(|_| Some(place) == last_example), content.get_mut(0)) {
            block["cache_control"] = mark.clone();
        }
        body.push(Said { role, content });
    }
    body
}

fn rewrite_ids(turns: &mut [Value], calls: &mut Iter<'_, Call>) {
    let blocks = turns.iter_mut().filter_map(|turn| turn.get_mut("content")?.as_array_mut()).flatten();
    for (block, call) in blocks.filter(|block| block["type"] == "tool_use").zip(calls) {
        block["id"] = call.id.as_str().into();
    }
}

fn part(part: &Part) -> Value {
    let file = |kind: &str, media_type: &str, data: &[u8]| json!({ "type": kind, "source": { "type": "base64", "media_type": media_type, "data": base64(data) } });
    match part {
        Part::Text(text) => json!({ "type": "text", "text": text }),
        Part::Image { media_type, data } => file("image", media_type, data),
        Part::Pdf(data) => file("document", PDF, data),
        Part::ImageUrl(url) => json!({ "type": "image", "source": { "type": "url", "url": url } }),
        Part::PdfUrl(url) => json!({ "type": "document", "source": { "type": "url", "url": url } }),
    }
}

/// Anthropic refuses blank text. The user's turn is kept, or the history could end with the model's.
fn drop_blanks(messages: &mut Vec<Cow<'_, Message>>) {
    let is_blank_text = |part: &Part| part.as_text().is_some_and(is_blank);
    let is_blank_error = |result: &ToolResult| result.is_error && is_blank(&result.content);
    messages.retain_mut(|message| {
        match &**message {
            Message::Assistant(turn) => return !is_blank(&turn.text) || !turn.calls.is_empty(),
            Message::User(parts) if parts.iter().all(is_blank_text) => *message = Cow::Owned(Message::user(EMPTY)),
            Message::User(parts) if parts.iter().any(is_blank_text) => {
                *message =
                    Cow::Owned(Message::User(parts.iter().filter(|part| !is_blank_text(part)).cloned().collect()));
            }
            Message::ToolResults(results) if results.iter().any(is_blank_error) => {
                let mut results = results.clone();
                results
                    .iter_mut()
                    .filter(|result| is_blank_error(result))
                    .for_each(|result| result.content = EMPTY.into());
                *message = Cow::Owned(Message::ToolResults(results));
            }
            _ => {}
        }
        true
    });
}
