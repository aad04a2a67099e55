//! Layer 3: ask, check, repair, fall back, refuse.
//!
//! [`Exchange`] is a state machine without I/O. [`Ask::run`] and its relatives are thin loops over
//! it; drive it yourself if they do not suit.

mod answer;
pub(crate) mod ask;
mod cut;
mod drive;
mod label;
mod machine;
mod outcome;
mod policy;
mod repair;
mod tools;
mod trace;
mod verify;

pub(crate) use crate::model::Asked;
pub(crate) use crate::model::Native;
pub(crate) use crate::model::Options;
pub use crate::model::Script;
pub use crate::model::{AsyncModel, BoxError, IntoReply, Model, NoFallback};
pub use crate::model::{Call, Message, Part, ToolResult, Turn};
pub use crate::model::{Definition, Request, Wanted};
pub use crate::model::{Reply, Usage};
pub use answer::Answer;
#[doc(hidden)]
pub use answer::read;
pub(crate) use answer::wrapped_or_bare;
pub use ask::{Ask, Input};
pub use machine::{Candidate, Exchange, Step, Verdict};
pub(crate) use machine::{Failed, Recorder};
pub(crate) use outcome::Unfinished;
pub use outcome::{Accepted, Attempt, Error, Evidence, Failure, Refusal, SetupError};
pub use policy::Policy;
pub use tools::{Called, Calls, ToolSet, Toolbox};
pub use verify::{Awaited, Direct, NoVerify, Verify, VerifyAsync};
