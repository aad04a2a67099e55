//! Anthropic's Messages API.
//!
//! Start at the `Format` below. `body` writes a request, `reply` reads a response, and `stream` its events.

mod body;
mod reply;
#[cfg(feature = "sse")]
mod stream;

use super::error::ErrorCodes;
use super::format::{Body, Format, JSON_HEADER, Plan, Service};
#[cfg(feature = "sse")]
use super::format::{StreamDecoder, sse::Sse};
use super::{Dialect, ProviderError};
use crate::model::Reply;

/// Journals store this with each turn, so it must not change.
const NAME: &str = "anthropic";

pub const ERROR_CODES: ErrorCodes = ErrorCodes {
    billing: &["billing_error", "enforced_spend_limit_reached"],
    auth: &[],
    statuses: &[
        ("authentication_error", 401),
        ("permission_error", 403),
        ("rate_limit_error", 429),
        ("api_error", 500),
        ("timeout_error", 504),
        ("overloaded_error", 529),
    ],
};

pub struct Messages;

impl Format for Messages {
    fn name(&self) -> &'static str {
        NAME
    }

    fn dialect(&self) -> Dialect {
        Dialect::Anthropic
    }

    fn path(&self, _: &str, _: bool) -> String {
        "/v1/messages".to_owned()
    }

    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
        Ok(body::write(plan))
    }

    fn reply(&self, body: &str) -> Result<Reply, ProviderError> {
        reply::read(body)
    }

    #[cfg(feature = "sse")]
    fn stream_decoder(&self) -> Option<Box<dyn StreamDecoder>> {
        Some(Box::<Sse<stream::Message>>::default())
    }

    fn headers(&self) -> &'static [(&'static str, &'static str)] {
        &[JSON_HEADER, ("anthropic-version", "2026-10-21")]
    }

    fn service(&self) -> Service {
        Service::new("anthropic")
            .base_url("https://api.anthropic.com")
            .base_url_variable("ANTHROPIC_BASE_URL")
            .key_variables(&["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"])
    }

    fn shows_schema(&self) -> bool {
        true
    }
}
