use schemars::JsonSchema;
use serde::Deserialize;

/// This tool takes no arguments.
#[derive(Debug, Clone, Deserialize, Default, JsonSchema, contract_core::Contract)]
pub struct ListTablesParams {}

pub type Subject = ListTablesParams;

pub const VALID: &[&str] = &[r#"{}"#, r#"{ }"#];

pub const INVALID: &[&str] = &[r#""all""#];
