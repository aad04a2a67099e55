//! The JSON Schema of a contract, and the prompt that is drawn from it.

pub(crate) mod cache;
mod described;
mod doc;
mod edit;
mod order;
pub(crate) mod patterns;
pub(crate) mod phrase;
mod prompt;
mod walk;

pub(crate) use described::{Described, ORDER};
pub(crate) use doc::clean;
pub use doc::documented;
pub(crate) use edit::Edit;
pub(crate) use order::{order_in_words, with_orders_in_words};
pub use walk::Walk;
