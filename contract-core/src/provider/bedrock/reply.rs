//! Reading a response.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use super::NAME;
use crate::model::{Call, Reply, Usage};
use crate::provider::ProviderError;
use crate::provider::format::history::is_blank;
use crate::provider::format::reply::{native, parse, required, unless_error};
use crate::report::Stop;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Response {
    output: Option<Output>,
    stop_reason: Option<String>,
    usage: Option<Tokens>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Output {
    message: Option<Content>,
}

#[derive(Deserialize)]
struct Content {
    #[serde(default)]
    content: Vec<Block>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Block {
    pub text: Option<String>,
    pub tool_use: Option<ToolUse>,
    pub reasoning_content: Option<Reasoning>,
    citations_content: Option<Content>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ToolUse {
    pub tool_use_id: String,
    pub name: String,
    r#type: Option<String>,
    /// The arguments as they were written. From a stream, they may not be JSON.
    #[serde(default, deserialize_with = "json_text")]
    pub input: String,
}

fn json_text<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Box::<RawValue>::deserialize(deserializer).map(|raw| raw.get().to_owned())
}

impl ToolUse {
    /// Whether the caller is to run it, and not Bedrock.
    pub fn is_call(&self) -> bool {
        self.r#type.as_deref() != Some("server_tool_use")
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reasoning {
    pub reasoning_text: Option<Thought>,
    /// In base64.
    pub redacted_content: Option<String>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Thought {
    pub text: String,
    pub signature: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    /// Without the cached ones.
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_write_input_tokens: Option<u64>,
}

impl From<Tokens> for Usage {
    fn from(tokens: Tokens) -> Self {
        let cache_read = tokens.cache_read_input_tokens.unwrap_or(0);
        let cache_write = tokens.cache_write_input_tokens.unwrap_or(0);
        let input = tokens.input_tokens.map(|plain| plain.saturating_add(cache_read).saturating_add(cache_write));
        Self { cache_read, cache_write, ..Self::reported(input, tokens.output_tokens) }
    }
}

pub fn read(text: &str) -> Result<Reply, ProviderError> {
    let response: Response = parse(text)?;
    unless_error(response.error, text)?;
    let blocks = response.output.and_then(|output| output.message).map(|message| message.content);
    let blocks = required(blocks.or(response.stop_reason.is_some().then(Vec::new)), "output")?;
    Ok(assemble(blocks, response.stop_reason.into(), response.usage.map(Usage::from)))
}

/// All of the text is the reply's, so a second answer fails the check. What goes back is written anew, since
/// a response has keys and blank blocks that a request may not.
pub fn assemble(blocks: impl IntoIterator<Item = Block>, stop: Stop, usage: Option<Usage>) -> Reply {
    let (mut reply, mut echoed) = (Reply::new("", stop), Vec::new());
    for block in blocks {
        let Reasoning { reasoning_text, redacted_content } = block.reasoning_content.unwrap_or_default();
        // Only signed reasoning is wanted back.
        let signed = reasoning_text.filter(|thought| thought.signature.as_ref().is_some_and(|mark| !mark.is_empty()));
        echoed.extend(signed.map(|thought| json!({ "reasoningContent": { "reasoningText": thought } }).to_string()));
        echoed.extend(
            redacted_content.map(|data| json!({ "reasoningContent": { "redactedContent": data } }).to_string()),
        );

        let cited = block.citations_content.into_iter().flat_map(|cited| cited.content).filter_map(|piece| piece.text);
        let text: String = block.text.into_iter().chain(cited).collect();
        echoed.extend((!is_blank(&text)).then(|| json!({ "text": text }).to_string()));
        reply.turn.text += &text;

        if let Some(ToolUse { tool_use_id, name, input, .. }) = block.tool_use.filter(ToolUse::is_call) {
            // A streamed call with no arguments has no pieces.
            let call = Call::new(tool_use_id, name, if input.is_empty() { "{}".to_owned() } else { input });
            let (id, name) = (json!(call.id), json!(call.name));
            let input = if call.object().is_some() { &*call.arguments } else { "{}" };
            echoed.push(format!(r#"{{"toolUse":{{"toolUseId":{id},"name":{name},"input":{input}}}}}"#));
            reply.turn.calls.push(call);
        }
    }
    reply.turn.native = native(NAME, format!(r#"[{{"role":"assistant","content":[{}]}}]"#, echoed.join(",")));
    reply.with_usage(usage.unwrap_or(Usage::UNREPORTED))
}
