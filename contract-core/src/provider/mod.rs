//! Layer 4: what each provider takes and sends. All of it is pure, so it works with any HTTP client.
//!
//! ```
//! use contract_core::provider::{Provider, Wire};
//! use contract_core::{Contract, Request};
//!
//! #[derive(Contract)]
//! struct Rating {
//!     #[contract(range(min = 1, max = 5))]
//!     stars: u8,
//! }
//!
//! # fn post(_: &str, _: String) -> (u16, &'static [u8]) {
//! #     (200, br#"{"content": [{"type": "text", "text": "{\"stars\": 4}"}], "stop_reason": "end_turn"}"#)
//! # }
//! let wire = Wire::new(Provider::Anthropic, "claude-sonnet-5-6");
//! let model = |request: &Request| {
//!     let (status, body) = post(&wire.path(), wire.encode(request)?);
//!     wire.decode(request, status, body)
//! };
//! assert_eq!(Rating::request("Good, but late.").run(model)?.value.stars, 4);
//! # Ok::<(), contract_core::Error>(())
//! ```

mod dialect;
mod echo;
pub(crate) mod error;
pub(crate) mod excerpt;
mod wire;

pub use crate::interop::Checked;
pub use dialect::{Adapted, Dialect, Moved, SchemaError};
pub use error::{ErrorKind, ProviderError};
#[cfg(feature = "http")]
pub(crate) use wire::RESPONSE_BYTES;
#[cfg(feature = "sse")]
pub use wire::StreamReader;
pub use wire::{Mode, Provider, Wire};
