use garde::Validate;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, Validate, contract_core::Contract)]
pub struct CreateIssue {
    /// Repository as `owner/name`.
    #[garde(pattern(r"^[A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+$"))]
    pub repo: String,
    #[garde(length(min = 1, max = 256))]
    pub title: String,
    #[garde(skip)]
    pub body: Option<String>,
    #[serde(default)]
    #[garde(length(max = 10), inner(length(min = 1, max = 50)))]
    pub labels: Vec<String>,
}

pub type Subject = CreateIssue;

pub const VALID: &[&str] = &[
    r#"{"repo":"acme/api","title":"Crash on start"}"#,
    r#"{"repo":"acme/api","title":"Typo","body":"In the footer","labels":["docs"]}"#,
];

pub const INVALID: &[&str] = &[r#"{"repo":"api","title":"x"}"#, r#"{"repo":"acme/api","title":"x","labels":[""]}"#];
