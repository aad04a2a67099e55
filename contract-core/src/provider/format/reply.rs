//! Helpers for reading a response.

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::model::{Native, Reply, Turn};
use crate::provider::ProviderError;
use crate::report::{Stop, StopClass};

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, ProviderError> {
    Ok(serde_json::from_str(text)?)
}

/// Every field of a response may be absent, so any JSON object would read as one with nothing in it.
pub fn required<T>(field: Option<T>, key: &str) -> Result<T, ProviderError> {
    field.ok_or_else(|| ProviderError::unreadable(format_args!("it has no `{key}`")))
}

/// Gateways and streams send errors with the status 200.
pub fn unless_error(error: Option<IgnoredAny>, text: &str) -> Result<(), ProviderError> {
    error.map_or(Ok(()), |_| Err(ProviderError::from_body(200, text.as_bytes())))
}

/// `turns` is a JSON array of what to send back for this reply.
pub fn native(format: &'static str, turns: String) -> Option<Native> {
    Some(Native { format: format.into(), json: turns })
}

/// The stop for a response with more than one answer. It fails closed, as we cannot tell which was meant.
pub fn several_answers() -> Stop {
    Stop::new(StopClass::Unknown, "several_answers")
}

/// Keeps any `others` as evidence, a line apart.
pub fn with_other_answers(mut reply: Reply, others: impl IntoIterator<Item = Turn>) -> Reply {
    for other in others {
        reply.stop = several_answers();
        reply.turn.text.extend(["\n", &other.text]);
        reply.turn.calls.extend(other.calls);
    }
    reply
}
