use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
pub struct ReviewAnalysis {
    pub sentiment: Sentiment,
    /// Between 0.0 and 1.0.
    pub confidence: f32,
    pub topics: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
#[serde(rename_all = "lowercase")]
pub enum Sentiment {
    Positive,
    Neutral,
    Negative,
}

pub type Subject = ReviewAnalysis;

pub const VALID: &[&str] = &[
    r#"{"sentiment":"positive","confidence":0.9,"topics":["battery"]}"#,
    r#"{"sentiment":"neutral","confidence":0.4,"topics":[]}"#,
];

pub const INVALID: &[&str] = &[r#"{"sentiment":"mixed","confidence":0.5,"topics":[]}"#];
