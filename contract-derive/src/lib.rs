//! The derive macros of `contract-core`.
