//! One type definition drives both ends of a model call.

mod api;
#[allow(missing_docs, reason = "most of what is `pub` there is only for generated code")]
mod contract;
pub mod exchange;
#[cfg(feature = "http")]
pub mod http;
pub mod journal;
pub mod provider;
mod report;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use api::{Contract, Tools};
pub use contract::decode::Decode;
pub use contract::{Limits, Quote, Source};
pub use contract_derive::{Contract, Tools};
pub use exchange::{Accepted, Call, Called, Error, Message, Part, Policy, Refusal, Reply, Request, Script, Usage};
pub use journal::Journal;
pub use provider::Checked;
pub use report::{Code, Fault, Kind, Path, Rejection, Segment, Stop, StopClass};
pub use schemars::Schema;

/// Checking a reply as it arrives, and showing it before it is whole.
pub mod stream {
    pub use crate::contract::partial::{Draft, Partial, Preview};
    pub use crate::exchange::stream::{
        AsyncStreamModel, Checker, Delta, Event, Items, Provisional, StreamModel, Text, Views, Watch,
    };
}
