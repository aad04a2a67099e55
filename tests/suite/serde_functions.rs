//! Fields that are read by a function, and flattened fields.
