//! A request that the file cannot answer, and why.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::fmt;
use std::path::PathBuf;

use super::key::{Mark, Outline};
use super::line::Outcome;
use crate::exchange::Failure;

/// A request that has no reply in the recording, and no model to ask. It has no text of a prompt or reply.
#[derive(Clone)]
pub struct Miss {
    pub(super) path: PathBuf,
    /// `None` if the request went into a batch.
    pub(super) changes: Option<Vec<Change>>,
}

impl Miss {
    /// The miss that caused `error`, such as an exchange's [`Error`](crate::Error).
    pub fn behind<'e>(error: &'e (dyn Error + 'static)) -> Option<&'e Self> {
        // A failure stands for its cause, which is therefore not its source.
        let cause = |error: &'e (dyn Error + 'static)| match error.downcast_ref::<Failure>() {
            Some(failure) => Some(&*failure.cause as _),
            None => error.source(),
        };
        std::iter::successors(Some(error), |&error| cause(error)).find_map(|error| error.downcast_ref())
    }

    /// Whether the request is in a [`Batch`](super::Batch), and waits for its result.
    pub fn is_batched(&self) -> bool {
        self.changes.is_none()
    }

    /// How the request differs from the nearest one in the file. A batched one is not compared.
    pub fn changes(&self) -> &[Change] {
        self.changes.as_deref().unwrap_or_default()
    }
}

/// One way in which a request differs from what was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Change {
    /// The file is empty, or is not there.
    NothingRecorded,
    /// No recorded request starts with this one's first message.
    NewInput,
    /// Recorded requests have the messages before this one, and none goes on or ends as this does. It counts from 0,
    /// without worked examples. A repair's messages change with the rules that the reply broke.
    Message(usize),
    /// The [`Identity`](super::Identity).
    Model,
    /// The caller's system prompt, or replacement for the contract's prompt.
    System,
    /// The contract or the tools: a schema, a description, an example, or the prompt made of them.
    Schema,
    /// The request's options.
    Options,
    /// The cap on output tokens.
    MaxTokens,
    /// How often the exchange had sent the same request before.
    Repeat,
    /// Nothing, but the recorded reply is a stream that was ended early, and more of it is needed.
    CutShort,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NothingRecorded => "the file is empty or does not exist",
            Self::NewInput => "the input is new",
            Self::Message(index) => return write!(f, "message {} is new or changed", index + 1),
            Self::Model => "the model, its name, its settings or its server changed",
            Self::System => "the system prompt changed",
            Self::Schema => "the schema, the tools or the prompt made of them changed",
            Self::Options => "the options changed",
            Self::MaxTokens => "`max_tokens` changed",
            Self::Repeat => "the exchange had sent it a different number of times before",
            Self::CutShort => "its stream was ended early, and more of it is needed",
        })
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} has no reply to this request", self.path.display())?;
        let Some(changes) = &self.changes else { return f.write_str(" yet; it is in the batch") };
        let mut changes = changes.iter().enumerate();
        changes.try_for_each(|(index, change)| write!(f, "{} {change}", if index == 0 { ":" } else { ";" }))
    }
}

impl fmt::Debug for Miss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Miss").field(&self.to_string()).finish()
    }
}

impl Error for Miss {}

/// The requests that have been answered.
#[derive(Default)]
pub(super) struct Outlines {
    by_history: HashMap<Option<Mark>, Vec<Outline>>,
    /// Every start of a history.
    starts: HashSet<Mark>,
}

impl Outlines {
    pub fn add<R, P>(&mut self, mut outline: Outline, outcome: &Outcome<R, P>) {
        if matches!(outcome, Outcome::Reply(_) | Outcome::Cut(_)) {
            let messages = std::mem::take(&mut outline.messages);
            self.by_history.entry(messages.last().copied()).or_default().push(outline);
            self.starts.extend(messages);
        }
    }

    pub fn changes(&self, request: &Outline) -> Vec<Change> {
        let differences = |other: &Outline| {
            let parts = [
                (Change::Model, request.model != other.model),
                (Change::System, request.system != other.system),
                (Change::Schema, request.schema != other.schema),
                (Change::Options, request.options != other.options),
                (Change::MaxTokens, request.max_tokens != other.max_tokens),
                (Change::Repeat, request.repeats != other.repeats),
            ];
            parts.into_iter().filter_map(|(change, differs)| differs.then_some(change))
        };
        let same_history = self.by_history.get(&request.messages.last().copied()).into_iter().flatten();
        // Of two that are as near, the later is more likely what the user last ran.
        if let Some(nearest) = same_history.rev().min_by_key(|other| differences(other).count()) {
            return differences(nearest).collect();
        }
        let known = request.messages.iter().take_while(|start| self.starts.contains(start)).count();
        vec![match known {
            _ if self.starts.is_empty() => Change::NothingRecorded,
            0 => Change::NewInput,
            known => Change::Message(known),
        }]
    }
}
