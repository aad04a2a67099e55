//! [`Decode`](super::Decode) for the types that a contract is built from. Start at `scalar.rs`.

mod foreign;
#[cfg(any(feature = "chrono", feature = "jiff", feature = "url", feature = "uuid"))]
mod formats;
mod list;
mod map;
mod number;
mod scalar;
mod strict;
mod value;
mod wrapper;

#[cfg(feature = "rust_decimal")]
mod decimal;

pub use map::MapKey;
