//! Server-sent events. Each format passes the answer on as it comes, and puts the whole response
//! together for the reader of unstreamed ones, so that a stream means what a response means.

mod anthropic;
mod chat;
mod gemini;
mod responses;

use std::num::NonZeroUsize;

use serde::de::IgnoredAny;
use sse_core::{MessageEvent, SseDecoder, SseEvent};

use super::{Provider, Wire};
use crate::exchange::{Asked, Call, Reply, Request, Usage};
use crate::provider::excerpt::{self, ERROR_BYTES};
use crate::provider::{ErrorKind, ProviderError};
use crate::report::Stop;
use crate::stream::Delta;

/// The most that a reader holds, unless a client says otherwise.
pub(crate) const RESPONSE_BYTES: usize = 64 << 20;

/// A stream is given up after this many times its limit in bytes that add nothing. OpenAI's last
/// events repeat the whole reply four times.
const IDLE: usize = 8;

/// How the names of the events that make up a reply begin. One with no name is called `message`.
const OWN_EVENTS: [&str; 7] = [
    "message",
    "content_block_",
    "response.output_",
    "response.function_call_",
    "response.completed",
    "response.incomplete",
    "response.failed",
];

impl Wire {
    /// [`path`](Self::path) for a streamed request.
    pub fn stream_path(&self) -> String {
        self.path_for(true)
    }

    /// [`encode`](Self::encode) for a streamed request.
    pub fn encode_stream(&self, request: &Request) -> Result<String, ProviderError> {
        self.encode_for(request, true)
    }

    /// A reader for the body of a successful response to a streamed `request`. For any other
    /// status, use [`decode`](Self::decode). It fails once the events have carried 64 MiB.
    pub fn stream_reader(&self, request: &Request) -> StreamReader {
        self.stream_reader_within(request, RESPONSE_BYTES)
    }

    pub(crate) fn stream_reader_within(&self, request: &Request, limit: usize) -> StreamReader {
        let events: Box<dyn Events> = match self.provider {
            Provider::Anthropic => Box::<anthropic::Message>::default(),
            Provider::OpenAi => Box::<responses::Response>::default(),
            Provider::OpenAiChat | Provider::OpenAiCompatible => Box::<chat::Completion>::default(),
            Provider::Gemini => Box::<super::gemini::Gathered>::default(),
        };
        // One event can hold a whole response.
        let decoder = SseDecoder::with_limit(NonZeroUsize::new(limit).unwrap_or(NonZeroUsize::MIN));
        let out = Out { asked: self.asked(request), ..Out::default() };
        StreamReader { request: request.clone(), decoder, events: Some(events), out, stray: Vec::new(), limit, idle: 0 }
    }
}

/// Turns the bytes of a provider's event stream, in any split, into [`Delta`]s. The last item that
/// it gives is `Delta::Done` or an error.
pub struct StreamReader {
    request: Request,
    decoder: SseDecoder,
    /// `None` once the last item has been given.
    events: Option<Box<dyn Events>>,
    out: Out,
    /// The start of what has come since the last event. Gemini and gateways send errors as bare JSON.
    stray: Vec<u8>,
    limit: usize,
    /// Bytes since the response last grew.
    idle: usize,
}

impl StreamReader {
    /// Takes the next bytes of the body.
    pub fn push(&mut self, mut bytes: &[u8]) -> Vec<Result<Delta, ProviderError>> {
        let (mut since_event, held, pushed) = (bytes, self.out.held, bytes.len());
        while let Some(events) = &mut self.events
            && let Some(event) = self.decoder.next(&mut bytes)
        {
            since_event = bytes;
            self.stray.clear();
            let read = match event {
                Ok(SseEvent::Message(event)) => read(&mut **events, &event, &mut self.out),
                Ok(_) => Ok(Flow::More),
                Err(_) => Err(ProviderError::too_large()),
            };
            match read {
                Ok(_) if self.out.held > self.limit => return self.end(Err(ProviderError::too_large())),
                Ok(Flow::More) => {}
                Ok(Flow::End) => return self.finish(),
                Err(error) => return self.end(Err(error)),
            }
        }
        self.idle = if self.out.held > held { 0 } else { self.idle.saturating_add(pushed) };
        if self.events.is_some() && self.idle / IDLE > self.limit {
            return self.end(Err(ProviderError::too_large()));
        }
        self.stray.extend(since_event.iter().take(ERROR_BYTES - self.stray.len()));
        self.out.deltas.drain(..).map(Ok).collect()
    }

    /// Says that the body has ended.
    pub fn finish(&mut self) -> Vec<Result<Delta, ProviderError>> {
        let Some(events) = self.events.take() else { return Vec::new() };
        let last = events.finish().and_then(|reply| match reply {
            // Even complete JSON may have had more to come.
            reply if reply.stop == Stop::default() => Err(cut_off()),
            reply => Ok(Delta::Done(Reply { asked: self.out.asked, ..reply })),
        });
        let stray_error = !excerpt::json(&self.stray)["error"].is_null();
        self.end(if stray_error { Err(ProviderError::from_body(200, &self.stray)) } else { last })
    }

