//! The lexer: JSON's tokens, with no value tree. It knows no contract and no fault. Start at [`Lexer`].
//!
//! It guesses that a key, string or number is written in its plainest form. Where a guess misses,
//! jiter reads the token or says what is wrong with it.
//!
//! The hot path is inlined by force, but only in release builds, so that debug builds stay quick.

mod digits;
mod error;
mod lexer;
mod locate;
mod name;
mod nest;
mod plain;
mod scalar;
mod scan;
mod string;

pub(crate) use digits::Digits;
pub(crate) use error::Error;
pub(crate) use lexer::{Lexer, Position};
pub(crate) use locate::Locator;
pub use name::Name;
pub(crate) use nest::KeySet;
