//! [`Decode`](super::Decode) for the types that a contract is built from. Start at `scalar.rs`.

mod duration;
mod foreign;
#[cfg(any(feature = "chrono", feature = "jiff", feature = "time", feature = "url", feature = "uuid"))]
mod formats;
#[cfg(feature = "indexmap")]
mod indexed;
mod list;
mod map;
mod net;
mod number;
pub(crate) mod parsed;
mod path;
pub(crate) mod result;
mod scalar;
mod value;
mod wrapper;

#[cfg(feature = "rust_decimal")]
mod decimal;

pub use map::MapKey;
