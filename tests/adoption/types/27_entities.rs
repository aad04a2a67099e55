use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
pub struct Entities {
    pub entities: Vec<Entity>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
pub struct Entity {
    pub text: String,
    pub r#type: EntityKind,
    /// Start and end offsets in the source text.
    pub span: (usize, usize),
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
pub enum EntityKind {
    Organization,
    Location,
    #[serde(other)]
    Other,
}

pub type Subject = Entities;

pub const VALID: &[&str] = &[r#"{"entities":[]}"#, r#"{"entities":[{"text":"Oslo","type":"Location","span":[0,4]}]}"#];

pub const INVALID: &[&str] = &[r#"{"entities":[{"text":"Oslo","type":"Location","span":[0]}]}"#];
