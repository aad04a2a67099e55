//! `order(...)` in a schema. JSON Schema has no keyword for it, so we keep it under [`ORDER`],
//! and turn that into a sentence before the schema is sent.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::Value;

use super::phrase::order_sentences;
use super::{Edit, ORDER, PATCH};

/// A copy of `full` with standard keywords only: each order in it becomes a sentence.
pub(crate) fn with_orders_in_words(full: &Schema) -> Schema {
    let mut schema = full.clone();
    RecursiveTransform(|schema: &mut Schema| drop((order_in_words(schema), schema.take(PATCH)))).transform(&mut schema);
    schema
}

/// Moves the orders of this one object into its description, and returns them as lists of keys.
pub(crate) fn order_in_words(schema: &mut Schema) -> Option<Value> {
    let orders = schema.take(ORDER)?;
    order_sentences(&orders).for_each(|sentence| schema.note(&sentence));
    Some(orders)
}
