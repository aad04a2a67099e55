//! What an evaluation takes from the end of an exchange or an extraction.

use std::iter;

use serde::Serialize;

use super::node::Node;
use super::serializer::to_node;
#[cfg(feature = "documents")]
use crate::documents::{Extraction, Incomplete};
use crate::exchange::{Accepted, Error, Evidence, Usage};
use crate::report::text::one_line;

/// What the `run` of a request or of an extraction returns, for a value that is `Serialize`.
#[diagnostic::on_unimplemented(note = "return the result of `run` as it is, and derive `Serialize` for the contract")]
pub trait Outcome {
    #[doc(hidden)]
    fn answer(self) -> Answer;
}

pub struct Answer {
    /// The value, or why there is no verdict.
    pub(super) value: Result<Node, String>,
    pub(super) refusal: Option<String>,
    pub(super) usage: Usage,
    pub(super) is_unordered: bool,
}

impl Answer {
    fn new(value: Result<Node, String>, usage: Usage) -> Self {
        Self { value, refusal: None, usage, is_unordered: false }
    }
}

impl<T: Serialize> Outcome for Result<Accepted<T>, Error> {
    fn answer(self) -> Answer {
        match self {
            Ok(accepted) => Answer::new(serialized(&accepted.value), accepted.evidence.usage()),
            Err(Error::Refused(refusal)) => Answer {
                refusal: Some(refusal.rejection().summary()),
                ..Answer::new(Ok(Node::Rejected), refusal.evidence().usage())
            },
            Err(error) => {
                Answer::new(Err(with_causes(&error)), error.evidence().map(Evidence::usage).unwrap_or_default())
            }
        }
    }
}

#[cfg(feature = "documents")]
impl<T: Serialize> Outcome for Result<Extraction<T>, Incomplete<T>> {
    fn answer(self) -> Answer {
        match self {
            Ok(found) => Answer { is_unordered: true, ..Answer::new(serialized(&found.items), found.usage()) },
            Err(incomplete) => {
                let usage = incomplete.found.usage();
                // A refused window is the model's answer, and would be again. Any other gap is an accident.
                match incomplete.gaps.iter().find(|gap| !matches!(*gap.error, Error::Refused(_))) {
                    Some(gap) => Answer::new(Err(format!("{incomplete}: {}", with_causes(&*gap.error))), usage),
                    None => Answer {
                        refusal: Some(with_causes(&incomplete)),
                        is_unordered: true,
                        ..Answer::new(Ok(Node::Rejected), usage)
                    },
                }
            }
        }
    }
}

fn serialized(value: &impl Serialize) -> Result<Node, String> {
    to_node(value).map_err(|error| format!("the value cannot be serialised: {}", with_causes(&error)))
}

fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = iter::successors(Some(error), |error| error.source()).take(8);
    causes.map(|error| one_line(error, 300).to_string()).collect::<Vec<_>>().join(": ")
}
