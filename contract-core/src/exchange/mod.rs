//! Layer 3: ask, check, repair, fall back, refuse.
//!
//! [`Exchange`] is a state machine without I/O. [`Ask::run`] and its relatives are thin loops over
//! it; drive it yourself if they do not suit.

mod answer;
mod ask;
mod cut;
mod drive;
mod label;
mod machine;
mod message;
mod model;
mod options;
mod outcome;
mod policy;
mod repair;
mod reply;
mod request;
mod script;
pub(crate) mod stream;
mod tools;
mod trace;
mod verify;

pub use answer::Answer;
#[doc(hidden)]
pub use answer::read;
pub(crate) use answer::wrapped_or_bare;
pub use ask::{Ask, Input};
pub use machine::{Candidate, Exchange, Step, Verdict};
pub(crate) use machine::{Failed, Recorder};
pub(crate) use message::Native;
pub use message::{Call, Message, Part, ToolResult, Turn};
pub use model::{AsyncModel, BoxError, IntoReply, Model, NoFallback};
pub(crate) use options::Options;
pub(crate) use outcome::Unfinished;
pub use outcome::{Accepted, Attempt, Error, Evidence, Failure, Refusal, SetupError};
pub use policy::Policy;
pub(crate) use reply::Asked;
pub use reply::{Reply, Usage};
pub use request::{Definition, Request, Wanted};
pub use script::Script;
pub use tools::{Called, Calls, ToolSet, Toolbox};
pub use verify::{Awaited, Direct, NoVerify, Verify, VerifyAsync};
