//! What OpenAI's two formats, `chat` and `responses`, have in common.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::ProviderError;
use super::error::ErrorCodes;
use super::format::history::{RewriteCalls, add_call_ids, is_plain_id, update_native};
use super::format::object::is_object;
use super::format::reply::parse;
use super::format::{Service, base64};
use crate::model::{Call, Message, Usage};

pub const SERVICE: Service = Service {
    header_variables: &[("openai-organization", "OPENAI_ORG_ID"), ("openai-project", "OPENAI_PROJECT_ID")],
    ..Service::new("openai")
        .base_url("https://api.openai.com/v1")
        .base_url_variable("OPENAI_BASE_URL")
        .key_variables(&["OPENAI_API_KEY"])
};

pub const ERROR_CODES: ErrorCodes = ErrorCodes {
    billing: &[
        "insufficient_quota",
        "credit_balance_exhausted",
        "organization_spend_limit_exceeded",
        "project_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
    ],
    auth: &["invalid_api_key"],
    statuses: &[
        ("rate_limit_exceeded", 429),
        ("slow_down", 429),
        ("server_error", 500),
        ("server_is_overloaded", 503),
        ("service_unavailable_error", 503),
        ("too_many_requests", 429),
    ],
};

/// Gives every call an id, a name that a tool could have, and an object as its arguments: they go as
/// text, but llama.cpp, Ollama and vLLM parse them.
pub fn mend_history(messages: &mut [Cow<'_, Message>], rewrite: RewriteCalls) {
    let is_not_object = |call: &Call| !is_object(&call.arguments);
    let is_misnamed = |call: &Call| !(1..=64).contains(&call.name.len()) || !is_plain_id(&call.name);
    // Results are matched to calls by name, so this comes before any name changes.
    add_call_ids(messages, rewrite);
    for message in messages {
        if matches!(&**message, Message::Assistant(turn) if turn.calls.iter().any(|call| is_not_object(call) || is_misnamed(call)))
            && let Message::Assistant(turn) = message.to_mut()
        {
            turn.calls.iter_mut().filter(|call| is_not_object(call)).for_each(|call| call.arguments = "{}".to_owned());
            turn.calls
                .iter_mut()
                .filter(|call| is_misnamed(call))
                .for_each(|call| call.name = "unknown_tool".to_owned());
            update_native(turn, rewrite);
        }
    }
}

/// The `usage` of either format, in all the spellings that servers have.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Tokens {
    prompt_tokens: Option<u64>,
    input_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    output_tokens: Option<u64>,
    total_tokens: Option<u64>,
    prompt_tokens_details: Option<Shares>,
    input_tokens_details: Option<Shares>,
    completion_tokens_details: Option<Shares>,
    output_tokens_details: Option<Shares>,
    cached_tokens: Option<u64>,
    num_cached_tokens: Option<u64>,
    prompt_cache_hit_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    reasoning_tokens: Option<u64>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Shares {
    cached_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
    reasoning_tokens: Option<u64>,
}

impl From<Tokens> for Usage {
    fn from(tokens: Tokens) -> Self {
        let (input, output) =
            (tokens.prompt_tokens.or(tokens.input_tokens), tokens.completion_tokens.or(tokens.output_tokens));
        let of_input = tokens.prompt_tokens_details.or(tokens.input_tokens_details).unwrap_or_default();
        let of_output = tokens.completion_tokens_details.or(tokens.output_tokens_details).unwrap_or_default();
        let usage = Self::reported(input, output);
        // xAI and Gemini count thinking in the total alone.
        let thinking =
            tokens.total_tokens.filter(|_| !usage.incomplete).map_or(0, |total| total.saturating_sub(usage.total()));
        let most = |counts: &[Option<u64>]| counts.iter().flatten().copied().max().unwrap_or(0);
        Self {
            output: usage.output.saturating_add(thinking),
            cache_read: most(&[
                of_input.cached_tokens,
                tokens.cached_tokens,
                tokens.num_cached_tokens,
                tokens.prompt_cache_hit_tokens,
                tokens.cache_read_input_tokens,
            ]),
            cache_write: most(&[of_input.cache_write_tokens, tokens.cache_creation_input_tokens]),
            reasoning: most(&[of_output.reasoning_tokens, tokens.reasoning_tokens, Some(thinking)]),
            ..usage
        }
    }
}

pub fn data_url(media_type: &str, data: &[u8]) -> String {
    format!("data:{media_type};base64,{}", base64(data))
}

/// Arguments should be JSON inside a string, but some servers send the JSON itself.
pub fn arguments(raw: Option<&RawValue>) -> Result<String, ProviderError> {
    let json = raw.map_or("", RawValue::get);
    if json.starts_with('"') { parse(json) } else { Ok(json.to_owned()) }
}
