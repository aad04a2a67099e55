//! OpenAI's Responses API.
//!
//! Start at the `Format` below. `body` writes a request, `reply` reads a response, and `stream` its events.

mod body;
mod reply;
#[cfg(feature = "sse")]
mod stream;

use super::format::{Body, Format, Plan, Service};
#[cfg(feature = "sse")]
use super::format::{StreamDecoder, sse::Sse};
use super::{Dialect, ProviderError, openai};
use crate::model::Reply;

/// Journals store this with each turn, so it must not change.
const NAME: &str = "openai-responses";

pub struct Responses;

impl Format for Responses {
    fn name(&self) -> &'static str {
        NAME
    }

    fn dialect(&self) -> Dialect {
        Dialect::OpenAi
    }

    fn path(&self, _: &str, _: bool) -> String {
        "/responses".to_owned()
    }

    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
        Ok(body::write(plan))
    }

    fn reply(&self, body: &str) -> Result<Reply, ProviderError> {
        reply::read(body)
    }

    #[cfg(feature = "sse")]
    fn stream_decoder(&self) -> Option<Box<dyn StreamDecoder>> {
        Some(Box::<Sse<stream::Response>>::default())
    }

    fn service(&self) -> Service {
        openai::SERVICE
    }

    fn shows_schema(&self) -> bool {
        true
    }
}
