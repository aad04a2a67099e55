use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct ListOrdersParams {
    pub status: Option<OrderStatus>,
    #[serde(flatten)]
    pub page: Pagination,
}

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum OrderStatus {
    Open,
    InTransit,
    Delivered,
}

#[derive(Debug, Clone, Deserialize, JsonSchema, contract_core::Contract)]
pub struct Pagination {
    pub cursor: Option<String>,
    pub per_page: Option<u16>,
}

pub type Subject = ListOrdersParams;

pub const VALID: &[&str] = &[r#"{}"#, r#"{"status":"IN_TRANSIT","cursor":"abc","per_page":25}"#];

pub const INVALID: &[&str] = &[r#"{"per_page":"all"}"#];
