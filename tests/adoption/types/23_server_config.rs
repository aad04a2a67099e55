use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::{net::IpAddr, time::Duration};

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
#[serde(default, deny_unknown_fields)]
pub struct ServerConfig {
    pub port: u16,
    pub trusted_proxies: Vec<IpAddr>,
    pub idle_timeout: Duration,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self { port: 8080, trusted_proxies: Vec::new(), idle_timeout: Duration::from_secs(60) }
    }
}

pub type Subject = ServerConfig;

pub const VALID: &[&str] =
    &[r#"{}"#, r#"{"port":443,"trusted_proxies":["198.51.100.4"],"idle_timeout":{"secs":5,"nanos":0}}"#];

pub const INVALID: &[&str] = &[r#"{"port":70000}"#, r#"{"prot":80}"#];
