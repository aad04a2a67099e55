use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct RestockRequest {
    pub warehouse: WarehouseId,
    pub sku: Sku,
    pub quantity: u32,
}

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(transparent)]
pub struct WarehouseId(pub u64);

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(try_from = "String")]
pub struct Sku(pub String);

impl TryFrom<String> for Sku {
    type Error = &'static str;
    fn try_from(s: String) -> Result<Self, Self::Error> {
        if s.starts_with("SKU-") { Ok(Self(s)) } else { Err("must start with SKU-") }
    }
}

pub type Subject = RestockRequest;

pub const VALID: &[&str] =
    &[r#"{"warehouse":1,"sku":"SKU-1","quantity":5}"#, r#"{"warehouse":22,"sku":"SKU-90","quantity":100}"#];

pub const INVALID: &[&str] = &[r#"{"warehouse":1,"sku":"90","quantity":5}"#];
