//! Reading a response.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::NAME;
use crate::model::{Call, Reply, Usage};
use crate::provider::ProviderError;
use crate::provider::format::history::is_blank;
use crate::provider::format::reply::{native, parse, required, several_answers, unless_error};

#[derive(Deserialize)]
struct Response<'a> {
    model: Option<String>,
    #[serde(borrow)]
    content: Option<Vec<&'a RawValue>>,
    stop_reason: Option<String>,
    stop_details: Option<Details>,
    usage: Option<Tokens>,
    error: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Details {
    category: Option<String>,
    explanation: Option<String>,
}

#[derive(Deserialize)]
struct Block<'a> {
    r#type: String,
    text: Option<String>,
    id: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct Tokens {
    input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    output_tokens_details: Option<OutputTokens>,
    /// Every step that is billed. The counts above leave out compaction and advisors.
    iterations: Option<Vec<Tokens>>,
}

#[derive(Deserialize)]
struct OutputTokens {
    thinking_tokens: Option<u64>,
}

impl From<Tokens> for Usage {
    fn from(tokens: Tokens) -> Self {
        let inputs = [tokens.input_tokens, tokens.cache_read_input_tokens, tokens.cache_creation_input_tokens];
        let mut usage = match tokens.iterations.filter(|steps| !steps.is_empty()) {
            Some(steps) => steps.into_iter().map(Self::from).sum(),
            None => Self {
                cache_read: tokens.cache_read_input_tokens.unwrap_or(0),
                cache_write: tokens.cache_creation_input_tokens.unwrap_or(0),
                ..Self::reported(inputs.into_iter().flatten().reduce(u64::saturating_add), tokens.output_tokens)
            },
        };
        let thinking = tokens.output_tokens_details.and_then(|details| details.thinking_tokens);
        usage.reasoning = usage.reasoning.max(thinking.unwrap_or(0));
        usage
    }
}

pub fn read(text: &str) -> Result<Reply, ProviderError> {
    let response: Response<'_> = parse(text)?;
    unless_error(response.error, text)?;
    let content = required(response.content.or(response.stop_reason.is_some().then(Vec::new)), "content")?;
    let mut reply = Reply::new("", response.stop_reason);
    reply.refusal = response.stop_details.map(|Details { category, explanation }| {
        category.into_iter().chain(explanation).collect::<Vec<_>>().join(": ")
    });
    let (mut in_text, mut texts, mut echoed) = (false, Vec::<String>::new(), Vec::new());
    for raw in content {
        let block: Block<'_> = parse(raw.get())?;
        let (is_text, text) = (block.r#type == "text", block.text.unwrap_or_default());
        // The API writes blank blocks, and refuses to take them back.
        if !(is_text && is_blank(&text)) {
            echoed.push(raw.get());
        }
        // One answer can be split over adjacent blocks. Text before anything else is not part of it.
        let after_text = std::mem::replace(&mut in_text, is_text);
        match (&*block.r#type, texts.last_mut()) {
            ("text", Some(last)) if after_text => *last += &text,
            ("text", _) => texts.push(text),
            ("tool_use", _) => reply.turn.calls.push(Call::new(
                block.id.unwrap_or_default(),
                block.name.unwrap_or_default(),
                block.input.map_or("", RawValue::get),
            )),
            _ => {}
        }
    }
    // Beside calls no text is the answer, and all of it is prose for the user.
    reply.turn.text = if reply.calls().is_empty() { texts.pop().unwrap_or_default() } else { texts.join("\n") };
    if reply.calls().is_empty() && texts.iter().any(|earlier| earlier.trim_start().starts_with(['{', '['])) {
        reply.stop.update(several_answers());
        reply.turn.text = format!("{}\n{}", texts.join("\n"), reply.turn.text);
    }
    reply.turn.native = native(NAME, format!(r#"[{{"role":"assistant","content":[{}]}}]"#, echoed.join(",")));
    Ok(Reply { usage: response.usage.map_or(Usage::UNREPORTED, Usage::from), model: response.model, ..reply })
}
