//! How an exchange ends. Every ending keeps the evidence.

use std::borrow::Cow;
use std::sync::Arc;
use std::{fmt, io};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{BoxError, Message, Reply, SetupError, Usage};
use crate::decode::Limits;
use crate::report::text::{EXCERPT, one_line};
use crate::report::{Fault, Kind, Rejection, Stop};

/// A value that has passed every check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Accepted<T> {
    /// The checked value.
    pub value: T,
    /// Every attempt. The last is the one that passed.
    pub evidence: Evidence,
}

impl<T> Accepted<T> {
    /// The model's turn, to append to the history when the conversation goes on. After a
    /// [turn](super::ToolList::turn), use [`to_messages`](Self::to_messages).
    pub fn to_message(&self) -> Message {
        self.evidence.attempts.last().map_or_else(|| Message::assistant(""), |attempt| attempt.reply.to_message())
    }
}

/// What happened in one exchange. It goes through serde, for a review queue or an audit log, and
/// holds no prompt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Evidence {
    pub(super) trace_id: String,
    pub(super) attempts: Vec<Attempt>,
}

impl Evidence {
    /// The caller's id for the exchange, or a fresh one. Logs and the journal carry it too.
    pub fn trace_id(&self) -> &str {
        &self.trace_id
    }

    /// Every reply that came, in order.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    /// The tokens of all attempts, failed ones included. See [`Usage::incomplete`].
    pub fn usage(&self) -> Usage {
        self.attempts.iter().map(Attempt::usage).sum()
    }

    /// The [rejected items](Attempt::rejected_items) of the last reply. In an [`Accepted`], they are
    /// the `Err`s in the value.
    pub fn rejected_items(&self) -> &[Rejection] {
        self.attempts.last().map_or(&[], Attempt::rejected_items)
    }

    /// Ends an error's `Debug` with the trace id, and the kind and codes of each attempt.
    fn outline(&self, error: &mut fmt::DebugStruct<'_, '_>) -> fmt::Result {
        let verdict =
            |attempt: &Attempt| attempt.rejection().map_or_else(|| "no verdict".to_owned(), Rejection::summary);
        let attempts: Vec<_> = self.attempts.iter().map(verdict).collect();
        error.field("trace_id", &self.trace_id).field("attempts", &attempts).finish_non_exhaustive()
    }
}

/// One reply, and what was wrong with it.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub(super) reply: Reply,
    pub(super) rejection: Option<Rejection>,
    pub(super) rejected_items: Vec<Rejection>,
    pub(super) fallback: bool,
    pub(super) journal_error: Option<Arc<io::Error>>,
}

impl Attempt {
    /// The reply as received.
    pub fn reply(&self) -> &Reply {
        &self.reply
    }

    /// The text or arguments that were checked.
    pub fn raw(&self) -> Cow<'_, str> {
        self.reply.raw()
    }

    /// Why the model stopped.
    pub fn stop(&self) -> &Stop {
        self.reply.stop()
    }

    /// The tokens that the call took.
    pub fn usage(&self) -> Usage {
        self.reply.usage()
    }

    /// Why the reply was rejected. There is none if it passed, or if a failure kept it from a verdict.
    pub fn rejection(&self) -> Option<&Rejection> {
        self.rejection.as_ref()
    }

    /// The rejection's faults, or none.
    pub fn faults(&self) -> &[Fault] {
        self.rejection().map_or(&[], Rejection::faults)
    }

    /// The rejection in each `Result` of a reply that passed its contract, in text order. For
    /// [`Calls`](super::Calls) and a turn, their paths start with the index of the call. A turn's
    /// [bad calls](super::BadCall) are among them.
    pub fn rejected_items(&self) -> &[Rejection] {
        &self.rejected_items
    }

    /// Whether the fallback model gave this reply.
    pub fn is_fallback(&self) -> bool {
        self.fallback
    }

    /// Why this attempt is missing from the journal, if writing it failed.
    pub fn journal_error(&self) -> Option<&io::Error> {
        self.journal_error.as_deref()
    }
}

/// The serde form of an [`Attempt`]. Users store it, so keys may only be added, with defaults.
#[derive(Serialize, Deserialize)]
struct StoredAttempt<'a> {
    #[serde(flatten)]
    reply: Cow<'a, Reply>,
    fallback: bool,
    kind: Option<Kind>,
    faults: Cow<'a, [Fault]>,
    omitted: usize,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    rejected_items: Cow<'a, [Rejection]>,
}

