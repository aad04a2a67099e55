use chrono::{DateTime, FixedOffset};
use schemars::JsonSchema;
use serde::Deserialize;
use validator::{Validate, ValidationError};

#[derive(Debug, Clone, Deserialize, JsonSchema, Validate, contract_core::Contract)]
#[validate(schema(function = "ends_after_start"))]
pub struct BookMeeting {
    #[validate(length(min = 1, max = 120))]
    pub summary: String,
    pub start: DateTime<FixedOffset>,
    pub end: DateTime<FixedOffset>,
}

fn ends_after_start(m: &BookMeeting) -> Result<(), ValidationError> {
    if m.end > m.start { Ok(()) } else { Err(ValidationError::new("end_before_start")) }
}

pub type Subject = BookMeeting;

pub const VALID: &[&str] = &[
    r#"{"summary":"Sync","start":"2025-05-01T10:00:00Z","end":"2025-05-01T10:30:00Z"}"#,
    r#"{"summary":"Retro","start":"2025-05-01T10:00:00+02:00","end":"2025-05-01T11:00:00+02:00"}"#,
];

pub const INVALID: &[&str] = &[r#"{"summary":"Sync","start":"2025-05-01T10:00:00Z","end":"2025-05-01T09:00:00Z"}"#];
