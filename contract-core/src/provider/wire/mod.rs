//! The bodies of requests and responses.

mod anthropic;
mod chat;
mod gemini;
mod history;
mod plan;
mod responses;
#[cfg(feature = "sse")]
mod stream;

use std::str::FromStr;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Dialect, ErrorKind, ProviderError};
use crate::exchange::{Asked, Native, Options, Reply, Request, Turn, Wanted};
use crate::report::text::quoted;
use crate::report::{Stop, StopClass};
use plan::Plan;
#[cfg(feature = "http")]
pub(crate) use stream::RESPONSE_BYTES;
#[cfg(feature = "sse")]
pub use stream::StreamReader;

/// An API to speak.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Provider {
    /// Anthropic Messages.
    Anthropic,
    /// OpenAI Responses.
    OpenAi,
    /// OpenAI Chat Completions.
    OpenAiChat,
    /// Chat Completions as llama.cpp, Ollama, vLLM and gateways speak it.
    OpenAiCompatible,
    /// Gemini `generateContent`.
    Gemini,
}

/// Parses `anthropic`, `openai` (or `openai-responses`), `openai-chat`, `openai-compatible` and `gemini`.
impl FromStr for Provider {
    type Err = ProviderError;

    fn from_str(name: &str) -> Result<Self, ProviderError> {
        Ok(match name {
            "anthropic" => Self::Anthropic,
            "openai" | "openai-responses" => Self::OpenAi,
            "openai-chat" => Self::OpenAiChat,
            "openai-compatible" => Self::OpenAiCompatible,
            "gemini" => Self::Gemini,
            _ => {
                let known = "anthropic, openai, openai-chat, openai-compatible or gemini";
                return Err(ProviderError::new(
                    ErrorKind::Config,
                    format!("{} is not a provider; use {known}", quoted(name)),
                ));
            }
        })
    }
}

/// How a contract is asked for. An enum of tools is always asked for as tools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// As the reply's text, with the provider's structured output.
    #[default]
    Native,
    /// As the arguments of a tool call.
    Tool,
    /// By the prompt alone, for a server or a contract that allows neither.
    Prompt,
}

/// Writes one provider's requests and reads its responses, with no I/O.
#[derive(Clone, Debug)]
#[must_use]
pub struct Wire {
    pub(crate) provider: Provider,
    pub(crate) model: String,
    mode: Mode,
    dialect: Dialect,
    options: Options,
}

impl Wire {
    /// For the named model, in [`Mode::Native`].
    pub fn new(provider: Provider, model: impl Into<String>) -> Self {
        let dialect = match provider {
            Provider::Anthropic => Dialect::Anthropic,
            Provider::OpenAi | Provider::OpenAiChat => Dialect::OpenAi,
            Provider::OpenAiCompatible => Dialect::LlamaCpp,
            Provider::Gemini => Dialect::Gemini,
        };
        Self { provider, model: model.into(), mode: Mode::default(), dialect, options: Options::default() }
    }

    /// How contracts are asked for.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Another dialect than the provider's own, for a gateway that passes the schema on.
    pub fn dialect(self, dialect: Dialect) -> Self {
        Self { dialect, ..self }
    }

    /// A field for the body of every request, as with [`Ask::option`](crate::exchange::Ask::option),
    /// whose fields are merged over these.
    pub fn option(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.options.set(key.into(), value.into());
        self
    }

    /// The path to POST to, after the base URL.
    pub fn path(&self) -> String {
        self.path_for(false)
    }

    fn path_for(&self, stream: bool) -> String {
        match self.provider {
            Provider::Anthropic => "/v1/messages".to_owned(),
            Provider::OpenAi => "/responses".to_owned(),
            Provider::OpenAiChat | Provider::OpenAiCompatible => "/chat/completions".to_owned(),
            Provider::Gemini => gemini::path(&self.model, stream),
        }
    }

