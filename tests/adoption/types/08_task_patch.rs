use chrono::{DateTime, Utc};
use serde::Deserialize;
use uuid::Uuid;

#[derive(Debug, Deserialize, contract_core::Contract)]
pub struct UpdateTask {
    pub id: Uuid,
    pub title: Option<String>,
    /// Omit to keep the due date, or send `null` to clear it.
    #[serde(default, with = "::serde_with::rust::double_option")]
    pub due_at: Option<Option<DateTime<Utc>>>,
}

pub type Subject = UpdateTask;

pub const VALID: &[&str] = &[
    r#"{"id":"3f2b8c1e-5a47-4d90-b6e1-0c9d7a2f4e58","due_at":null}"#,
    r#"{"id":"3f2b8c1e-5a47-4d90-b6e1-0c9d7a2f4e58","title":"Ship","due_at":"2025-06-01T09:00:00Z"}"#,
];

pub const INVALID: &[&str] = &[r#"{"id":"42"}"#];
