use chrono::NaiveDate;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An invoice as printed. See [`LineItem`] for the rows.
#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
pub struct Invoice {
    pub number: String,
    pub issued_on: NaiveDate,
    /// An [ISO 4217](https://www.iso.org/iso-4217-currency-codes.html) code.
    #[schemars(regex(pattern = "^[A-Z]{3}$"))]
    pub currency: String,
    pub lines: Vec<LineItem>,
    pub total: Decimal,
}

#[derive(Debug, Clone, Deserialize, Serialize, JsonSchema, contract_core::Contract)]
pub struct LineItem {
    pub description: String,
    pub quantity: u32,
    pub unit_price: Decimal,
}

pub type Subject = Invoice;

pub const VALID: &[&str] = &[
    r#"{"number":"A-1","issued_on":"2025-03-01","currency":"EUR","lines":[{"description":"Paper","quantity":2,"unit_price":"4.50"}],"total":"9.00"}"#,
    r#"{"number":"A-2","issued_on":"2024-02-29","currency":"USD","lines":[],"total":0}"#,
];

pub const INVALID: &[&str] = &[r#"{"number":"A-3","issued_on":"01/03/2025","currency":"USD","lines":[],"total":"0"}"#];
