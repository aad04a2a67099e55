//! Writing a request.

use std::slice::Iter;

use serde_json::{Value, json};

use super::NAME;
use crate::model::{Call, Message, Part};
use crate::provider::format::{Body, PDF, Plan};
use crate::provider::openai::{data_url, mend_history};

/// OpenAI's models that do not reason, and may refuse a request for encrypted reasoning.
const WITHOUT_REASONING: [&str; 3] = ["gpt-3", "gpt-4", "-chat-latest"];

pub fn write(mut plan: Plan<'_>) -> Body {
    mend_history(&mut plan.messages, rewrite_calls);
    let mut body = Body::new(NAME, "input");
    body.set("model", plan.model);
    body.set("instructions", plan.system);
    body.set("max_output_tokens", plan.max_tokens);
    // The default is to keep every response for a month.
    body.set("store", false);
    // With nothing stored, reasoning can go back only in this form, which some servers send only if asked.
    if !WITHOUT_REASONING.iter().any(|family| plan.model.contains(family)) {
        body.set("include", json!(["reasoning.encrypted_content"]));
    }
    body.set("stream", plan.stream.then_some(true));
    if let Some(contract) = &plan.output {
        let mut text = json!({ "format": { "type": "json_schema", "name": contract.name(), "strict": true } });
        text["format"]["schema"] = contract.schema();
        body.set("text", text);
    }
    if !plan.tools.is_empty() {
        let tools = plan.tools.iter().map(|tool| {
            let mut declared = tool.declaration("parameters");
            // Left out, `strict` would be tried.
            (declared["type"], declared["strict"]) = ("function".into(), tool.is_strict().into());
            declared
        });
        body.set("tools", tools.collect::<Value>());
        body.set("tool_choice", if plan.must_call { "required" } else { "auto" });
        body.set("parallel_tool_calls", plan.parallel_calls);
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
        Part::ImageUrl(url) => json!({ "type": "input_image", "detail": "auto", "image_url": url }),
        Part::PdfUrl(url) => json!({ "type": "input_file", "file_url": url }),
        Part::Pdf(data) => {
            json!({ "type": "input_file", "filename": "document.pdf", "file_data": data_url(PDF, data) })
        }
    }
}

fn rewrite_calls(items: &mut [Value], calls: &mut Iter<'_, Call>) {
    // Only an object has a `type`, so the indexing below cannot panic.
    for (item, call) in items.iter_mut().filter(|item| item["type"] == "function_call").zip(calls) {
        item["call_id"] = call.id.as_str().into();
        item["name"] = call.name.as_str().into();
        item["arguments"] = call.arguments.as_str().into();
    }
}
