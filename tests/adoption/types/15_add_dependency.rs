use schemars::JsonSchema;
use semver::{Version, VersionReq};
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(rename_all = "kebab-case")]
pub struct AddDependencyArgs {
    pub crate_name: String,
    #[schemars(with = "String")]
    pub version: VersionReq,
    #[contract(from_str)]
    pub rust_version: Option<Version>,
    #[serde(default)]
    pub features: Vec<String>,
}

pub type Subject = AddDependencyArgs;

pub const VALID: &[&str] = &[
    r#"{"crate-name":"log","version":"^0.4"}"#,
    r#"{"crate-name":"tokio","version":">=1.30, <2","rust-version":"1.80.0","features":["rt"]}"#,
];

pub const INVALID: &[&str] = &[r#"{"crate-name":"log","version":"latest"}"#];
