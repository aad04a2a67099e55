//! Server-sent events, for the formats that stream in them. [`Sse`] does the framing, and a format's
//! [`Events`] reads each event's data.

use std::num::NonZeroUsize;

use serde::de::IgnoredAny;
use sse_core::{MessageEvent, SseDecoder, SseEvent};

use super::{Flow, Sink, StreamDecoder};
use crate::model::Reply;
use crate::provider::excerpt::{self, ERROR_BYTES};
use crate::provider::{ErrorKind, ProviderError};

/// One format's events. It passes the answer on as it comes, and puts the whole response together for
/// the reader of unstreamed ones, so that both give the same reply.
pub trait Events: Default + Send + Sync + 'static {
    /// Prefixes of the names of the events that make up a reply, besides `message`, SSE's default name.
    const NAMES: &[&str] = &[];

    /// Reads one event, and adds the bytes that it keeps to `sink.size`.
    fn read(&mut self, data: &str, sink: &mut Sink) -> Result<Flow, ProviderError>;

    fn finish(self) -> Result<Reply, ProviderError>;
}

#[derive(Default)]
pub struct Sse<E> {
    events: E,
    /// Made at the first push, when the limit is known.
    framing: Option<SseDecoder>,
    /// The name of the last event that added to the reply.
    reply_event: String,
    /// The start of what has come since the last event. Gemini and gateways send errors as bare JSON.
    trailing: Vec<u8>,
}

impl<E: Events> StreamDecoder for Sse<E> {
    fn push(&mut self, mut bytes: &[u8], sink: &mut Sink) -> Result<Flow, ProviderError> {
        // Envelopes can be a hundred times their text, so only what `events` keeps is counted.
        sink.size -= bytes.len();
        // One event can hold a whole response.
        let limit = NonZeroUsize::new(sink.limit).unwrap_or(NonZeroUsize::MIN);
        let mut since_event = bytes;
        while let Some(event) = self.framing.get_or_insert_with(|| SseDecoder::with_limit(limit)).next(&mut bytes) {
            since_event = bytes;
            self.trailing.clear();
            if let SseEvent::Message(event) = event.map_err(|_| ProviderError::too_large())? {
                let flow = self.read(&event, sink)?;
                sink.check_size()?;
                if flow == Flow::End {
                    return Ok(flow);
                }
            }
        }
        self.trailing.extend(since_event.iter().take(ERROR_BYTES - self.trailing.len()));
        Ok(Flow::More)
    }

    fn finish(self: Box<Self>) -> Result<Reply, ProviderError> {
        if !excerpt::json(&self.trailing)["error"].is_null() {
            return Err(ProviderError::from_body(200, &self.trailing));
        }
        self.events.finish()
    }
}

impl<E: Events> Sse<E> {
    fn read(&mut self, event: &MessageEvent, sink: &mut Sink) -> Result<Flow, ProviderError> {
        match event.data.trim() {
            "" => Ok(Flow::More),
            "[DONE]" => Ok(Flow::End),
            data if event.event == "error" => Err(ProviderError::from_body(200, data.as_bytes())),
            data => {
                let deltas = sink.deltas.len();
                match self.events.read(data, sink) {
                    Err(error) if error.kind() == ErrorKind::Unreadable && self.can_skip(event) => Ok(Flow::More),
                    Ok(flow) if sink.deltas.len() > deltas && self.reply_event != event.event => {
                        self.reply_event = event.event.to_string();
                        Ok(flow)
                    }
                    read => read,
                }
            }
        }
    }

    /// Providers add events, and proxies send their own to keep the connection alive. But skipping
    /// one that may hold a piece of the reply would splice the rest into another value.
    fn can_skip(&self, event: &MessageEvent) -> bool {
        let is_of_reply = self.reply_event == event.event
            || E::NAMES.iter().chain(&["message"]).any(|prefix| event.event.starts_with(prefix));
        let is_broken =
            event.data.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(&event.data).is_err();
        !is_of_reply && !is_broken
    }
}

/// Adds `more` to the text under `key`, and gives its length.
pub fn append(object: &mut serde_json::Map<String, serde_json::Value>, key: &str, more: &str) -> usize {
    match object.get_mut(key) {
        Some(serde_json::Value::String(text)) => text.push_str(more),
        _ => drop(object.insert(key.to_owned(), more.into())),
    }
    more.len()
}
