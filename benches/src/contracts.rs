//! Contracts, each with the same rules for serde and garde. Where garde has a cheaper, looser
//! form of a rule (bytes for characters, no test for blank text, no key order), it gets that one.

use std::collections::{BTreeMap, HashMap};

use contract_core::Contract;
use garde::Validate;
use serde::Deserialize;

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[contract(order(reasoning, verdict))]
#[garde(allow_unvalidated)]
pub struct Review {
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub reasoning: String,
    pub verdict: Verdict,
    #[contract(range(min = 0, max = 1))]
    #[garde(range(min = 0.0, max = 1.0))]
    pub confidence: f64,
    #[contract(non_empty, required_if(verdict = Verdict::Ask))]
    #[garde(length(min = 1), custom(given_if(self.verdict == Verdict::Ask)))]
    pub question: Option<String>,
}

fn given_if(needed: bool) -> impl FnOnce(&Option<String>, &()) -> garde::Result {
    move |value, ()| if needed && value.is_none() { Err(garde::Error::new("required")) } else { Ok(()) }
}

#[derive(Debug, PartialEq, Contract, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approve,
    Reject,
    Ask,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Invoice {
    #[contract(pattern("^INV-[0-9]+$"))]
    #[garde(pattern("^INV-[0-9]+$"))]
    pub number: String,
    #[garde(dive)]
    pub vendor: Vendor,
    #[contract(non_empty)]
    #[garde(length(min = 1), dive)]
    pub lines: Vec<Line>,
    pub paid: bool,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Vendor {
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub name: String,
    pub tax_id: Option<String>,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Line {
    #[contract(length(min = 1, max = 200))]
    #[garde(length(min = 1, max = 200))]
    pub description: String,
    #[contract(range(min = 1, max = 10_000))]
    #[garde(range(min = 1, max = 10_000))]
    pub quantity: u32,
    #[contract(range(min = 0))]
    #[garde(range(min = 0.0))]
    pub unit_price: f64,
    pub note: Option<String>,
    pub taxable: bool,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    #[contract(non_empty)]
    #[garde(length(min = 1), dive)]
    pub steps: Vec<Step>,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub enum Step {
    Click {
        #[contract(range(max = 4000))]
        #[garde(range(max = 4000))]
        x: u32,
        #[contract(range(max = 4000))]
        #[garde(range(max = 4000))]
        y: u32,
    },
    Type {
        #[contract(non_empty)]
        #[garde(length(min = 1))]
        text: String,
        submit: Option<bool>,
    },
    Wait {
        #[contract(range(min = 1, max = 60_000))]
        #[garde(range(min = 1, max = 60_000))]
        millis: u32,
    },
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Survey {
    #[garde(dive)]
    pub topics: HashMap<String, Topic>,
    pub totals: BTreeMap<String, u32>,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Topic {
    #[contract(range(min = 1, max = 5))]
    #[garde(range(min = 1, max = 5))]
    pub score: u8,
    pub mentions: BTreeMap<String, u32>,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Audit {
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub summary: String,
    #[garde(dive)]
    pub findings: Vec<Finding>,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Finding {
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub title: String,
    pub severity: Severity,
    #[contract(range(min = 0, max = 1))]
    #[garde(range(min = 0.0, max = 1.0))]
    pub confidence: f64,
    pub suggestion: Option<String>,
}

#[derive(Debug, PartialEq, Contract, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Low,
    Medium,
    High,
    Critical,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Triage {
    pub queue: Queue,
    #[contract(range(min = 1, max = 4))]
    #[garde(range(min = 1, max = 4))]
    pub priority: u8,
    pub needs_human: bool,
    #[contract(length(max = 5))]
    #[garde(length(max = 5))]
    pub tags: Vec<String>,
}

#[derive(Debug, PartialEq, Contract, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Queue {
    Billing,
    Shipping,
    TechnicalSupport,
    AccountAccess,
    Other,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Patch {
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub explanation: String,
    #[contract(non_empty)]
    #[garde(length(min = 1), dive)]
    pub edits: Vec<Edit>,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Edit {
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub path: String,
    #[contract(range(min = 1))]
    #[garde(range(min = 1))]
    pub start_line: u32,
    pub old_text: String,
    pub new_text: String,
}

/// Kept out of profiling, so that it shows whether a gain carries over to other types.
#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Recipe {
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub name: String,
    #[contract(range(min = 1, max = 50))]
    #[garde(range(min = 1, max = 50))]
    pub servings: u8,
    #[garde(dive)]
    pub ingredients: Vec<Ingredient>,
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub instructions: Vec<String>,
}

#[derive(Debug, PartialEq, Contract, Deserialize, Validate)]
#[contract(own_rules_only)]
#[serde(deny_unknown_fields)]
#[garde(allow_unvalidated)]
pub struct Ingredient {
    #[contract(non_empty)]
    #[garde(length(min = 1))]
    pub item: String,
    #[contract(range(min = 0))]
    #[garde(range(min = 0.0))]
    pub amount: f32,
    pub unit: Option<Unit>,
}

#[derive(Debug, PartialEq, Contract, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Gram,
    Millilitre,
    Teaspoon,
    Cup,
}
