//! Writing a request.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::NAME;
use crate::model::{Call, Message, Part, ToolResult, Turn};
use crate::provider::format::{Body, PDF, Plan, base64};

/// Google's stand-in for the signature of a call that Gemini did not make: `skip_thought_signature_validator`.
const NO_SIGNATURE: &str = "c2tpcF90aG91Z2h0X3NpZ25hdHVyZV92YWxpZGF0b3I=";

#[derive(Serialize)]
struct Content {
    role: &'static str,
    parts: Value,
}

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
    // From Gemini 3 on, the first call of a turn must be signed.
    let wants_signatures = !["gemini-1.", "gemini-2."].iter().any(|older| plan.model.contains(older));
    let lacks_signature = |turn: &Turn| {
        wants_signatures
            && !turn.calls.is_empty()
            && !turn.native(NAME).is_some_and(|json| json.contains("\"thoughtSignature\""))
    };
    for message in &plan.messages {
        let (role, parts): (_, Value) = match &**message {
            Message::User(parts) => ("user", parts.iter().map(part).collect()),
            // Gemini refuses a turn with no parts.
            Message::Assistant(turn) if turn.text.is_empty() && turn.calls.is_empty() => continue,
            Message::Assistant(turn) if !lacks_signature(turn) && body.echo(turn) => continue,
            Message::Assistant(turn) => {
                let text = (!turn.text.is_empty()).then(|| json!({ "text": turn.text }));
                let call = |call: &Call| json!({ "functionCall": with_id(&call.id, json!({ "name": call.name, "args": call.object().unwrap_or_default() })) });
                let mut calls: Vec<_> = turn.calls.iter().map(call).collect();
                if let Some(first) = calls.first_mut().filter(|_| wants_signatures) {
                    first["thoughtSignature"] = NO_SIGNATURE.into();
                }
                ("model", text.into_iter().chain(calls).collect())
            }
            Message::ToolResults(results) => ("user", results.iter().map(result).collect()),
        };
        body.push(Content { role, parts });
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
        Part::ImageUrl(url) => json!({ "fileData": { "mimeType": image_type(url), "fileUri": url } }),
        Part::PdfUrl(url) => json!({ "fileData": { "mimeType": PDF, "fileUri": url } }),
    }
}

/// Gemini wants a type with each URL. One whose extension does not tell is taken for a JPEG.
fn image_type(url: &str) -> String {
    let extension = url.split(['?', '#']).next().and_then(|path| path.rsplit('.').next()).unwrap_or_default();
    let known = ["png", "webp", "gif", "heic", "heif"].into_iter().find(|kind| extension.eq_ignore_ascii_case(kind));
    format!("image/{}", known.unwrap_or("jpeg"))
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
