//! Writing a request's messages, with only what the server takes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::slice::Iter;

use serde::Serialize;
use serde_json::{Value, json};

use super::vendors::Media;
use super::{Chat, assistant};
use crate::model::{Call, Message, Part};
use crate::provider::format::history::update_native;
use crate::provider::format::{Body, PDF, Plan, Said};
use crate::provider::openai::{data_url, mend_history};
use crate::provider::{ErrorKind, ProviderError};

pub fn write(mut plan: Plan<'_>, server: &Chat, body: &mut Body) -> Result<(), ProviderError> {
    // Some servers refuse a turn with nothing in it.
    plan.messages.retain(
        |message| !matches!(&**message, Message::Assistant(turn) if turn.text.is_empty() && turn.calls.is_empty()),
    );
    mend_history(&mut plan.messages, rewrite_calls);
    replace_ids(&mut plan.messages, server.takes_id);
    let cache = plan.cache && server.takes("cache_control");
    if let Some(system) = plan.system {
        body.push(Said { role: "system", content: Content::Text(system.into()).marked(cache) });
    }
    // Many chat templates insist that roles alternate, so adjacent user messages become one.
    let mut runs = plan.messages.chunk_by(|a, b| a.role() == "user" && b.role() == "user").peekable();
    while let Some(run) = runs.next() {
        let next = runs.peek().and_then(|run| run.first()).map(|message| &**message);
        let cache = cache && next.is_none();
        match run.first().map(|message| &**message) {
            Some(Message::Assistant(turn)) => assistant::write(turn, server, body),
            Some(Message::ToolResults(results)) => {
                for (index, result) in results.iter().enumerate() {
                    let content = Content::Text(Cow::from(&result.content)).marked(cache && index + 1 == results.len());
                    body.push(ToolMessage { role: "tool", tool_call_id: &result.id, content });
                }
                if let (Some(words), Some(Message::User(_))) = (server.after_results, next) {
                    body.push(Said { role: "assistant", content: words });
                }
            }
            _ => {
                let parts =
                    run.iter().flat_map(|message| if let Message::User(parts) = &**message { &parts[..] } else { &[] });
                body.push(Said { role: "user", content: Content::of(parts, server)?.marked(cache) });
            }
        }
    }
    Ok(())
}

#[derive(Serialize)]
struct ToolMessage<'a> {
    role: &'static str,
    tool_call_id: &'a str,
    content: Content<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(Cow<'a, str>),
    Parts(Vec<Value>),
}

impl<'a> Content<'a> {
    /// Not every server takes a list of parts, so text alone is joined.
    fn of(parts: impl Iterator<Item = &'a Part> + Clone, server: &Chat) -> Result<Self, ProviderError> {
        if parts.clone().any(|part| part.as_text().is_none()) {
            return parts.map(|each| part(each, server)).collect::<Result<_, _>>().map(Self::Parts);
        }
        let texts = parts.filter_map(Part::as_text).map(Cow::Borrowed);
        Ok(Self::Text(texts.reduce(|all, next| (all.into_owned() + "\n\n" + &*next).into()).unwrap_or_default()))
    }

    /// With `cache`, marks its end as the end of what is to be cached. Only text takes the mark.
    fn marked(self, cache: bool) -> Self {
        let mut parts = match self {
            Self::Text(text) if cache && !text.is_empty() => vec![json!({ "type": "text", "text": text })],
            Self::Parts(parts) if cache => parts,
            unmarked => return unmarked,
        };
        if let Some(part) = parts.iter_mut().rfind(|part| part["type"] == "text") {
            part["cache_control"] = json!({ "type": "ephemeral" });
        }
        Self::Parts(parts)
    }
}

fn part(part: &Part, server: &Chat) -> Result<Value, ProviderError> {
    let (is_pdf, form, url) = match part {
        Part::Text(text) => return Ok(json!({ "type": "text", "text": text })),
        Part::Image { media_type, data } => (false, Media::Bytes, data_url(media_type, data)),
        Part::ImageUrl(url) => (false, Media::Url, url.to_string()),
        Part::Pdf(data) => (true, Media::Bytes, data_url(PDF, data)),
        Part::PdfUrl(url) => (true, Media::Url, url.to_string()),
    };
    let (kind, taken) = if is_pdf { ("PDF", server.pdfs) } else { ("image", server.images) };
    if form > taken {
        let advice = if taken == Media::None { "; send its text" } else { " by URL; send its bytes" };
        let message = format!("{} takes no {kind} on Chat Completions{advice}", server.service.name);
        return Err(ProviderError::new(ErrorKind::Config, message));
    }
    Ok(match (is_pdf, server.document_url) {
        (false, _) => json!({ "type": "image_url", "image_url": { "url": url } }),
        (true, false) => json!({ "type": "file", "file": { "filename": "document.pdf", "file_data": url } }),
        (true, true) => json!({ "type": "document_url", "document_url": url }),
    })
}

/// Gives a call whose id the server would refuse, and its result, one of nine letters and digits.
fn replace_ids(messages: &mut [Cow<'_, Message>], takes: fn(&str) -> bool) {
    let mut ids = BTreeMap::new();
    let mut replace = |id: &mut String| {
        if !takes(id) {
            let number = ids.len();
            id.clone_from(ids.entry(id.clone()).or_insert_with(|| format!("id{number:07}")));
        }
    };
    for message in messages {
        let is_refused = match &**message {
            Message::User(_) => false,
            Message::Assistant(turn) => turn.calls.iter().any(|call| !takes(&call.id)),
            Message::ToolResults(results) => results.iter().any(|result| !takes(&result.id)),
        };
        match is_refused.then(|| message.to_mut()) {
            Some(Message::Assistant(turn)) => {
                turn.calls.iter_mut().for_each(|call| replace(&mut call.id));
                update_native(turn, rewrite_calls);
            }
            Some(Message::ToolResults(results)) => results.iter_mut().for_each(|result| replace(&mut result.id)),
            _ => {}
        }
    }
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
