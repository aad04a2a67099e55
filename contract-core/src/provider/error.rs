//! Why a provider gave no reply, and whether asking again could help.

use std::fmt;
use std::time::Duration;

use serde_json::Value;

use super::echo::before_echo;
use super::list::ERROR_CODES;
use super::{SchemaError, excerpt};
use crate::exchange::Unfinished;
use crate::model::{Message, Reply, Request};
use crate::report::text::{head, one_line};

/// Why a call to a provider gave no reply.
#[derive(Clone)]
pub struct ProviderError(pub(crate) Box<Details>);

#[derive(Clone)]
pub(crate) struct Details {
    pub kind: ErrorKind,
    pub status: Option<u16>,
    pub message: String,
    pub retryable: bool,
    pub retry_after: Option<Duration>,
    pub unfinished: Option<Unfinished>,
    /// The model's reply, where the provider's own check turned it down.
    pub failed_generation: Option<String>,
}

/// The sort of a [`ProviderError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The client's settings are wrong. Nothing was sent.
    Config,
    /// The provider cannot take this contract in this mode. Nothing was sent.
    Schema,
    /// The key is missing, wrong or not allowed to do this.
    Auth,
    /// The account is out of credit or past its spending limit.
    Billing,
    /// The provider will not take the request as it is.
    BadRequest,
    /// The request is longer than the model's context.
    ContextLength,
    /// Too many requests.
    RateLimit,
    /// The provider failed or is overloaded.
    Server,
    /// No answer came in time.
    Timeout,
    /// The connection failed, or a stream ended with no stop reason.
    Connection,
    /// The response is not in the provider's format, or is over the size limit.
    Unreadable,
}

/// Characters of a message that are shown.
const SHOWN: usize = 600;

/// How servers say that a request is longer than the context. Few have a code for it.
const TOO_LONG: [&str; 10] = [
    "context_length_exceeded",
    "context length",
    "context size",
    "context window",
    "context limit",
    "prompt is too long",
    "input is too long",
    "maximum prompt length",
    "maximum model length",
    "exceeds the maximum number of tokens",
];

/// How they say, under a status that means something else, that the money has run out. The bare words "quota" and
/// "billing" are also in messages about rates.
const NO_CREDIT: [&str; 9] = [
    "credit balance",
    "insufficient balance",
    "insufficient credit",
    "available credits",
    "spend limit",
    "spending limit",
    "spending cap",
    "api usage limits",
    "billing hard limit",
];

/// And that the key is wrong.
const BAD_KEY: [&str; 5] =
    ["incorrect api key", "invalid api key", "api key not valid", "api key is invalid", "api key expired"];

/// What one provider's error types and codes mean.
pub(super) struct ErrorCodes {
    /// Waiting will not help, whatever the status says.
    pub billing: &'static [&'static str],
    /// The key is wrong, whatever the status says.
    pub auth: &'static [&'static str],
    /// For errors that come with the status 200: the status that each name stands for.
    pub statuses: &'static [(&'static str, u16)],
}

