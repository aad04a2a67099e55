//! What is said to a model and what it says back, in no provider's format.

mod message;
mod options;
mod reply;
mod request;
mod script;
mod streaming;
mod traits;

pub(crate) use message::Native;
pub use message::{Call, Message, Part, ToolResult, Turn};
pub(crate) use options::Options;
pub(crate) use reply::Asked;
pub use reply::{Reply, Usage};
pub use request::{Definition, Request, Wanted};
pub use script::Script;
pub(crate) use streaming::Ready;
pub use streaming::{AsyncStreamModel, Delta, StreamModel};
pub use traits::{AsyncModel, BoxError, IntoReply, Model, NoFallback};
