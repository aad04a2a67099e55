use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use time::OffsetDateTime;

#[derive(Debug, Clone, Deserialize, Serialize, contract_core::Contract)]
pub struct TrackEvent {
    pub event: String,
    #[serde(with = "time::serde::rfc3339")]
    pub timestamp: OffsetDateTime,
    /// Any other key is kept as an event property.
    #[serde(flatten)]
    pub properties: BTreeMap<String, Value>,
}

pub type Subject = TrackEvent;

pub const VALID: &[&str] = &[
    r#"{"event":"signup","timestamp":"2025-01-02T03:04:05Z"}"#,
    r#"{"event":"upgrade","timestamp":"2025-01-02T03:04:05+02:00","plan":"pro","seats":3}"#,
];

pub const INVALID: &[&str] = &[r#"{"event":"signup","timestamp":"yesterday"}"#];
