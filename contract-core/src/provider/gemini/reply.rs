//! Reading a response.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::NAME;
use crate::model::{Call, Reply, Turn, Usage};
use crate::provider::ProviderError;
use crate::provider::format::reply::{native, parse, required, several_answers, unless_error, with_other_answers};
use crate::report::Stop;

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
    finish_message: Option<String>,
}

#[derive(Deserialize)]
struct Content<'a> {
    #[serde(borrow)]
    parts: Option<Vec<&'a RawValue>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Part<'a> {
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
    cached_content_token_count: Option<u64>,
}

/// A reply made from one response, or from a stream of them.
pub struct ReplyBuilder {
    pub reply: Reply,
    /// Each as it came, since a signature belongs to its part, and followed by a comma.
    parts: String,
    /// The candidates after the first, by index.
    others: BTreeMap<u32, Turn>,
    /// Why the prompt was blocked.
    blocked: Option<Stop>,
}

impl Default for ReplyBuilder {
    fn default() -> Self {
        let reply = Reply::new("", None::<&str>).with_usage(Usage::UNREPORTED);
        Self { reply, parts: String::new(), others: BTreeMap::new(), blocked: None }
    }
}

impl ReplyBuilder {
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
                // A clean stop can have a message too, which says nothing.
                let why = candidate.finish_message.filter(|_| !self.reply.stop.is_clean());
                self.reply.refusal = why.or(self.reply.refusal.take());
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
            self.reply.usage.cache_read = tokens.cached_content_token_count.unwrap_or(0);
            self.reply.usage.reasoning = tokens.thoughts_token_count.unwrap_or(0);
        }
        self.reply.model = response.model_version.or(self.reply.model.take());
        Ok(added + (self.others.len() - others) * size_of::<Turn>())
    }

    pub fn stop(&self) -> Stop {
        let several = (!self.others.is_empty()).then(several_answers);
        self.blocked.clone().or(several).unwrap_or_else(|| self.reply.stop.clone())
    }

    pub fn build(mut self) -> Reply {
        self.reply.turn.native =
            native(NAME, format!(r#"[{{"role":"model","parts":[{}]}}]"#, self.parts.trim_end_matches(',')));
        Reply { stop: self.stop(), ..with_other_answers(self.reply, self.others.into_values()) }
    }
}

fn add_part(turn: &mut Turn, part: &RawValue) -> Result<(), ProviderError> {
    let part: Part<'_> = parse(part.get())?;
    if part.thought != Some(true) {
        turn.text.extend(part.text);
        turn.calls.extend(part.function_call.map(|FunctionCall { id, name, args }| {
            Call::new(id.unwrap_or_default(), name.unwrap_or_default(), args.map_or("", RawValue::get))
        }));
    }
    Ok(())
}

pub fn read(text: &str) -> Result<Reply, ProviderError> {
    let mut builder = ReplyBuilder::default();
    builder.add(text)?;
    required(Some(builder.build()).filter(Reply::is_evidence), "candidates")
}