/// The keys of its [`Reply`], `fallback`, the rejection's `kind`, `faults` and `omitted`, and any
/// `rejected_items`.
impl Serialize for Attempt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredAttempt {
            reply: Cow::Borrowed(&self.reply),
            fallback: self.fallback,
            kind: self.rejection().map(Rejection::kind),
            faults: self.faults().into(),
            omitted: self.rejection().map_or(0, Rejection::omitted),
            rejected_items: self.rejected_items().into(),
        };
        stored.serialize(serializer)
    }
}

/// The journal's error is not stored. Of the faults past the cap, the count and the gravest kind are.
impl<'de> Deserialize<'de> for Attempt {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredAttempt { reply, fallback, kind, faults, omitted, rejected_items } =
            StoredAttempt::deserialize(deserializer)?;
        if kind.is_some() == faults.is_empty() {
            return Err(de::Error::custom("an attempt must have both `kind` and `faults`, or neither"));
        }
        let rejection = kind.map(|kind| {
            Rejection::new(&reply.raw(), reply.stop.clone(), faults.into(), Limits::DEFAULT.complaint_bytes)
                .omitting(omitted, [kind].into_iter())
        });
        Ok(Self {
            reply: reply.into_owned(),
            rejection,
            rejected_items: rejected_items.into(),
            fallback,
            journal_error: None,
        })
    }
}

/// Why an exchange gave no value. Its `Display` and `Debug` have no text of a prompt, source or
/// reply; [`evidence`](Self::evidence) has the replies.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The models answered, and no reply passed. This is the one to escalate.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The model function failed.
    #[error("the model call failed")]
    Model(#[source] Failure),
    /// The verify step could not do its work, so the reply neither passed nor failed.
    #[error("the verify step failed")]
    Verify(#[source] Failure),
    /// Nothing was sent.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

impl Error {
    /// The attempts so far. There is none if nothing was sent.
    pub fn evidence(&self) -> Option<&Evidence> {
        match self {
            Self::Refused(refusal) => Some(refusal.evidence()),
            Self::Model(failure) | Self::Verify(failure) => Some(&failure.evidence),
            Self::Setup(_) => None,
        }
    }
}

/// An exchange in which no reply passed, with all that a person needs to take over.
#[derive(Clone)]
pub struct Refusal(pub(super) Box<Refused>);

#[derive(Clone)]
pub(super) struct Refused {
    pub last: Rejection,
    pub evidence: Evidence,
    pub system: String,
    pub messages: Vec<Message>,
    #[cfg_attr(not(feature = "documents"), expect(dead_code))]
    pub was_cut: bool,
}

impl Refusal {
    /// The kind of the last rejection.
    pub fn kind(&self) -> Kind {
        self.0.last.kind()
    }

    /// Why the last reply was rejected.
    pub fn rejection(&self) -> &Rejection {
        &self.0.last
    }

    /// Every attempt.
    pub fn evidence(&self) -> &Evidence {
        &self.0.evidence
    }

    /// The system prompt.
    pub fn system(&self) -> &str {
        &self.0.system
    }

    /// The caller's messages.
    pub fn messages(&self) -> &[Message] {
        &self.0.messages
    }

    /// Whether any reply ran out of room.
    #[cfg(feature = "documents")]
    pub(crate) fn was_cut(&self) -> bool {
        self.0.was_cut
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (count, trace) = (self.evidence().attempts.len(), one_line(self.evidence().trace_id(), EXCERPT));
        let plural = if count == 1 { "" } else { "s" };
        write!(f, "refused as {} after {count} attempt{plural}, trace {trace}", self.rejection().summary())
    }
}

impl fmt::Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.evidence().outline(f.debug_struct("Refusal").field("kind", &self.kind()))
    }
}

impl std::error::Error for Refusal {}

/// An error of your model function or verify step, with the attempts before it.
#[non_exhaustive]
pub struct Failure {
    /// The error. Downcast it to get your own type back.
    pub cause: BoxError,
    /// The attempts so far.
    pub evidence: Evidence,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.evidence.outline(f.debug_struct("Failure").field("cause", &self.cause))
    }
}

impl std::error::Error for Failure {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.source()
    }
}

/// What a provider sent along with an error. As that error's source, it reaches the evidence
/// through any model function.
#[derive(Clone, thiserror::Error)]
#[error("the response was left unfinished")]
pub(crate) struct Unfinished(pub Reply);

impl fmt::Debug for Unfinished {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Unfinished").finish_non_exhaustive()
    }
}

impl Unfinished {
    pub fn behind<'e>(error: &'e (dyn std::error::Error + 'static)) -> Option<&'e Reply> {
        std::iter::successors(Some(error), |error| error.source())
            .find_map(|error| Some(&error.downcast_ref::<Self>()?.0))
    }
}
