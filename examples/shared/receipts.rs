//! Versions of a contract for the total of a receipt, for the `evaluate` example and the `tokens` benchmark.

use contract_core::provider::{Provider, Wire};
use contract_core::{Contract, Quote, Source};
use serde::Serialize;

/// Read the receipt.
#[derive(Debug, Contract, Serialize)]
#[contract(example(
    input = "SUNNY CAFE\nToast 3.10\nJuice 2.90\nTotal due 6.00\nCash 10.00",
    reply = r#"{"total": 6.00}"#
))]
pub struct Plain {
    /// The amount paid.
    pub total: f64,
}

/// Read the receipt.
#[derive(Debug, Contract, Serialize)]
#[contract(context(Source))]
#[contract(example(
    input = "SUNNY CAFE\nToast 3.10\nJuice 2.90\nTotal due 6.00\nCash 10.00",
    reply = r#"{"total": 6.00}"#
))]
pub struct Stated {
    /// The amount paid.
    #[contract(stated_in(ctx))]
    pub total: f64,
}

/// Read the receipt.
#[derive(Debug, Contract, Serialize)]
#[contract(context(Source))]
#[contract(example(
    input = "SUNNY CAFE\nToast 3.10\nJuice 2.90\nTotal due 6.00\nCash 10.00",
    reply = r#"{"evidence": "Total due 6.00", "total": 6.00}"#
))]
pub struct Grounded {
    /// The line with the total.
    #[contract(quote_from(ctx))]
    pub evidence: Quote,
    /// The amount paid.
    #[contract(stated_in(evidence))]
    pub total: f64,
}

/// The settings under which the replies are recorded.
pub fn wire(model: &str) -> Wire {
    Wire::new(Provider::Ollama, model).option("temperature", 0).option("max_tokens", 120)
}