impl ProviderError {
    /// An error for a [`Format`](super::format::Format) to give. Its kind decides whether it is retried.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let retryable =
            matches!(kind, ErrorKind::RateLimit | ErrorKind::Server | ErrorKind::Timeout | ErrorKind::Connection);
        Self(Box::new(Details {
            kind,
            status: None,
            message: message.to_string(),
            retryable,
            retry_after: None,
            unfinished: None,
            failed_generation: None,
        }))
    }

    /// From a body that holds an error, in any provider's shape or in none. It keeps only the server's message.
    pub fn from_body(status: u16, body: &[u8]) -> Self {
        let (json, body) = (excerpt::json(body), excerpt::start_of(body));
        let error = error_in(&json);
        let details = || error["details"].as_array().into_iter().flatten();
        let labels = [&error["type"], &error["code"], &error["details"]["error_code"]];
        let has = |label: &str| {
            labels.into_iter().chain(details().map(|detail| &detail["reason"])).any(|found| found == label)
        };

        let message = reason(error).map(|own| match relayed_reason(error) {
            Some(relayed) => format!("{own}: {relayed}"),
            None => own,
        });
        let says = |phrases: &[&str]| message.as_ref().is_some_and(|message| has_any(message, phrases));

        let numeric = error["code"].as_u64().or_else(|| error["code"].as_str()?.parse().ok());
        let numeric = numeric.and_then(|code| u16::try_from(code).ok()).filter(|code| (400..600).contains(code));
        let named =
            ERROR_CODES.iter().flat_map(|codes| codes.statuses).find(|(name, _)| has(name)).map(|&(_, status)| status);
        let unnamed = if says(&["overloaded"]) { 503 } else { 400 };
        let implied = if (200..300).contains(&status) { numeric.or(named).unwrap_or(unnamed) } else { status };
        let kind = match implied {
            400 | 403 | 429 if says(&NO_CREDIT) => ErrorKind::Billing,
            400 if says(&BAD_KEY) => ErrorKind::Auth,
            _ if implied == 402 || ERROR_CODES.iter().flat_map(|codes| codes.billing).any(|label| has(label)) => {
                ErrorKind::Billing
            }
            _ if implied == 401
                || implied == 403
                || ERROR_CODES.iter().flat_map(|codes| codes.auth).any(|label| has(label)) =>
            {
                ErrorKind::Auth
            }
            408 => ErrorKind::Timeout,
            429 => ErrorKind::RateLimit,
            409 | 500.. => ErrorKind::Server,
            413 => ErrorKind::ContextLength,
            _ if has(TOO_LONG[0]) || says(&TOO_LONG) => ErrorKind::ContextLength,
            _ => ErrorKind::BadRequest,
        };
        let mut this = match message {
            Some(message) => Self::new(kind, message),
            None if (300..400).contains(&status) => {
                Self::new(kind, "a redirect, which is never followed; check the base URL")
            }
            // The rest of a JSON body can be a copy of the request.
            None if body.trim_ascii().starts_with(b"{") || !json.is_null() => {
                Self::new(kind, "the response gives no reason")
            }
            None => Self::new(kind, String::from_utf8_lossy(body).trim()),
        };
        this.0.status = Some(status);
        this.0.failed_generation = (error.get("failed_generation").filter(|reply| !reply.is_null()))
            .map(|reply| reply.as_str().map_or_else(|| reply.to_string(), str::to_owned));
        this.0.retry_after = details().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?));
        this
    }

    /// The kind of the provider's error in this chain. If there is none, its words may still tell of an overflow.
    #[cfg(any(feature = "documents", feature = "recording"))]
    pub(crate) fn kind_of(error: &(dyn std::error::Error + 'static)) -> Option<ErrorKind> {
        let chain = || std::iter::successors(Some(error), |error| error.source());
        let own = chain().find_map(|error| error.downcast_ref::<Self>()).map(Self::kind);
        own.or_else(|| chain().any(|error| has_any(&error.to_string(), &TOO_LONG)).then_some(ErrorKind::ContextLength))
    }

    pub(crate) fn unreadable(error: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unreadable, format_args!("the response is not in the provider's format: {error}"))
    }

    #[cfg(feature = "sse")]
    pub(crate) fn cut_off() -> Self {
        Self::new(ErrorKind::Connection, "the stream ended with no stop reason")
    }

    #[cfg(feature = "sse")]
    pub(crate) fn too_large() -> Self {
        Self::new(ErrorKind::Unreadable, "the response is over the client's size limit")
    }

    /// Keeps what came of the reply before the error, for the evidence.
    pub(crate) fn with_partial_reply(mut self, reply: Option<Reply>) -> Self {
        self.0.unfinished = reply.filter(Reply::is_evidence).map(Unfinished);
        self
    }

    /// Ends the message where it starts to repeat the request or the reply, as a server's validation
    /// does. `streamed` is the reply so far.
    pub(crate) fn without_echo_of(mut self, request: &Request, streamed: &str) -> Self {
        let calls = request.messages().iter().flat_map(|message| match message {
            Message::Assistant(turn) => turn.calls(),
            _ => &[],
        });
        let mut texts: Vec<_> = request.texts().chain([request.system().into(), streamed.into()]).collect();
        texts.extend(calls.map(|call| call.arguments.as_str().into()));
        texts.extend(self.0.unfinished.iter().map(|Unfinished(reply)| reply.raw()));
        let shown = head(&self.0.message, SHOWN * char::MAX.len_utf8());
        if let Some(start) = before_echo(shown, &texts).map(str::len) {
            self.0.message.replace_range(start.., "[prompt]");
        }
        self
    }

    /// The sort of error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The HTTP status, if a response came. An error inside a stream has 200.
    pub fn status(&self) -> Option<u16> {
        self.0.status
    }

    /// Whether the same request may succeed later.
    pub fn is_retryable(&self) -> bool {
        self.0.retryable
    }

    /// How long the provider asked us to wait.
    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }
}

