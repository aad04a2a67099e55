//! Ask, check, repair, fall back, refuse.
//!
//! Start at [`Ask`], which puts a request together. [`Exchange`] is the state machine, and has no
//! I/O. [`Ask::run`] and its relatives share one loop over it; drive it yourself if they do not suit.

mod answer;
mod ask;
mod cut;
mod drive;
mod label;
mod machine;
mod outcome;
mod policy;
mod repair;
mod source;
mod tool_list;
mod tools;
mod trace;
mod turn;
mod verify;

pub(crate) use crate::model::Options;
pub(crate) use crate::model::RequestedForm;
pub use crate::model::Script;
pub use crate::model::{AsyncModel, BoxAsyncModel, BoxError, IntoReply, Model, NoFallback};
pub use crate::model::{Call, Message, Part, ToolResult, Turn};
pub use crate::model::{Definition, Request, SetupError, Wanted};
pub use crate::model::{Reply, Usage};
pub use answer::Answer;
#[doc(hidden)]
pub use answer::{Payload, Received, check_payload};
#[cfg(feature = "documents")]
pub(crate) use ask::Settings;
pub use ask::{Ask, Input};
pub(crate) use drive::{Caller, drive, finish_blocking};
pub use machine::{Candidate, Exchange, Step, Verdict};
pub(crate) use machine::{Failed, Recorder};
pub(crate) use outcome::Unfinished;
pub use outcome::{Accepted, Attempt, Error, Evidence, Failure, Refusal};
pub use policy::Policy;
pub(crate) use source::ContractSource;
#[cfg(feature = "jsonschema")]
pub(crate) use source::RunTimeContract;
pub use tool_list::ToolList;
pub(crate) use tools::check_arguments;
pub use tools::{Called, Calls, ToolSet, Toolbox};
pub use turn::{BadCall, CallVerdict, NoAnswer, TurnOutcome};
pub use verify::{Awaited, Direct, NoVerify, Verify, VerifyAsync};
