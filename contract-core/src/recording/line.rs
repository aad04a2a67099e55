//! One line of the file. Keys may only be added, with defaults.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::key::Key;
use crate::jsonl::{describe, torn};
use crate::model::{Delta, Reply, RequestedForm, Usage};
use crate::report::{Stop, StopClass};

const VERSION: u64 = 1;

/// How every line starts.
const START: &[u8] = br#"{"recording":"#;

#[derive(Serialize, Deserialize)]
pub(super) struct Line<O, E> {
    /// The format's version.
    recording: u64,
    pub key: Key,
    pub request: O,
    pub outcome: E,
}

/// What came of a request. The index reads it with no `R` and `P`, to pass over the text.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome<R, P> {
    Reply(R),
    /// A stream, as far as it was read.
    Cut(P),
    /// It went into a batch file. Its result is to be marked with this.
    Batched(RequestedForm),
    /// It did not fit the model's context, which makes `extract` split a window.
    TooLong,
}

pub(super) type Entry<'a> = Outcome<Cow<'a, Reply>, Cow<'a, [Piece]>>;
pub(super) type Head = Outcome<IgnoredAny, IgnoredAny>;

impl<O, E> Line<O, E> {
    pub fn new(key: Key, request: O, outcome: E) -> Self {
        Self { recording: VERSION, key, request, outcome }
    }

    /// Gives `None` for what a crash left of a line.
    pub fn read<'a>(text: &'a [u8]) -> Result<Option<Self>, String>
    where
        Self: Deserialize<'a>,
    {
        #[derive(Deserialize)]
        struct Version {
            recording: u64,
        }

        let error = match serde_json::from_slice::<Self>(text) {
            Ok(line) if line.recording == VERSION => return Ok(Some(line)),
            other => other.err(),
        };
        match (serde_json::from_slice(text), error) {
            (Ok(Version { recording: VERSION }), Some(error)) => Err(describe(&error)),
            (Ok(Version { recording }), _) => {
                Err(format!("it is of format {recording}, and this version of the library reads format {VERSION}"))
            }
            _ if torn(text, START).is_some() => Ok(None),
            (Err(error), _) if text.starts_with(START) => {
                Err(format!("{}; each line is one JSON object, and ends in LF or CRLF", describe(&error)))
            }
            _ => Err("it is no line of a recording; a journal, cases and a batch each need their own file".to_owned()),
        }
    }
}

/// A [`Delta`] before the last.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Piece {
    Begin(Box<Reply>),
    Text(String),
    Prose(String),
    Stop(StopClass, String),
    Usage(Usage),
}

impl Piece {
    pub fn of(delta: &Delta) -> Option<Self> {
        Some(match delta {
            Delta::Begin(reply) => Self::Begin(Box::new(reply.clone())),
            Delta::Text(text) => Self::Text(text.clone()),
            Delta::Prose(text) => Self::Prose(text.clone()),
            Delta::Stop(stop) => Self::Stop(stop.class(), stop.as_str().to_owned()),
            Delta::Usage(usage) => Self::Usage(*usage),
            Delta::Done(_) => return None,
        })
    }

    pub fn into_delta(self) -> Delta {
        match self {
            Self::Begin(reply) => Delta::Begin(*reply),
            Self::Text(text) => Delta::Text(text),
            Self::Prose(text) => Delta::Prose(text),
            Self::Stop(class, word) => Delta::Stop(Stop::new(class, word)),
            Self::Usage(usage) => Delta::Usage(usage),
        }
    }
}
