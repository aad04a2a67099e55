//! Every item of a document that is too long for one request. It needs the feature `documents`.
//!
//! Start at [`Extract`]. Each window of the text gets an exchange of its own, and their items are merged.

mod builder;
mod listed;
mod merge;
mod models;
mod outcome;
mod read;
mod windows;

pub use builder::Extract;
pub use outcome::{Extraction, Gap, Incomplete, Progress, Window};

/// What each window is asked for.
type Items<T> = Vec<Result<T, crate::report::Rejection>>;
