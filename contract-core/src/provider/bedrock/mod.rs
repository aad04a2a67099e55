//! Amazon Bedrock's Converse API.
//!
//! Start at the `Format` below. `body` writes a request, `reply` reads a response, and `stream` its binary frames.

mod body;
mod reply;
#[cfg(feature = "sse")]
mod stream;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

#[cfg(feature = "sse")]
use super::format::StreamDecoder;
use super::format::{Body, Format, Plan, Service};
use super::{Dialect, ProviderError};
use crate::model::Reply;

/// Journals store this with each turn, so it must not change.
const NAME: &str = "bedrock";

/// A model's id may be an ARN, with colons and slashes, and must stay one segment of the path.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub struct Converse;

impl Format for Converse {
    fn name(&self) -> &'static str {
        NAME
    }

    /// Bedrock is reported to refuse the same keywords as Anthropic.
    fn dialect(&self) -> Dialect {
        Dialect::Anthropic
    }

    fn path(&self, model: &str, stream: bool) -> String {
        let action = if stream { "converse-stream" } else { "converse" };
        format!("/model/{}/{action}", utf8_percent_encode(model, ESCAPED))
    }

    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
        body::write(plan)
    }

    fn reply(&self, body: &str) -> Result<Reply, ProviderError> {
        reply::read(body)
    }

    #[cfg(feature = "sse")]
    fn stream_decoder(&self) -> Option<Box<dyn StreamDecoder>> {
        Some(Box::<stream::Frames>::default())
    }

    fn service(&self) -> Service {
        Service::new("aws.bedrock")
            .base_url_from(|variable| {
                let region = variable(&["AWS_REGION", "AWS_DEFAULT_REGION"])?;
                Ok(format!("https://bedrock-runtime.{region}.amazonaws.com"))
            })
            .base_url_variable("AWS_ENDPOINT_URL_BEDROCK_RUNTIME")
            .key_variables(&["AWS_BEARER_TOKEN_BEDROCK"])
    }
}
