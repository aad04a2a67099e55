use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct SumRequest {
    #[schemars(description = "First operand")]
    pub a: i32,
    #[schemars(description = "Second operand")]
    pub b: i32,
}

pub type Subject = SumRequest;

pub const VALID: &[&str] = &[r#"{"a":1,"b":2}"#, r#"{"a":-7,"b":0}"#];

pub const INVALID: &[&str] = &[r#"{"a":1}"#, r#"{"a":3000000000,"b":1}"#];
