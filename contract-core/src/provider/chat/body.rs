//! Writing a request.

use std::slice::Iter;

use serde_json::{Value, json};

use super::{Chat, NAME};
use crate::model::{Call, Message, Part, Turn};
use crate::provider::format::{Body, PDF, Plan};
use crate::provider::openai::{data_url, mend_history};

pub fn write(mut plan: Plan<'_>, server: &Chat) -> Body {
    mend_history(&mut plan.messages, rewrite_calls);
    let mut body = Body::new(NAME, "messages");
    body.set("model", plan.model);
    body.set(server.max_tokens_key, plan.max_tokens);
    body.set("store", server.store);
    if plan.stream {
        body.set("stream", true);
        body.set("stream_options", json!({ "include_usage": true }));
    }
    if let Some(contract) = &plan.output {
        let mut format = json!({ "type": "json_schema", "json_schema": { "name": contract.name(), "strict": true } });
        format["json_schema"]["schema"] = contract.schema();
        body.set("response_format", format);
    }
    if !plan.tools.is_empty() {
        let tools = plan.tools.iter().map(|tool| {
            let mut function = tool.declaration("parameters");
            function["strict"] = tool.is_strict().into();
            json!({ "type": "function", "function": function })
        });
        body.set("tools", tools.collect::<Value>());
        // llama.cpp reads a named choice as `auto`.
        body.set("tool_choice", if plan.must_call { "required" } else { "auto" });
        body.set("parallel_tool_calls", plan.parallel_calls);
    }
    if let Some(system) = plan.system {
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

fn rewrite_calls(messages: &mut [Value], calls: &mut Iter<'_, Call>) {
    let written = messages.iter_mut().filter_map(|message| message.get_mut("tool_calls")?.as_array_mut()).flatten();
    for (written, call) in written.filter_map(Value::as_object_mut).zip(calls) {
        written.insert("id".to_owned(), call.id.as_str().into());
        let function = match written.get_mut("function") {
            Some(Value::Object(function)) => function,
            _ => written,
        };
        function.insert("name".to_owned(), call.name.as_str().into());
        function.insert("arguments".to_owned(), call.arguments.as_str().into());
    }
}
