use serde::{Deserialize, Serialize};
use serde_with::{DisplayFromStr, DurationMilliSeconds, serde_as};
use std::time::Duration;

#[serde_as]
#[derive(Debug, Clone, Deserialize, Serialize, contract_core::Contract)]
pub struct RetryConfig {
    #[serde_as(as = "DisplayFromStr")]
    pub channel_id: u64,
    #[serde_as(as = "DurationMilliSeconds<u64>")]
    #[serde(rename = "backoff_ms")]
    pub backoff: Duration,
    pub max_attempts: std::num::NonZeroU8,
}

pub type Subject = RetryConfig;

pub const VALID: &[&str] = &[
    r#"{"channel_id":"900719925474099311","backoff_ms":250,"max_attempts":3}"#,
    r#"{"channel_id":"1","backoff_ms":0,"max_attempts":1}"#,
];

pub const INVALID: &[&str] =
    &[r#"{"channel_id":1,"backoff_ms":5,"max_attempts":1}"#, r#"{"channel_id":"1","backoff_ms":5,"max_attempts":0}"#];