fn has_any(message: &str, phrases: &[&str]) -> bool {
    let message = head(message, SHOWN).to_ascii_lowercase();
    phrases.iter().any(|words| message.contains(words))
}

/// The server's own words. FastAPI, which many are built on, has them under `detail`.
fn reason(error: &Value) -> Option<String> {
    // Mistral has the findings of its validation in place of a message.
    if let Some(nested) = error.get("message").filter(|message| message.is_object()).and_then(reason) {
        return Some(nested);
    }
    const PLACES: [&str; 8] =
        ["/message", "", "/detail", "/Message", "/detail/message", "/errors/0/message", "/code", "/type"];
    if let Some(text) = PLACES.iter().find_map(|place| error.pointer(place)?.as_str()) {
        return Some(text.to_owned());
    }
    let finding = |finding: &Value| {
        let step = |step: &Value| step.as_str().map_or_else(|| step.to_string(), str::to_owned);
        let place: Vec<_> = finding["loc"].as_array()?.iter().map(step).collect();
        Some(format!("{}: {}", place.join("."), finding["msg"].as_str()?))
    };
    error["detail"].as_array()?.iter().filter_map(finding).reduce(|all, next| all + "; " + &next)
}

/// OpenRouter has the words, or the whole response, of the provider behind it under `metadata.raw`.
fn relayed_reason(error: &Value) -> Option<String> {
    let raw = error.pointer("/metadata/raw")?;
    let parsed = raw.as_str().filter(|text| text.trim_start().starts_with(['{', '[']));
    let parsed = parsed.map(|text| excerpt::json(text.as_bytes()));
    reason(error_in(parsed.as_ref().unwrap_or(raw)))
}

/// Gemini's OpenAI-style endpoint puts the error in an array; a Responses event has it flat.
fn error_in(json: &Value) -> &Value {
    let json = json.get(0).unwrap_or(json);
    json.get("error").filter(|error| !error.is_null()).unwrap_or(json)
}

/// Parses a delay in seconds. One too long for a `Duration` becomes the longest.
pub(crate) fn seconds(text: &str) -> Option<Duration> {
    let seconds = text.trim().parse().ok().filter(|seconds| *seconds >= 0.0)?;
    Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// For a response that does not parse. It says where, and quotes none of it.
impl From<serde_json::Error> for ProviderError {
    fn from(error: serde_json::Error) -> Self {
        if !error.is_data() {
            return Self::unreadable(error);
        }
        // serde's own message quotes the value, which can be the reply.
        let (line, column) = (error.line(), error.column());
        Self::unreadable(format_args!(
            "a field is missing, repeated or of the wrong type at line {line} column {column}"
        ))
    }
}

impl From<SchemaError> for ProviderError {
    fn from(error: SchemaError) -> Self {
        Self::new(ErrorKind::Schema, error)
    }
}

impl fmt::Display for ProviderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(status) = self.0.status {
            write!(f, "HTTP {status}: ")?;
        }
        one_line(&self.0.message, SHOWN).fmt(f)
    }
}

impl fmt::Debug for ProviderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ProviderError").field(&self.0.kind).field(&self.to_string()).finish()
    }
}

impl std::error::Error for ProviderError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.unfinished.as_ref()?)
    }
}
