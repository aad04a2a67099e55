//! Writing a request.

use serde_json::{Value, json};

use super::NAME;
use crate::model::{Call, Message, Part, ToolResult};
use crate::provider::format::history::{is_blank, is_plain_id, mend_call_ids};
use crate::provider::format::{Body, NamedSchema, Plan, Said, base64};
use crate::provider::{ErrorKind, ProviderError};

/// Stands where the API demands text and there is none.
const EMPTY: &str = "(empty)";

// Fields that only some models take, each with what is in the ids of those models. The rest answer 400.
const STRICT_TOOLS: &[&str] = &["sonnet-4-5", "haiku-4-5", "opus-4-5", "sonnet-4-6", "opus-4-6"];
/// Claude refuses it while it thinks, so there the prompt asks and the check insists.
const FORCED_CALL: &[&str] = &["amazon.nova"];
const RESULT_STATUS: &[&str] = &["anthropic.claude", "amazon.nova"];
/// An application's profile hides its model, so the user who asks for a cache is believed.
const CACHED_SYSTEM: &[&str] = &["anthropic.claude", "amazon.nova", "application-inference-profile"];
const CACHED_HISTORY: &[&str] = &["anthropic.claude"];
const PLAIN_IDS: &[&str] = &["anthropic.claude"];

fn is_legal_id(id: &str) -> bool {
    id.len() <= 64 && id.split(['.', ':']).all(is_plain_id)
}

fn takes(plan: &Plan<'_>, models: &[&str]) -> bool {
    models.iter().any(|model| plan.model.contains(model))
}

pub fn write(mut plan: Plan<'_>) -> Result<Body, ProviderError> {
    // A turn whose ids must change is another model's, so it is rebuilt, not rewritten.
    let is_legal = if takes(&plan, PLAIN_IDS) { is_plain_id } else { is_legal_id };
    mend_call_ids(&mut plan.messages, is_legal, |_, _| {});
    let mut body = Body::new(NAME, "messages");
    if let Some(system) = &plan.system {
        let blocks = [text(system)].into_iter().chain(cache_point(&plan, CACHED_SYSTEM));
        body.set("system", blocks.collect::<Value>());
    }
    body.set("inferenceConfig", plan.max_tokens.map(|tokens| json!({ "maxTokens": tokens })));
    if let Some(contract) = &plan.output {
        let schema = json!({ "name": contract.name(), "schema": contract.schema().to_string() });
        let format = json!({ "type": "json_schema", "structure": { "jsonSchema": schema } });
        body.set("outputConfig", json!({ "textFormat": format }));
    }
    if !plan.tools.is_empty() {
        let mut config = json!({ "tools": plan.tools.iter().map(|offered| tool(&plan, offered)).collect::<Value>() });
        if plan.must_call && takes(&plan, FORCED_CALL) {
            config["toolChoice"] = json!({ "any": {} });
        }
        body.set("toolConfig", config);
    }
    write_messages(&plan, &mut body)?;
    Ok(body)
}

/// The API wants the user to speak first and last, and never twice in a row, and refuses blank text.
fn write_messages(plan: &Plan<'_>, body: &mut Body) -> Result<(), ProviderError> {
    let (mut user, mut documents) = (Vec::new(), 0);
    for message in &plan.messages {
        match &**message {
            Message::User(parts) => {
                for given in parts.iter().filter(|part| !part.as_text().is_some_and(is_blank)) {
                    user.push(part(given, &mut documents)?);
                }
            }
            Message::ToolResults(results) => user.extend(results.iter().map(|given| result(plan, given))),
            Message::Assistant(turn) if is_blank(&turn.text) && turn.calls.is_empty() => {}
            Message::Assistant(turn) => {
                body.push(user_message(std::mem::take(&mut user), None));
                if (plan.tools.is_empty() && !turn.calls.is_empty()) || !body.echo(turn) {
                    let said = (!is_blank(&turn.text)).then(|| text(&turn.text));
                    let content = said.into_iter().chain(turn.calls.iter().map(|made| call(plan, made)));
                    body.push(Said { role: "assistant", content: content.collect::<Value>() });
                }
            }
        }
    }
    // Only a turn's history is the start of the next request.
    body.push(user_message(user, cache_point(plan, CACHED_HISTORY).filter(|_| !plan.must_call)));
    Ok(())
}

