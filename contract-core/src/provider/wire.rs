//! A format with a user's settings, and the guards that every format gets.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::format::{AnswerForm, Format, Plan};
use super::stops::StopWords;
use super::{Dialect, ErrorKind, Mode, Provider, ProviderError, SchemaError};
use crate::model::{Options, Reply, Request};
use crate::report::StopClass;

/// Writes one provider's requests and reads its responses, with no I/O.
#[derive(Clone)]
#[must_use]
pub struct Wire {
    pub(crate) format: Arc<dyn Format>,
    pub(crate) model: String,
    mode: Mode,
    dialect: Dialect,
    cache: bool,
    options: Options,
    pub(super) stop_words: StopWords,
}

impl Wire {
    /// For the named model, in the provider's default [`Mode`].
    pub fn new(provider: Provider, model: impl Into<String>) -> Self {
        Self::from_parts(provider.format(), model.into())
    }

    /// As [`new`](Self::new), for a format of your own.
    pub fn with_format(format: impl Format, model: impl Into<String>) -> Self {
        Self::from_parts(Arc::new(format), model.into())
    }

    fn from_parts(format: Arc<dyn Format>, model: String) -> Self {
        Self {
            dialect: format.dialect(),
            mode: format.mode(),
            format,
            model,
            stop_words: StopWords::default(),
            cache: false,
            options: Options::default(),
        }
    }

    /// How contracts are asked for.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Another dialect than the provider's own, for a gateway that passes the schema on.
    pub fn dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// Marks the prompt for the provider's cache, where it must be marked. Writing to a cache can cost more than
    /// plain input, so this pays when requests share their start.
    pub fn cache_prompt(self) -> Self {
        Self { cache: true, ..self }
    }

    /// Gives a meaning to a stop word of the server's own, which would otherwise fail closed. The empty word
    /// is for a server that gives none: a reply that it cuts off is then caught only if its JSON is unfinished.
    pub fn stop_word(mut self, word: impl Into<String>, class: StopClass) -> Self {
        self.stop_words.0.insert(word.into(), class);
        self
    }

    /// A field for the body of every request, as with [`Ask::option`](crate::exchange::Ask::option),
    /// whose fields are merged over these.
    pub fn option(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.options.set(key.into(), value.into());
        self
    }

    /// The path to POST to, after the base URL.
    pub fn path(&self) -> String {
        self.format.path(&self.model, false)
    }

    /// The headers that every request needs, apart from the key.
    pub fn headers(&self) -> &'static [(&'static str, &'static str)] {
        self.format.headers()
    }

    /// The request's body. It fails if the provider cannot take the contract.
    pub fn encode(&self, request: &Request) -> Result<String, ProviderError> {
        self.encode_for(request, false)
    }

    pub(super) fn encode_for(&self, request: &Request, stream: bool) -> Result<String, ProviderError> {
        let body = self.format.body(Plan { stream, cache: self.cache, ..self.plan(request)? });
        let body = body.map_err(|error| error.without_echo_of(request, ""))?;
        body.finish([&self.options, &request.options]).map_err(|error| ProviderError::new(ErrorKind::Config, error))
    }

    pub(crate) fn plan<'r>(&'r self, request: &'r Request) -> Result<Plan<'r>, SchemaError> {
        Plan::new(request, &self.model, self.answer_form(request), self.dialect)
    }

    /// The names of the tools of `request` that go without `strict`, since the provider could not take them with it.
    pub fn non_strict_tools(&self, request: &Request) -> Result<Vec<String>, SchemaError> {
        let tools = self.plan(request)?.tools;
        Ok(tools.iter().filter(|tool| !tool.is_strict()).map(|tool| tool.name().to_owned()).collect())
    }

    /// The reply in the response to `request`, or the provider's error.
    pub fn decode(&self, request: &Request, status: u16, body: &[u8]) -> Result<Reply, ProviderError> {
        let reply = self.read(status, body).map_err(|error| error.without_echo_of(request, ""))?;
        Ok(self.answer_form(request).mark(reply))
    }

    /// All of [`decode`](Self::decode) that needs no request.
    pub(crate) fn read(&self, status: u16, body: &[u8]) -> Result<Reply, ProviderError> {
        let reply = match status {
            200..300 => {
                str::from_utf8(body).map_err(ProviderError::unreadable).and_then(|body| self.format.reply(body))
            }
            _ => Err(self.error(status, body)),
        };
        match reply {
            Ok(reply) => Ok(Reply { stop: self.stop_words.read(reply.stop), ..reply }),
            Err(error) => error.into_failed_generation(),
        }
    }

    /// Every setting that can change a reply. Recordings are keyed by it, so its form must not change.
    #[cfg(feature = "recording")]
    pub(crate) fn settings(&self) -> Value {
        let Self { format, model, mode, dialect, cache, options, stop_words } = self;
        let service = format.service();
        let provider = (format.name(), service.name, service.base_url, service.self_hosted, format.shows_schema());
        serde_json::json!([provider, model, format!("{mode:?} {dialect:?}"), cache, options.0, stop_words.0])
    }

    /// The error in a response whose status is not 2xx. It may still repeat the request.
    pub(crate) fn error(&self, status: u16, body: &[u8]) -> ProviderError {
        let mut error = self.format.error(status, body);
        error.0.status = Some(status);
        error
    }

    pub(crate) fn answer_form(&self, request: &Request) -> AnswerForm {
        AnswerForm::of(request, self.mode, self.dialect, self.format.shows_schema())
    }
}

/// Shows only the format's name, as a format of the user's may hold a credential.
impl fmt::Debug for Wire {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wire")
            .field("format", &self.format.name())
            .field("model", &self.model)
            .field("mode", &self.mode)
            .field("dialect", &self.dialect)
            .field("options", &self.options)
            .finish()
    }
}
