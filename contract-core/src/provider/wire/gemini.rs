//! Gemini `generateContent`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::plan::{Body, Output, PDF, Plan, base64};
use super::{native, parse, required, several_answers, unless_error, with_other_answers};
use crate::exchange::{Call, Message, Part, Reply, ToolResult, Turn, Usage};
use crate::provider::ProviderError;
use crate::report::Stop;

const FORMAT: &str = "gemini";

pub fn path(model: &str, stream: bool) -> String {
    let (collection, name) = match model.split_once('/') {
        Some((collection @ ("models" | "tunedModels"), name)) => (collection, name),
        _ => ("models", model),
    };
    // The name stays one segment of the path, whatever it holds.
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let method = if stream { "streamGenerateContent?alt=sse" } else { "generateContent" };
    format!("/v1beta/{collection}/{}:{method}", name.bytes().map(escape).collect::<String>())
}

pub fn body(plan: &Plan<'_>) -> Body {
    let mut body = Body::new(FORMAT, "contents");
    body.set("systemInstruction", plan.system().map(|system| json!({ "parts": [{ "text": system }] })));
    let mut config = Map::from_iter(plan.max_tokens.map(|cap| ("maxOutputTokens".to_owned(), cap.into())));
    match &plan.output {
        Output::Prompted => {}
        Output::Text(contract) => {
            config.insert("responseMimeType".into(), "application/json".into());
            config.insert("responseJsonSchema".into(), contract.schema());
        }
        Output::Tools { tools, .. } => {
            let tools: Value = tools.iter().map(|tool| tool.declaration("parametersJsonSchema")).collect();
            body.set("tools", json!([{ "functionDeclarations": tools }]));
            body.set("toolConfig", json!({ "functionCallingConfig": { "mode": "ANY" } }));
        }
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

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response<'a> {
    model_version: Option<String>,
    #[serde(borrow)]
    candidates: Option<Vec<Candidate<'a>>>,
    prompt_feedback: Option<Feedback>,
    usage_metadata: Option<Tokens>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Candidate<'a> {
    index: Option<u32>,
    #[serde(borrow)]
    content: Option<Content<'a>>,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    parts: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Said<'a> {
    text: Option<String>,
    thought: Option<bool>,
    #[serde(borrow)]
    function_call: Option<FunctionCall<'a>>,
}

#[derive(Deserialize)]
struct FunctionCall<'a> {
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    args: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Feedback {
    block_reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    prompt_token_count: Option<u64>,
    tool_use_prompt_token_count: Option<u64>,
    candidates_token_count: Option<u64>,
    thoughts_token_count: Option<u64>,
}

/// A reply made from one response, or from a stream of them.
pub struct Gathered {
    pub reply: Reply,
    /// Each as it came, since a signature belongs to its part, and followed by a comma.
    parts: String,
    /// The candidates after the first, by index.
    others: BTreeMap<u32, Turn>,
    /// Why the prompt was blocked.
    blocked: Option<Stop>,
}

impl Default for Gathered {
    fn default() -> Self {
        let reply = Reply::new("", None::<&str>).with_usage(Usage::UNREPORTED);
        Self { reply, parts: String::new(), others: BTreeMap::new(), blocked: None }
    }
}

impl Gathered {
    /// Gives the bytes that `text` adds to the response.
    pub fn add(&mut self, text: &str) -> Result<usize, ProviderError> {
        let response: Response<'_> = parse(text)?;
        unless_error(response.error, text)?;
        let (mut added, others) = (0, self.others.len());
        for (place, candidate) in (0..).zip(response.candidates.into_iter().flatten()) {
            let index = candidate.index.unwrap_or(0).max(place);
            let parts = candidate.content.and_then(|content| content.parts).unwrap_or_default();
            added +=
                parts.iter().map(|part| part.get().len().saturating_sub(r#"{"text":""}"#.len()).max(1)).sum::<usize>();
            let turn = if index == 0 {
                self.parts.extend(parts.iter().flat_map(|part| [part.get(), ","]));
                self.reply.stop.update(candidate.finish_reason.into());
                &mut self.reply.turn
            } else {
                self.others.entry(index).or_default()
            };
            parts.into_iter().try_for_each(|part| add_part(turn, part))?;
        }
        if let Some(reason) = response.prompt_feedback.and_then(|feedback| feedback.block_reason) {
            self.blocked = Some(format!("blockReason/{reason}").into());
        }
        if let Some(tokens) = response.usage_metadata {
            let sum = |a: Option<u64>, b: Option<u64>| a.unwrap_or(0).saturating_add(b.unwrap_or(0));
            self.reply.usage = Usage::new(
                sum(tokens.prompt_token_count, tokens.tool_use_prompt_token_count),
                sum(tokens.candidates_token_count, tokens.thoughts_token_count),
            );
        }
        self.reply.model = response.model_version.or(self.reply.model.take());
        Ok(added + (self.others.len() - others) * size_of::<Turn>())
    }

    pub fn stop(&self) -> Stop {
        let several = (!self.others.is_empty()).then(several_answers);
        self.blocked.clone().or(several).unwrap_or_else(|| self.reply.stop.clone())
    }

    pub fn finish(mut self) -> Reply {
        self.reply.turn.native =
            native(FORMAT, format!(r#"[{{"role":"model","parts":[{}]}}]"#, self.parts.trim_end_matches(',')));
        Reply { stop: self.stop(), ..with_other_answers(self.reply, self.others.into_values()) }
    }
}

fn add_part(turn: &mut Turn, part: &RawValue) -> Result<(), ProviderError> {
    let said: Said<'_> = parse(part.get())?;
    if said.thought != Some(true) {
        turn.text.extend(said.text);
        turn.calls.extend(said.function_call.map(|FunctionCall { id, name, args }| {
            Call::new(id.unwrap_or_default(), name.unwrap_or_default(), args.map_or("", RawValue::get))
        }));
    }
    Ok(())
}

pub fn read(text: &str) -> Result<Reply, ProviderError> {
    let mut gathered = Gathered::default();
    gathered.add(text)?;
    required(Some(gathered.finish()).filter(Reply::is_evidence), "candidates")
}
