//! Rules that only the attributes of garde, validator and schemars declare.

mod length;
mod option;
mod regex;
mod text;

pub use self::regex::LazyRegex;
pub use text::TextRule;
