//! The built-in client: a [`Wire`](crate::provider::Wire) on reqwest, blocking and async. It knows no
//! provider: the wire's format says what to send, and where.
//!
//! Start at [`Client`]. Its [`Builder`] checks the settings, and `send.rs` makes one call.
//!
//! ```no_run
//! use contract_core::Contract;
//! use contract_core::http::Client;
//! use contract_core::provider::Provider;
//!
//! #[derive(Contract)]
//! struct Rating {
//!     stars: u8,
//! }
//!
//! let client = Client::from_env(Provider::Anthropic, "claude-sonnet-5-6")?;
//! let rating = Rating::request("Good, but late.").run(&client)?.value;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod client;
mod config;
mod credentials;
mod environment;
mod pause;
mod retry;
mod runtime;
mod secrets;
mod send;
mod streamed;

pub use client::Client;
pub use config::Builder;
pub use credentials::Outgoing;
/// The version that [`Builder::http_client`] takes.
pub use reqwest;
