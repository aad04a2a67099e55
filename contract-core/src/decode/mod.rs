//! What a contract is, and the check of one reply against it.

pub(crate) mod check;
pub(crate) mod cursor;
pub(crate) mod describe;
mod digits;
pub(crate) mod identity;
mod limits;
pub(crate) mod partial;
pub(crate) mod reader;
pub(crate) mod rules;
pub(crate) mod shape;
pub(crate) mod slips;
mod traits;
pub(crate) mod types;

pub use limits::Limits;
pub use traits::{Decode, Example, Record, Root};
