//! Reading a streamed response: a format's decoder, inside the guards that every format gets.

use std::sync::Arc;

use serde::de::IgnoredAny;

use super::format::{Flow, Format, Sink, StreamDecoder};
use super::{ProviderError, Wire};
use crate::model::{Delta, Reply, Request};
use crate::report::Stop;

/// The most that a reader holds, unless a client says otherwise.
pub(crate) const RESPONSE_BYTES: usize = 64 << 20;

/// A stream is given up after this many times its limit in bytes that add nothing. OpenAI's last
/// events repeat the whole reply four times.
const IDLE_FACTOR: usize = 8;

impl Wire {
    /// [`path`](Self::path) for a streamed request.
    pub fn stream_path(&self) -> String {
        self.format.path(&self.model, true)
    }

    /// [`encode`](Self::encode) for a streamed request.
    pub fn encode_stream(&self, request: &Request) -> Result<String, ProviderError> {
        self.encode_for(request, true)
    }

    /// A reader for the body of a successful response to a streamed `request`. For any other
    /// status, use [`decode`](Self::decode). It fails once the stream has carried 64 MiB.
    pub fn stream_reader(&self, request: &Request) -> StreamReader {
        self.stream_reader_within(request, RESPONSE_BYTES)
    }

    pub(crate) fn stream_reader_within(&self, request: &Request, limit: usize) -> StreamReader {
        let (format, decoder) = (Arc::clone(&self.format), self.format.stream_decoder());
        let plain = decoder.is_some().then(Vec::new);
        let decoder = decoder.unwrap_or_else(|| Box::new(Unstreamed { format: Arc::clone(&format), body: Vec::new() }));
        let mut sink = Sink::new(self.answer_form(request), limit);
        sink.tools = request.wanted.definitions().iter().map(|tool| tool.name().to_owned()).collect();
        sink.stop_words = self.stop_words.clone();
        StreamReader { request: request.clone(), format, decoder: Some(decoder), plain, sink, idle: 0 }
    }
}

/// Turns the bytes of a provider's stream, in any split, into [`Delta`]s. The last item that
/// it gives is `Delta::Done` or an error.
pub struct StreamReader {
    request: Request,
    format: Arc<dyn Format>,
    /// `None` once the last item has been given.
    decoder: Option<Box<dyn StreamDecoder>>,
    /// The body, as long as it may be one JSON object: some servers ignore that a stream was asked for.
    plain: Option<Vec<u8>>,
    sink: Sink,
    /// Bytes since the response last grew.
    idle: usize,
}

impl StreamReader {
    /// Takes the next bytes of the body.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Result<Delta, ProviderError>> {
        let Some(decoder) = &mut self.decoder else { return Vec::new() };
        let before = self.sink.size;
        // Every byte counts, unless the decoder takes back those that it does not keep.
        self.sink.size += bytes.len();
        let flow = decoder.push(bytes, &mut self.sink).and_then(|flow| self.sink.check_size().map(|()| flow));
        self.idle = if self.sink.size > before { 0 } else { self.idle.saturating_add(bytes.len()) };
        self.keep_if_plain(bytes);
        let is_too_large = self.idle / IDLE_FACTOR > self.sink.limit
            || self.plain.as_ref().is_some_and(|plain| plain.len() > self.sink.limit);
        match flow {
            Ok(Flow::More) if is_too_large => self.end(Err(ProviderError::too_large())),
            Ok(Flow::More) => self.sink.deltas.drain(..).map(Ok).collect(),
            Ok(Flow::End) => self.conclude(true),
            Err(error) => self.end(Err(error)),
        }
    }

    fn keep_if_plain(&mut self, bytes: &[u8]) {
        let Some(plain) = &mut self.plain else { return };
        let bytes = if plain.is_empty() { bytes.trim_ascii_start() } else { bytes };
        if self.sink.deltas.is_empty() && plain.first().or(bytes.first()).is_none_or(|&first| first == b'{') {
            plain.extend_from_slice(bytes);
        } else {
            self.plain = None;
        }
    }

    /// Whether the last bytes added to the reply.
    #[cfg(feature = "http")]
    pub(crate) fn has_grown(&self) -> bool {
        self.idle == 0
    }

    /// Says that the body has ended.
    pub fn finish(&mut self) -> Vec<Result<Delta, ProviderError>> {
        self.conclude(false)
    }

    /// `is_whole` tells that the stream itself marked its end.
    fn conclude(&mut self, mut is_whole: bool) -> Vec<Result<Delta, ProviderError>> {
        let Some(decoder) = self.decoder.take() else { return Vec::new() };
        let plain = self.plain.take().and_then(|plain| String::from_utf8(plain).ok());
        let plain = plain.filter(|plain| serde_json::from_str::<IgnoredAny>(plain).is_ok());
        let reply = match (decoder.finish(), plain) {
            (Ok(reply), _) if reply.stop != Stop::default() => Ok(reply),
            (_, Some(plain)) => {
                is_whole = true;
                self.format.reply(&plain)
            }
            (streamed, _) => streamed,
        };
        let last = reply.and_then(|mut reply| {
            if is_whole || reply.stop != Stop::default() {
                reply.stop = self.sink.stop_words.read(reply.stop);
            }
            // Even complete JSON may have had more to come.
            if reply.stop == Stop::default() {
                return Err(ProviderError::cut_off());
            }
            if self.sink.overrules(&reply.stop) {
                reply.stop = self.sink.stop.clone();
            }
            Ok(Delta::Done(self.sink.form.mark(reply)))
        });
        self.end(last)
    }

    /// Says that the connection has failed. A reply whose stop reason has come is whole all the same.
    #[cfg(feature = "http")]
    pub(crate) fn interrupt(&mut self, error: ProviderError) -> Vec<Result<Delta, ProviderError>> {
        if self.sink.stop == Stop::default() { self.end(Err(error)) } else { self.finish() }
    }

    fn end(&mut self, last: Result<Delta, ProviderError>) -> Vec<Result<Delta, ProviderError>> {
        let decoder = self.decoder.take();
        let last = last.or_else(|error| {
            let mut failed = error.into_failed_generation()?;
            // The error need not repeat what has been streamed.
            if failed.text().is_empty()
                && let Some(Ok(streamed)) = decoder.map(StreamDecoder::finish)
            {
                failed.turn = streamed.turn;
            }
            Ok::<_, ProviderError>(Delta::Done(self.sink.form.mark(failed)))
        });
        let last = last.map_err(|error| error.without_echo_of(&self.request, &self.sink.passed_on));
        self.sink.deltas.drain(..).map(Ok).chain([last]).collect()
    }
}

/// The decoder for a format that has none.
struct Unstreamed {
    format: Arc<dyn Format>,
    body: Vec<u8>,
}

impl StreamDecoder for Unstreamed {
    fn push(&mut self, bytes: &[u8], _: &mut Sink) -> Result<Flow, ProviderError> {
        self.body.extend_from_slice(bytes);
        Ok(Flow::More)
    }

    fn finish(self: Box<Self>) -> Result<Reply, ProviderError> {
        self.format.reply(str::from_utf8(&self.body).map_err(ProviderError::unreadable)?)
    }
}
