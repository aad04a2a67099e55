//! What is said to a model and what it says back, in no provider's format.
//!
//! Start at [`Model`], a function from a [`Request`] to a [`Reply`]. `streaming.rs` has the same for a
//! reply in pieces. Users find these names in `exchange` and `stream`.

mod boxed;
mod message;
mod options;
mod reply;
mod request;
mod script;
mod setup;
mod stored;
mod streaming;
mod traits;

pub use boxed::{BoxAsyncModel, BoxAsyncStreamModel, BoxStreamModel};
pub(crate) use message::Native;
pub use message::{Call, Message, Part, ToolResult, Turn};
pub(crate) use options::Options;
pub(crate) use reply::RequestedForm;
pub use reply::{Reply, Usage};
pub(crate) use request::Sent;
pub use request::{Definition, Request, Wanted};
pub use script::Script;
pub use setup::SetupError;
#[cfg(feature = "recording")]
pub(crate) use streaming::in_pieces;
pub use streaming::{AsyncStreamModel, Delta, StreamModel};
pub(crate) use streaming::{Ready, Resend};
pub use traits::{AsyncModel, BoxError, IntoReply, Model, NoFallback};
