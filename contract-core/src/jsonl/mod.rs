//! Files of JSON Lines, as people save them and as a crash leaves them.
//!
//! [`Lines`] reads one, and [`Log`] appends to one. `slips.rs` words what is wrong with a line.

mod lines;
mod log;
mod slips;

use std::io;
use std::path::Path;

pub(crate) use lines::Lines;
pub(crate) use log::{Log, torn};
pub(crate) use slips::{describe, members, no_mistyped_key};

/// `error`, with the file's name.
pub(crate) fn about(path: &Path, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}
