//! Layer 1: how a reply ended, and what was wrong with it.

mod code;
mod fault;
mod path;
mod rejection;
mod stop;
pub(crate) mod text;

pub(crate) use code::Kinds;
pub use code::{Code, Kind};
pub use fault::Fault;
pub use path::{Path, Segment};
pub use rejection::Rejection;
pub use stop::{Stop, StopClass};
