//! The JSON Schema of a contract, and the prompt that is drawn from it.
//!
//! Start at [`Described`], which holds a finished schema and its prompt. The rest has three jobs:
//! - Building a schema: [`Walk`] visits a contract's types, and each type and rule adds its keywords
//!   through [`Edit`].
//! - Reading one: [`children()`] gives the schemas inside a schema, for the dialects and the prompt.
//! - Putting one into words: `prompt` lays out the fields, `phrase` words a keyword, and `bounds`
//!   words the bounds, for faults too.

mod bounds;
pub(crate) mod cache;
mod children;
mod described;
mod doc;
mod edit;
mod order;
pub(crate) mod patterns;
pub(crate) mod phrase;
pub(crate) mod prompt;
mod rustdoc;
mod shrink;
mod walk;

pub(crate) use bounds::{Interval, Measure};
#[cfg(feature = "jsonschema")]
pub(crate) use children::holds_schemas;
pub(crate) use children::{Position, Role, Step, children, children_mut, children_under};
pub(crate) use described::{Described, ORDER, PATCH};
pub use doc::{Doc, documented};
pub(crate) use edit::Edit;
pub(crate) use order::{order_in_words, with_orders_in_words};
pub(crate) use shrink::can_lose_items;
pub use walk::Walk;
