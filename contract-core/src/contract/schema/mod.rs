//! The JSON Schema of a contract, and the prompt that is drawn from it.

mod described;
mod edit;
mod enums;
pub(crate) mod patterns;
pub(crate) mod phrase;
mod prompt;
mod record;
mod walk;

pub(crate) use described::{Described, ORDER};
pub(crate) use edit::Edit;
pub use record::{Fields, documented, tuple, with_rules};
pub use walk::Walk;