    /// Says that the connection has failed. A reply whose stop reason has come is whole all the same.
    #[cfg(feature = "http")]
    pub(crate) fn interrupt(&mut self, error: ProviderError) -> Vec<Result<Delta, ProviderError>> {
        if self.out.stop == Stop::default() { self.end(Err(error)) } else { self.finish() }
    }

    fn end(&mut self, last: Result<Delta, ProviderError>) -> Vec<Result<Delta, ProviderError>> {
        self.events = None;
        let last = last.map_err(|error| error.without_echo_of(&self.request, &self.out.said));
        self.out.deltas.drain(..).map(Ok).chain([last]).collect()
    }
}

fn read(events: &mut dyn Events, event: &MessageEvent, out: &mut Out) -> Result<Flow, ProviderError> {
    match event.data.trim() {
        "" => Ok(Flow::More),
        "[DONE]" => Ok(Flow::End),
        data if event.event == "error" => Err(ProviderError::from_body(200, data.as_bytes())),
        data => {
            let passed_on = out.deltas.len();
            match events.read(data, out) {
                Err(error) if error.kind() == ErrorKind::Unreadable && is_aside(event, out) => Ok(Flow::More),
                Ok(flow) if out.deltas.len() > passed_on && out.carrier != event.event => {
                    out.carrier = event.event.to_string();
                    Ok(flow)
                }
                read => read,
            }
        }
    }
}

/// Providers add events, and proxies send their own to keep the connection alive. But to pass over
/// one that may hold a piece of the reply would splice the rest into another value.
fn is_aside(event: &MessageEvent, out: &Out) -> bool {
    let is_own = out.carrier == event.event || OWN_EVENTS.iter().any(|start| event.event.starts_with(start));
    let is_broken =
        event.data.trim_start().starts_with('{') && serde_json::from_str::<IgnoredAny>(&event.data).is_err();
    !is_own && !is_broken
}

fn cut_off() -> ProviderError {
    ProviderError::new(ErrorKind::Connection, "the stream ended with no stop reason")
}

/// One format's events.
trait Events: Send + Sync {
    fn read(&mut self, data: &str, out: &mut Out) -> Result<Flow, ProviderError>;
    fn finish(self: Box<Self>) -> Result<Reply, ProviderError>;
}

enum Flow {
    More,
    End,
}

/// Passes on the text or the arguments, whichever was asked for.
#[derive(Default)]
struct Out {
    asked: Asked,
    deltas: Vec<Delta>,
    usage: Usage,
    stop: Stop,
    begun: bool,
    /// The name of the last event that added to the reply.
    carrier: String,
    /// All that has been passed on, which an error must not repeat.
    said: String,
    /// Bytes that the events have added to the response, passed on or not.
    held: usize,
}

impl Out {
    fn begin(&mut self, call: Option<Call>) {
        self.begun = true;
        self.deltas.push(Delta::Begin(Reply {
            asked: self.asked,
            usage: self.usage,
            ..Reply::calling(call, Stop::ABORTED)
        }));
    }

    /// Any text so far was not the answer.
    fn new_text(&mut self) {
        self.begun &= self.asked.as_call;
    }

    fn text(&mut self, text: &str) {
        if !self.asked.as_call && !text.is_empty() {
            if !self.begun {
                self.begin(None);
            }
            self.say(text);
        }
    }

    fn new_call(&mut self, id: &str, name: &str) {
        if self.asked.as_call {
            self.begin(Some(Call::new(id, name, "")));
        }
    }

    fn arguments(&mut self, text: &str) {
        if self.asked.as_call && self.begun && !text.is_empty() {
            self.say(text);
        }
    }

    fn say(&mut self, text: &str) {
        self.said.push_str(text);
        self.deltas.push(Delta::Text(text.to_owned()));
    }

    /// To be called before passing on the text of the same event, which the reason may explain.
    fn stop(&mut self, stop: &Stop) {
        if self.stop != *stop && !stop.as_str().is_empty() {
            self.stop = stop.clone();
            self.deltas.push(Delta::Stop(stop.clone()));
        }
    }

    /// So that an aborted attempt still counts the tokens that were reported.
    fn usage(&mut self, usage: Usage) {
        if usage != Usage::UNREPORTED && std::mem::replace(&mut self.usage, usage) != usage {
            self.deltas.push(Delta::Usage(usage));
        }
    }
}

/// Adds `more` to the text under `key`, and gives its length.
fn append(object: &mut serde_json::Map<String, serde_json::Value>, key: &str, more: &str) -> usize {
    match object.get_mut(key) {
        Some(serde_json::Value::String(text)) => text.push_str(more),
        _ => drop(object.insert(key.to_owned(), more.into())),
    }
    more.len()
}
