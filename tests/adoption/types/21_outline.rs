use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One heading and everything nested under it.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
pub struct Section {
    pub heading: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Section>,
}

pub type Subject = Section;

pub const VALID: &[&str] = &[r#"{"heading":"Intro"}"#, r#"{"heading":"Setup","children":[{"heading":"Linux"}]}"#];

pub const INVALID: &[&str] = &[r#"{"heading":"Setup","children":["Linux"]}"#];
