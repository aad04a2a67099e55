use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use validator::Validate;

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, Validate, contract_core::Contract)]
pub struct Lead {
    #[validate(length(min = 1, message = "company is required"))]
    pub company: String,
    #[validate(email)]
    pub email: String,
    #[validate(url)]
    pub website: Option<String>,
    #[validate(range(min = 1))]
    pub employees: Option<u32>,
}

pub type Subject = Lead;

pub const VALID: &[&str] = &[
    r#"{"company":"Acme","email":"sales@example.com"}"#,
    r#"{"company":"Acme","email":"hi@example.org","website":"https://example.org","employees":40}"#,
];

pub const INVALID: &[&str] = &[r#"{"company":"Acme","email":"none"}"#, r#"{"company":"","email":"hi@example.org"}"#];
