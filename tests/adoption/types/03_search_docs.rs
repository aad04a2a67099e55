use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(rename_all = "camelCase")]
pub struct SearchDocsArgs {
    pub query: String,
    /// How many hits to return (default: 10).
    #[serde(default = "default_top_k")]
    #[schemars(range(min = 1, max = 50))]
    pub top_k: u32,
    #[serde(default)]
    pub include_archived: bool,
}

fn default_top_k() -> u32 {
    10
}

pub type Subject = SearchDocsArgs;

pub const VALID: &[&str] = &[r#"{"query":"retry policy"}"#, r#"{"query":"tls","topK":3,"includeArchived":true}"#];

pub const INVALID: &[&str] = &[r#"{"topK":3}"#, r#"{"query":"tls","topK":500}"#];
