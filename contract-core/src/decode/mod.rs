//! From a reply's text to a value or its faults, in one pass. Start at [`check::check`], which gives a
//! [`cursor::Cursor`] to the type's [`Decode`].
//!
//! | Module | Has |
//! |---|---|
//! | [`types`] | `Decode` for strings, numbers, collections and other crates' types |
//! | [`shape`] | What a derived struct or enum calls to read its keys and variants |
//! | [`reader`], [`rules`] | A field's decoder wrapped in its rules, and each rule |
//! | [`describe`] | The schema of a derived type |
//! | `judge` | A value held to a JSON Schema by the `jsonschema` crate |
//! | [`hints`], [`halt`] | The wording of faults |
//! | [`partial`] | Views of a reply that is still arriving |

pub(crate) mod check;
pub(crate) mod cursor;
pub(crate) mod describe;
pub(crate) mod function;
mod halt;
pub(crate) mod hints;
pub(crate) mod identity;
#[cfg(feature = "jsonschema")]
pub(crate) mod judge;
mod limits;
pub(crate) mod partial;
pub(crate) mod reader;
pub(crate) mod rules;
pub(crate) mod shape;
mod traits;
pub(crate) mod types;

pub use limits::Limits;
pub use traits::{Decode, Example, Record, Root};