    /// The headers that every request needs, apart from the key.
    pub fn headers(&self) -> &'static [(&'static str, &'static str)] {
        const JSON: (&str, &str) = ("content-type", "application/json");
        if self.provider == Provider::Anthropic { &[JSON, ("anthropic-version", "2026-10-21")] } else { &[JSON] }
    }

    /// The request's body. It fails if the provider cannot take the contract.
    pub fn encode(&self, request: &Request) -> Result<String, ProviderError> {
        self.encode_for(request, false)
    }

    /// Fails where [`encode`](Self::encode) would, without writing the body.
    #[cfg(feature = "http")]
    pub(crate) fn admit(&self, request: &Request) -> Result<(), super::SchemaError> {
        Plan::new(self, request, false).map(drop)
    }

    fn encode_for(&self, request: &Request, stream: bool) -> Result<String, ProviderError> {
        let plan = Plan::new(self, request, stream)?;
        let body = match self.provider {
            Provider::Anthropic => anthropic::body(&plan),
            Provider::OpenAi => responses::body(&plan),
            Provider::OpenAiChat => chat::body(&plan, true),
            Provider::OpenAiCompatible => chat::body(&plan, false),
            Provider::Gemini => gemini::body(&plan),
        };
        body.finish([&self.options, &request.options]).map_err(|error| ProviderError::new(ErrorKind::Config, error))
    }

    /// The reply in the response to `request`, or the provider's error.
    pub fn decode(&self, request: &Request, status: u16, body: &[u8]) -> Result<Reply, ProviderError> {
        let reply = self.read(status, body).map_err(|error| error.without_echo_of(request, ""))?;
        Ok(Reply { asked: self.asked(request), ..reply })
    }

    fn read(&self, status: u16, body: &[u8]) -> Result<Reply, ProviderError> {
        if !(200..300).contains(&status) {
            return Err(ProviderError::from_body(status, body));
        }
        let text = str::from_utf8(body).map_err(ProviderError::unreadable)?;
        match self.provider {
            Provider::Anthropic => anthropic::read(text),
            Provider::OpenAi => responses::read(text),
            Provider::OpenAiChat | Provider::OpenAiCompatible => chat::read(text),
            Provider::Gemini => gemini::read(text),
        }
    }

    fn asked(&self, request: &Request) -> Asked {
        let as_call = self.mode == Mode::Tool || !matches!(request.wanted(), Wanted::Value(_));
        Asked { as_call, wrapped: Some(as_call || self.mode == Mode::Native) }
    }
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, ProviderError> {
    serde_json::from_str(text).map_err(|error| ProviderError::not_parsed(&error))
}

/// Every field of a response may be absent, so any JSON object would read as one with nothing in it.
fn required<T>(field: Option<T>, key: &str) -> Result<T, ProviderError> {
    field.ok_or_else(|| ProviderError::unreadable(format_args!("it has no `{key}`")))
}

/// Arguments should be JSON inside a string, but some servers send the JSON itself.
fn arguments(raw: Option<&RawValue>) -> Result<String, ProviderError> {
    let json = raw.map_or("", RawValue::get);
    if json.starts_with('"') { parse(json) } else { Ok(json.to_owned()) }
}

/// Gateways and streams send errors with the status 200.
fn unless_error(error: Option<IgnoredAny>, text: &str) -> Result<(), ProviderError> {
    error.map_or(Ok(()), |_| Err(ProviderError::from_body(200, text.as_bytes())))
}

/// `turns` is a JSON array of what to send back for this reply.
fn native(format: &'static str, turns: String) -> Option<Native> {
    Some(Native { format: format.into(), json: turns })
}

/// Which of two answers was meant cannot be known.
fn several_answers() -> Stop {
    Stop::new(StopClass::Unknown, "several_answers")
}

/// Keeps any `others` as evidence, a line apart.
fn with_other_answers(mut reply: Reply, others: impl IntoIterator<Item = Turn>) -> Reply {
    for other in others {
        reply.stop = several_answers();
        reply.turn.text.extend(["\n", &other.text]);
        reply.turn.calls.extend(other.calls);
    }
    reply
}
