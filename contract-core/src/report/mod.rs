//! How a reply ended, and what was wrong with it.
//!
//! Start at [`Rejection`]: a list of [`Fault`]s, each with a [`Path`] and a [`Code`]. `stop.rs` has the
//! table of what each provider's stop words mean.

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
