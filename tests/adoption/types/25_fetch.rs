use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct FetchParams {
    pub url: Url,
    #[serde(default)]
    pub method: Method,
    /// Sent in the order given.
    #[serde(default)]
    pub headers: IndexMap<String, String>,
}

#[derive(Debug, Clone, Deserialize, Default, JsonSchema, contract_core::Contract)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    #[default]
    Get,
    Head,
    Post,
}

pub type Subject = FetchParams;

pub const VALID: &[&str] = &[
    r#"{"url":"https://example.com/"}"#,
    r#"{"url":"https://example.com/a","method":"HEAD","headers":{"Accept":"text/html"}}"#,
];

pub const INVALID: &[&str] = &[r#"{"url":"/a"}"#];
