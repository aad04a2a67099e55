use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
pub struct AgentStep {
    pub thought: String,
    pub next: NextAction,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
#[serde(tag = "tool", content = "input", rename_all = "snake_case")]
pub enum NextAction {
    Search(String),
    AskUser { question: String, choices: Vec<String> },
    Finish,
}

pub type Subject = AgentStep;

pub const VALID: &[&str] = &[
    r#"{"thought":"Need facts","next":{"tool":"search","input":"tide tables"}}"#,
    r#"{"thought":"Done","next":{"tool":"finish"}}"#,
];

pub const INVALID: &[&str] = &[r#"{"thought":"Hm","next":{"tool":"search"}}"#];
