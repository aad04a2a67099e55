use schemars::JsonSchema;
use serde::Deserialize;
use std::path::PathBuf;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct ReadFileParams {
    /// File to read, relative to the workspace root.
    pub path: PathBuf,
    /// First line to return (1-based).
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

pub type Subject = ReadFileParams;

pub const VALID: &[&str] = &[r#"{"path":"src/lib.rs"}"#, r#"{"path":"README.md","offset":10,"limit":40}"#];

pub const INVALID: &[&str] = &[r#"{"path":"a","offset":-1}"#];
