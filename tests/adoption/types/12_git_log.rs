use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct GitLogRequest {
    pub repo_path: String,
    #[serde(rename = "ref", alias = "branch")]
    pub git_ref: Option<String>,
    pub max_count: Option<u32>,
}

pub type Subject = GitLogRequest;

pub const VALID: &[&str] = &[r#"{"repo_path":".","ref":"main"}"#, r#"{"repo_path":".","branch":"dev","max_count":5}"#];

pub const INVALID: &[&str] = &[r#"{"ref":"main"}"#];
