//! Gemini's `generateContent` API.
//!
//! Start at the `Format` below. `body` writes a request, `reply` reads a response, and `stream` its events.

mod body;
mod reply;
#[cfg(feature = "sse")]
mod stream;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::error::ErrorCodes;
use super::format::{Body, Format, Plan, Service};
#[cfg(feature = "sse")]
use super::format::{StreamDecoder, sse::Sse};
use super::{Dialect, ProviderError};
use crate::model::Reply;

/// Journals store this with each turn, so it must not change.
const NAME: &str = "gemini";

/// A model's name stays one segment of the path, whatever it holds.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub const ERROR_CODES: ErrorCodes = ErrorCodes { billing: &[], auth: &["API_KEY_INVALID"], statuses: &[] };

pub struct GenerateContent;

impl Format for GenerateContent {
    fn name(&self) -> &'static str {
        NAME
    }

    fn dialect(&self) -> Dialect {
        Dialect::Gemini
    }

    fn path(&self, model: &str, stream: bool) -> String {
        let (collection, name) = match model.split_once('/') {
            Some((collection @ ("models" | "tunedModels"), name)) => (collection, name),
            _ => ("models", model),
        };
        let method = if stream { "streamGenerateContent?alt=sse" } else { "generateContent" };
        format!("/v1beta/{collection}/{}:{method}", utf8_percent_encode(name, ESCAPED))
    }

    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
        Ok(body::write(plan))
    }

    fn reply(&self, body: &str) -> Result<Reply, ProviderError> {
        reply::read(body)
    }

    #[cfg(feature = "sse")]
    fn stream_decoder(&self) -> Option<Box<dyn StreamDecoder>> {
        Some(Box::<Sse<reply::ReplyBuilder>>::default())
    }

    fn service(&self) -> Service {
        Service::new("gcp.gemini")
            .base_url("https://generativelanguage.googleapis.com")
            .base_url_variable("GOOGLE_GEMINI_BASE_URL")
            .key_variables(&["GOOGLE_API_KEY", "GEMINI_API_KEY"])
            .key_header("x-goog-api-key", "")
    }
}
