use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FileEdit {
    Create {
        path: PathBuf,
        contents: String,
    },
    /// `old_text` must occur exactly once.
    Replace {
        path: PathBuf,
        old_text: String,
        new_text: String,
    },
    Delete(PathBuf),
}

pub type Subject = FileEdit;

pub const VALID: &[&str] =
    &[r#"{"delete":"old.txt"}"#, r#"{"replace":{"path":"a.rs","oldText":"foo","newText":"bar"}}"#];

pub const INVALID: &[&str] = &[r#"{"create":{"path":"a.rs"}}"#];
