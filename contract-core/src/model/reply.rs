//! What a model sends back, and the tokens that it took.

use std::borrow::Cow;
use std::iter::Sum;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

use super::{Call, Message, Native, Turn};
use crate::report::{Stop, StopClass};

/// What a model sent back, not yet checked. Serde keeps all of it, so a stored reply is judged as
/// the original was.
///
/// ```
/// use contract_core::{Reply, Usage};
///
/// let reply = Reply::new(r#"{"stars": 4}"#, "end_turn").with_usage(Usage::new(120, 6));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    pub(crate) turn: Turn,
    /// Prose before the text, which is never the answer.
    pub(crate) preamble: String,
    pub(crate) stop: Stop,
    pub(crate) usage: Usage,
    pub(crate) model: Option<String>,
    pub(crate) refusal: Option<String>,
    pub(crate) asked: RequestedForm,
}

/// How the reply was asked for, which decides where its answer must be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RequestedForm {
    /// As a call, so that text is no answer.
    pub as_call: bool,
    /// Whether a root that is not an object was to be in a wrapper. Only a `provider::Wire` knows, so a reply
    /// that was built by hand has `None`.
    pub wrapped: Option<bool>,
    /// Whether the model was shown the schema, so that the prompt listed no fields.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub schema_shown: bool,
}

impl Reply {
    /// A reply of text, and the provider's word for why the model stopped.
    pub fn new(text: impl Into<String>, stop: impl Into<Stop>) -> Self {
        let turn = Turn { text: text.into(), ..Turn::default() };
        Self {
            turn,
            preamble: String::new(),
            stop: stop.into(),
            usage: Usage::default(),
            model: None,
            refusal: None,
            asked: RequestedForm::default(),
        }
    }

    /// A reply to a request for tool calls. There may be none.
    pub fn calling(calls: impl IntoIterator<Item = Call>, stop: impl Into<Stop>) -> Self {
        let mut reply = Self::new("", stop).with_calls(calls);
        reply.asked.as_call = true;
        reply
    }

    /// Adds calls beside the text. If there are any, they are the answer, and the text is not checked.
    #[must_use]
    pub fn with_calls(mut self, calls: impl IntoIterator<Item = Call>) -> Self {
        self.turn.calls.extend(calls);
        self.asked.as_call = self.answers_by_call();
        self
    }

    /// Sets the provider's words for why it declined. The reply is then declined, whatever its stop word.
    #[must_use]
    pub fn with_refusal(self, words: impl Into<String>) -> Self {
        let stop = Stop::new(StopClass::Declined, self.stop.as_str().to_owned());
        Self { stop, refusal: Some(words.into()), ..self }
    }

    /// Keeps the turn as its provider sent it, signatures included. The wire format called `format`
    /// gets `json` back from [`Turn::native`] when the turn is in a history.
    #[must_use]
    pub fn with_native(mut self, format: impl Into<Cow<'static, str>>, json: impl Into<String>) -> Self {
        self.turn.native = Some(Native { format: format.into(), json: json.into() });
        self
    }

    /// Sets the tokens that the call took.
    #[must_use]
    pub fn with_usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }

    /// Sets the name of the model that answered, for traces and the journal.
    #[must_use]
    pub fn with_model(self, model: impl Into<String>) -> Self {
        Self { model: Some(model.into()), ..self }
    }

    /// The text, without any thinking.
    pub fn text(&self) -> &str {
        &self.turn.text
    }

    /// All that the model said to the user.
    pub(crate) fn prose(&self) -> String {
        let parts = [&*self.preamble, self.text()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }

    /// The tools that the model called.
    pub fn calls(&self) -> &[Call] {
        &self.turn.calls
    }

    /// What is checked: the arguments of each call, a line apart, or else the text.
    pub fn raw(&self) -> Cow<'_, str> {
        match self.calls() {
            [] => Cow::Borrowed(self.text()),
            [call] => Cow::Borrowed(&call.arguments),
            calls => Cow::Owned(calls.iter().map(|call| &*call.arguments).collect::<Vec<_>>().join("\n")),
        }
    }

    /// Why the model stopped.
    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    /// The provider's own words or category for why it declined or failed, if it gave any.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    /// The tokens that the call took, as far as they were reported.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The name of the model that answered, if the provider gave it.
    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    /// Whether the answer is to be sought in the calls, and not in the text.
    pub(crate) fn answers_by_call(&self) -> bool {
        self.asked.as_call || !self.calls().is_empty()
    }

    /// Whether the provider said anything at all.
    pub(crate) fn is_evidence(&self) -> bool {
        !self.text().is_empty() || !self.calls().is_empty() || self.stop != Stop::default() || self.usage.total() > 0
    }

    /// The reply as a turn of the history, with any signatures that its provider wants back.
    pub fn to_message(&self) -> Message {
        Message::Assistant(self.turn.clone())
    }
}

/// Tokens taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// Cached tokens included.
    pub input: u64,
    /// Thinking included.
    pub output: u64,
    /// The part of `input` that was read from the provider's cache, and costs less.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_read: u64,
    /// The part of `input` that was written to the cache, and may cost more.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cache_write: u64,
    /// The part of `output` that was thinking, where the provider tells.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub reasoning: u64,
    /// Whether more were taken than are counted here, as when a stream ended before its provider had
    /// reported them all. A sum is incomplete if any part is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub incomplete: bool,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Usage {
    pub(crate) const UNREPORTED: Self = Self { incomplete: true, ..Self::new(0, 0) };

    /// From the counts of input and output tokens.
    pub const fn new(input: u64, output: u64) -> Self {
        Self { input, output, cache_read: 0, cache_write: 0, reasoning: 0, incomplete: false }
    }

    pub(crate) fn reported(input: Option<u64>, output: Option<u64>) -> Self {
        Self { incomplete: input.is_none() || output.is_none(), ..Self::new(input.unwrap_or(0), output.unwrap_or(0)) }
    }

    /// Input and output together.
    pub fn total(self) -> u64 {
        self.input.saturating_add(self.output)
    }
}

impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input: self.input.saturating_add(other.input),
            output: self.output.saturating_add(other.output),
            cache_read: self.cache_read.saturating_add(other.cache_read),
            cache_write: self.cache_write.saturating_add(other.cache_write),
            reasoning: self.reasoning.saturating_add(other.reasoning),
            incomplete: self.incomplete || other.incomplete,
        }
    }
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), Add::add)
    }
}
