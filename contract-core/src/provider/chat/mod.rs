//! OpenAI's Chat Completions API, and the servers that copy it.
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
const NAME: &str = "openai-chat";

/// The format as one kind of server speaks it.
pub struct Chat {
    service: Service,
    dialect: Dialect,
    /// Some of OpenAI's models refuse the older name, and Ollama ignores the newer.
    max_tokens_key: &'static str,
    /// The value of `store`, where the server knows that field.
    store: Option<bool>,
}

pub const OPENAI: Chat = Chat {
    service: openai::SERVICE,
    dialect: Dialect::OpenAi,
    max_tokens_key: "max_completion_tokens",
    store: Some(false),
};

pub const COMPATIBLE: Chat = Chat {
    service: Service { self_hosted: true, header_variables: &[], ..openai::SERVICE },
    dialect: Dialect::LlamaCpp,
    max_tokens_key: "max_tokens",
    store: None,
};

impl Format for Chat {
    fn name(&self) -> &'static str {
        NAME
    }

    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn path(&self, _: &str, _: bool) -> String {
        "/chat/completions".to_owned()
    }

    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
        Ok(body::write(plan, self))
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
}
