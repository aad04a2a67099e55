//! `order(...)` in a schema. JSON Schema has no keyword for it, so ours becomes a sentence on the way out.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::Value;

use super::phrase::order;
use super::{Edit, ORDER};

/// `full` for a reader that takes every standard keyword.
pub(crate) fn with_orders_in_words(full: &Schema) -> Schema {
    let mut schema = full.clone();
    RecursiveTransform(|schema: &mut Schema| drop(order_in_words(schema))).transform(&mut schema);
    schema
}

/// Gives the lists of ordered keys.
pub(crate) fn order_in_words(schema: &mut Schema) -> Option<Value> {
    let orders = schema.take(ORDER)?;
    order(&orders).for_each(|sentence| schema.note(&sentence));
    Some(orders)
}
