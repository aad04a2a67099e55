//! Layer 2: what a contract is, and the check of one reply against it.

pub(crate) mod cache;
pub(crate) mod check;
pub(crate) mod cursor;
pub(crate) mod decode;
mod digits;
pub(crate) mod identity;
mod limits;
pub(crate) mod partial;
pub(crate) mod reader;
pub(crate) mod rules;
pub(crate) mod schema;
pub(crate) mod shape;
pub(crate) mod slips;
pub(crate) mod source;
pub(crate) mod types;

pub use limits::Limits;
pub use source::{Quote, Source};
