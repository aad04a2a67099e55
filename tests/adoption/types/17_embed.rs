use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct EmbedRequest {
    pub input: Input,
    pub dimensions: Option<usize>,
}

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(untagged)]
pub enum Input {
    One(String),
    Many(Vec<String>),
}

pub type Subject = EmbedRequest;

pub const VALID: &[&str] = &[r#"{"input":"hello"}"#, r#"{"input":["a","b"],"dimensions":256}"#];

pub const INVALID: &[&str] = &[r#"{"input":5}"#];
