//! The built-in client: a [`Wire`](crate::provider::Wire) on reqwest, blocking and async. It knows no
//! provider: the wire's format says what to send, and where.
//!
//! Start at [`Client`]. Its [`Builder`] checks the settings, and `send.rs` makes one call with its retries.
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
mod environment;
mod runtime;
mod secrets;
mod send;

pub use client::Client;
pub use config::Builder;
