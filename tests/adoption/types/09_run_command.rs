use schemars::JsonSchema;
use serde::Deserialize;
use std::{collections::HashMap, path::PathBuf, time::Duration};

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(deny_unknown_fields)]
pub struct RunCommandParams {
    pub argv: Vec<String>,
    pub cwd: Option<PathBuf>,
    #[serde(default)]
    pub env: HashMap<String, String>,
    /// For example `30s` or `2m`.
    #[serde(default, with = "humantime_serde")]
    #[schemars(with = "Option<String>")]
    pub timeout: Option<Duration>,
}

pub type Subject = RunCommandParams;

pub const VALID: &[&str] = &[r#"{"argv":["ls"]}"#, r#"{"argv":["make"],"cwd":"app","env":{"CI":"1"},"timeout":"2m"}"#];

pub const INVALID: &[&str] = &[r#"{"argv":["ls"],"timeout":"soon"}"#, r#"{"argv":["ls"],"shell":true}"#];
