//! The standard library's types, and those behind features, as serde reads them.