fn user_message(mut blocks: Vec<Value>, cache_point: Option<Value>) -> Said<Vec<Value>> {
    let has = |kind: &str| blocks.iter().any(|block| block.get(kind).is_some());
    if blocks.is_empty() || (has("document") && !has("text")) {
        blocks.push(text(EMPTY));
    }
    blocks.extend(cache_point);
    Said { role: "user", content: blocks }
}

fn text(text: &str) -> Value {
    json!({ "text": if is_blank(text) { EMPTY } else { text } })
}

fn cache_point(plan: &Plan<'_>, models: &[&str]) -> Option<Value> {
    (plan.cache && takes(plan, models)).then(|| json!({ "cachePoint": { "type": "default" } }))
}

fn tool(plan: &Plan<'_>, tool: &NamedSchema<'_>) -> Value {
    let mut spec = tool.declaration("inputSchema");
    spec["inputSchema"] = json!({ "json": spec["inputSchema"].take() });
    if tool.is_strict() && takes(plan, STRICT_TOOLS) {
        spec["strict"] = true.into();
    }
    json!({ "toolSpec": spec })
}

/// A request with no tools may have no block of a call or a result, so there both are told as text.
fn call(plan: &Plan<'_>, call: &Call) -> Value {
    let block =
        json!({ "toolUse": { "toolUseId": call.id, "name": call.name, "input": call.object().unwrap_or_default() } });
    if plan.tools.is_empty() { text(&block.to_string()) } else { block }
}

fn result(plan: &Plan<'_>, result: &ToolResult) -> Value {
    let mut block = json!({ "toolResult": { "toolUseId": result.id, "content": [text(&result.content)] } });
    if result.is_error && takes(plan, RESULT_STATUS) {
        block["toolResult"]["status"] = "error".into();
    }
    if plan.tools.is_empty() { text(&block.to_string()) } else { block }
}

fn part(part: &Part, documents: &mut usize) -> Result<Value, ProviderError> {
    let bytes = |data: &[u8]| json!({ "bytes": base64(data) });
    // No two documents of a request may have one name.
    let mut document = |source: Value| {
        *documents += 1;
        json!({ "document": { "format": "pdf", "name": format!("Document {documents}"), "source": source } })
    };
    match part {
        Part::Text(said) => Ok(text(said)),
        Part::Image { media_type, data } => image(media_type, bytes(data)),
        Part::ImageUrl(url) => image(url, s3_location(url)?),
        Part::Pdf(data) => Ok(document(bytes(data))),
        Part::PdfUrl(url) => s3_location(url).map(document),
    }
}

/// `named` is a media type or a file's name. Either ends in the format.
fn image(named: &str, source: Value) -> Result<Value, ProviderError> {
    let format = named.rsplit(['/', '.']).next().unwrap_or_default().to_ascii_lowercase().replace("jpg", "jpeg");
    if !["png", "jpeg", "gif", "webp"].contains(&&*format) {
        let message = "Bedrock takes an image only if its media type or its URL ends in png, jpeg, jpg, gif or webp";
        return Err(ProviderError::new(ErrorKind::Config, message));
    }
    Ok(json!({ "image": { "format": format, "source": source } }))
}

fn s3_location(url: &str) -> Result<Value, ProviderError> {
    if !url.starts_with("s3://") {
        let message = "Bedrock fetches only `s3://` URLs; pass the file's bytes with `Part::image` or `Part::pdf`";
        return Err(ProviderError::new(ErrorKind::Config, message));
    }
    Ok(json!({ "s3Location": { "uri": url } }))
}
