//! The contracts that several examples and the tests share.
#![allow(missing_docs, reason = "a doc comment here is sent to the model")]

#[cfg(feature = "http")]
pub mod cli;
pub mod receipts;

use std::collections::BTreeSet;

use contract_core::{Contract, Quote, Source};

/// Review a drawing against its brief.
#[derive(Debug, PartialEq, Contract)]
#[contract(order(reasoning, verdict))]
pub struct Review {
    /// Why, in a few sentences.
    #[contract(non_empty)]
    pub reasoning: String,
    pub verdict: Verdict,
    #[contract(non_empty, required_if(verdict = Verdict::Ask))]
    pub question: Option<String>,
}

#[derive(Debug, PartialEq, Contract)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approve,
    Reject,
    Ask,
}

/// Facts that a schema cannot know.
pub struct Desk {
    pub owners: BTreeSet<String>,
    pub message: Source,
}

impl Desk {
    pub fn new(message: &str) -> Self {
        Self { owners: ["alice", "bob", "priya"].map(String::from).into(), message: Source::new(message) }
    }
}

/// Record the parsed ticket.
#[derive(Debug, PartialEq, Contract)]
#[contract(name = "save_ticket", context(Desk), partial)]
#[contract(example(
    input = "Our invoice shows the wrong address. Please ask Bob to fix it this week.",
    reply = r#"{"category": "billing", "urgency": 3, "owner": "bob", "quote": "Our invoice shows the wrong address."}"#
))]
pub struct Ticket {
    pub category: Category,
    #[contract(range(min = 1, max = 5))]
    pub urgency: u8,
    /// The person that the message names, in lower case.
    #[contract(exists_in(ctx.owners))]
    pub owner: String,
    /// The words that support the category.
    #[contract(quote_from(ctx.message))]
    pub quote: Option<Quote>,
}

#[derive(Debug, PartialEq, Contract)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Billing,
    Bug,
    FeatureRequest,
    Other,
}

/// The path of a file in `examples/data`.
pub fn data(file: &str) -> std::path::PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "data", file].iter().collect()
}
