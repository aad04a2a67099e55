use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct QueryParams {
    /// A read-only statement, with `$1`, `$2` as placeholders.
    pub sql: String,
    #[serde(default)]
    pub params: Vec<serde_json::Value>,
}

pub type Subject = QueryParams;

pub const VALID: &[&str] = &[r#"{"sql":"select 1"}"#, r#"{"sql":"select $1, $2","params":[1,null]}"#];

pub const INVALID: &[&str] = &[r#"{"sql":"select 1","params":{}}"#];
