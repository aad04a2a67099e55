//! OpenAI's Chat Completions API, and the servers that copy it.
//!
//! Start at the `Format` below. `body` writes a request, `reply` reads a response, and `stream` its events.
//! `vendors` has what differs from server to server.

mod assistant;
mod body;
#[cfg(feature = "sse")]
mod calls;
mod messages;
mod reply;
#[cfg(feature = "sse")]
mod stream;
mod vendors;

use super::format::{Body, Format, Plan, Service};
#[cfg(feature = "sse")]
use super::format::{StreamDecoder, sse::Sse};
use super::{Dialect, Mode, ProviderError};
use crate::model::Reply;
pub use vendors::*;

/// Journals store this with each turn, so it must not change.
const NAME: &str = "openai-chat";

impl Chat {
    fn takes(&self, field: &str) -> bool {
        self.fields.contains(&field)
    }
}

impl Format for Chat {
    fn name(&self) -> &'static str {
        NAME
    }

    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn mode(&self) -> Mode {
        self.mode
    }

    fn path(&self, _: &str, _: bool) -> String {
        "/chat/completions".to_owned()
    }

    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
        body::write(plan, self)
    }

    fn reply(&self, body: &str) -> Result<Reply, ProviderError> {
        reply::read(body)
    }

    #[cfg(feature = "sse")]
    fn stream_decoder(&self) -> Option<Box<dyn StreamDecoder>> {
        Some(Box::<Sse<stream::Completion>>::default())
    }

    fn service(&self) -> Service {
        self.service
    }

    fn shows_schema(&self) -> bool {
        self.shows_schema
    }
}
