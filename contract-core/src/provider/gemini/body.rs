//! Writing a request.

use serde_json::{Map, Value, json};

use super::NAME;
use crate::model::{Call, Message, Part, ToolResult};
use crate::provider::format::{Body, PDF, Plan, base64};

pub fn write(plan: Plan<'_>) -> Body {
    let mut body = Body::new(NAME, "contents");
    body.set("systemInstruction", plan.system.map(|system| json!({ "parts": [{ "text": system }] })));
    let mut config = Map::from_iter(plan.max_tokens.map(|cap| ("maxOutputTokens".to_owned(), cap.into())));
    if let Some(contract) = &plan.output {
        config.insert("responseMimeType".into(), "application/json".into());
        config.insert("responseJsonSchema".into(), contract.schema());
    }
    if !plan.tools.is_empty() {
        let tools: Value = plan.tools.iter().map(|tool| tool.declaration("parametersJsonSchema")).collect();
        body.set("tools", json!([{ "functionDeclarations": tools }]));
        let mode = if plan.must_call { "ANY" } else { "AUTO" };
        body.set("toolConfig", json!({ "functionCallingConfig": { "mode": mode } }));
    }
    body.set("generationConfig", config);
    for message in &plan.messages {
        let (role, parts): (_, Value) = match &**message {
            Message::User(parts) => ("user", parts.iter().map(part).collect()),
            Message::Assistant(turn) if body.echo(turn) => continue,
            Message::Assistant(turn) => {
                let text = (!turn.text.is_empty()).then(|| json!({ "text": turn.text }));
                let call = |call: &Call| json!({ "functionCall": with_id(&call.id, json!({ "name": call.name, "args": call.object().unwrap_or_default() })) });
                ("model", text.into_iter().chain(turn.calls.iter().map(call)).collect())
            }
            Message::ToolResults(results) => ("user", results.iter().map(result).collect()),
        };
        body.push(json!({ "role": role, "parts": parts }));
    }
    body
}

fn part(part: &Part) -> Value {
    let file =
        |media_type: &str, data: &[u8]| json!({ "inlineData": { "mimeType": media_type, "data": base64(data) } });
    match part {
        Part::Text(text) => json!({ "text": text }),
        Part::Image { media_type, data } => file(media_type, data),
        Part::Pdf(data) => file(PDF, data),
    }
}

fn result(result: &ToolResult) -> Value {
    let key = if result.is_error { "error" } else { "output" };
    json!({ "functionResponse": with_id(&result.id, json!({ "name": result.name, "response": { key: result.content } })) })
}

fn with_id(id: &str, mut object: Value) -> Value {
    if !id.is_empty() {
        object["id"] = id.into();
    }
    object
}
