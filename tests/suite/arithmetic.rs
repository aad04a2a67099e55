//! Arithmetic in a rule neither wraps nor panics.
