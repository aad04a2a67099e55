//! What each provider takes and sends. None of it does I/O, so it works with any HTTP client.
//!
//! Start at [`Wire`], which writes requests and reads responses in the format that a [`Provider`] names.
//! To speak another API, see [`format`](mod@format). A [`Dialect`] cuts a schema down to what a provider takes.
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
pub mod format;
mod list;
#[cfg(feature = "sse")]
mod reader;
mod stops;
mod wire;

// The built-in formats, and what OpenAI's two share.
mod anthropic;
mod bedrock;
mod chat;
mod cloud;
mod gemini;
mod openai;
mod responses;

pub use crate::interop::Checked;
pub use dialect::{Adapted, Dialect, Moved, SchemaError};
pub use error::{ErrorKind, ProviderError};
pub use format::plan::Mode;
pub use list::Provider;
#[cfg(feature = "http")]
pub(crate) use reader::RESPONSE_BYTES;
#[cfg(feature = "sse")]
pub use reader::StreamReader;
pub use wire::Wire;
