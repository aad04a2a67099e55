use schemars::JsonSchema;
use serde::Deserialize;
use std::net::{Ipv4Addr, Ipv6Addr};

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct UpsertRecord {
    pub name: String,
    pub ttl: Option<u32>,
    #[serde(flatten)]
    pub data: RecordData,
}

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(tag = "type", rename_all = "UPPERCASE")]
pub enum RecordData {
    A { address: Ipv4Addr },
    Aaaa { address: Ipv6Addr },
    Mx { priority: u16, exchange: String },
}

pub type Subject = UpsertRecord;

pub const VALID: &[&str] = &[
    r#"{"name":"www","type":"A","address":"192.0.2.1"}"#,
    r#"{"name":"www","ttl":60,"type":"AAAA","address":"2001:db8::1"}"#,
];

pub const INVALID: &[&str] = &[r#"{"name":"www","type":"A","address":"2001:db8::1"}"#];
