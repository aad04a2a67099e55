//! Why a request could not be made.

use std::fmt;

use crate::report::Rejection;

/// A mistake in the program, found before any request.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A worked example would teach the model to break the contract.
    #[error("example {} of `{contract}` does not meet its own contract: {}; the error's `rejection` has the details", index + 1, rejection.summary())]
    BadExample {
        /// The contract's name.
        contract: &'static str,
        /// Which of its examples, from 0.
        index: usize,
        /// What is wrong with it.
        rejection: Rejection,
    },
    /// The history is empty.
    #[error("the request has no messages")]
    NoMessages,
    /// A window that was given to an extraction is no part of its source.
    #[error("the window {0:?} is not inside the source, or cuts a character; windows are ranges of bytes")]
    BadWindow(std::ops::Range<usize>),
    /// A list of tools was narrowed by a name that is not in it.
    #[error("there is no tool {name:?} in the list, which has {known:?}")]
    UnknownTool {
        /// The name that was given.
        name: String,
        /// The names in the list.
        known: Vec<String>,
    },
    /// Two tools, or a tool and the final answer, have this name.
    #[error("the name {0:?} is taken by another tool; rename one, or leave one out")]
    DuplicateTool(String),
}

impl fmt::Debug for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadExample { .. } => f.debug_tuple("BadExample").field(&self.to_string()).finish(),
            Self::NoMessages => f.write_str("NoMessages"),
            Self::BadWindow(span) => f.debug_tuple("BadWindow").field(span).finish(),
            Self::UnknownTool { .. } => f.debug_tuple("UnknownTool").field(&self.to_string()).finish(),
            Self::DuplicateTool(name) => f.debug_tuple("DuplicateTool").field(name).finish(),
        }
    }
}
