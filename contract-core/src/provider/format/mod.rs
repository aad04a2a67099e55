//! What a wire format is, and the parts that formats share. Start at [`Format`].
//!
//! A format only translates. The [`Wire`](super::Wire) and the client around it adapt the schema, merge
//! the caller's options, limit sizes, retry, and keep secrets and the prompt out of errors.

mod body;
pub(super) mod history;
pub(super) mod object;
pub(super) mod plan;
pub(super) mod reply;
mod service;
#[cfg(feature = "sse")]
pub(super) mod sse;
#[cfg(feature = "sse")]
mod stream;

use std::panic::RefUnwindSafe;

use super::{Dialect, Mode, ProviderError};
use crate::model::Reply;
pub use body::Body;
pub(super) use body::{PDF, Said, base64};
pub(crate) use plan::AnswerForm;
pub use plan::{NamedSchema, Plan};
pub use service::{Service, Variable};
#[cfg(feature = "sse")]
pub use stream::{Flow, Sink, StreamDecoder};

pub(super) const JSON_HEADER: (&str, &str) = ("content-type", "application/json");

/// One API's requests and responses. Pass yours to [`Wire::with_format`](super::Wire::with_format).
///
/// The [manual](crate::manual::extending#your-own-wire-format) has a whole example.
pub trait Format: Send + Sync + RefUnwindSafe + 'static {
    /// A short name, such as `openai-chat`.
    fn name(&self) -> &'static str;

    /// The part of JSON Schema that the API takes.
    fn dialect(&self) -> Dialect;

    /// How contracts are asked for, unless the user says otherwise.
    fn mode(&self) -> Mode {
        Mode::Native
    }

    /// The path to POST to, after the base URL. It may end in a query. Escape `model` if it goes in.
    fn path(&self, model: &str, stream: bool) -> String;

    /// Writes a request.
    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError>;

    /// Reads a successful response. Leave the answer's text as it came, since it has yet to be checked.
    fn reply(&self, body: &str) -> Result<Reply, ProviderError>;

    /// Reads a response whose status is not 2xx. The default knows the common shapes of errors.
    fn error(&self, status: u16, body: &[u8]) -> ProviderError {
        ProviderError::from_body(status, body)
    }

    /// A decoder for one streamed response. Without one, the response is read whole, by
    /// [`reply`](Self::reply).
    #[cfg(feature = "sse")]
    fn stream_decoder(&self) -> Option<Box<dyn StreamDecoder>> {
        None
    }

    /// The headers that every request needs, apart from the key. The default is JSON's `content-type`.
    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[JSON_HEADER]
    }

    /// Where the API is, and how it takes a key. By default the user gives the base URL, and any key is
    /// a bearer token.
    fn service(&self) -> Service {
        Service::new(self.name())
    }

    /// Whether the API shows [`Plan::output`] to the model, descriptions included. If so, the system prompt does not
    /// list the fields again.
    fn shows_schema(&self) -> bool {
        false
    }
}
