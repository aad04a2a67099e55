use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::text::{EXCERPT, one_line, quoted};
use super::{Code, Fault, Path};

/// Why the model stopped: the provider's own word, and what it means.
///
/// Any provider's word converts. One that is not listed fails closed.
///
/// ```
/// use contract_core::{Stop, StopClass};
///
/// assert_eq!(Stop::from("end_turn").class(), StopClass::Clean);
/// assert_eq!(Stop::from("MAX_TOKENS").class(), StopClass::Truncated);
/// assert_eq!(Stop::from("brand_new_reason").class(), StopClass::Unknown);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stop {
    class: StopClass,
    word: Cow<'static, str>,
}

/// What a stop reason means for the reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StopClass {
    /// The model finished. Only such a reply is read.
    Clean,
    /// The reply hit a token limit.
    Truncated,
    /// The provider refused or filtered it.
    Declined,
    /// We ended a stream, because its text so far could no longer pass. No provider's word means this.
    Aborted,
    /// Anything else, or no reason at all.
    Unknown,
}

impl Stop {
    pub(crate) const ABORTED: Self = Self { class: StopClass::Aborted, word: Cow::Borrowed("aborted") };
    /// The provider held the reply to the schema itself, and sent it back inside an error.
    pub(crate) const FAILED_GENERATION: Self =
        Self { class: StopClass::Unknown, word: Cow::Borrowed("failed_generation") };

    /// A stop reason whose meaning you know better than its word shows, such as OpenAI's `stop`
    /// beside a refusal.
    pub fn new(class: StopClass, word: impl Into<Cow<'static, str>>) -> Self {
        Self { class, word: word.into() }
    }

    /// What the reason means.
    pub fn class(&self) -> StopClass {
        self.class
    }

    /// The provider's word. It is empty if there was none.
    pub fn as_str(&self) -> &str {
        &self.word
    }

    /// Whether the model finished its reply.
    #[inline]
    pub fn is_clean(&self) -> bool {
        self.class == StopClass::Clean
    }

    /// Takes a later stop reason from the same stream. It replaces only a missing or clean one, so
    /// that a bad stop is never forgotten. An empty one is ignored.
    pub(crate) fn update(&mut self, later: Self) {
        if !later.word.is_empty() && (self.word.is_empty() || self.is_clean()) {
            *self = later;
        }
    }

    /// Whether the text is looked at. That of an aborted stream is, but only for its faults.
    #[inline]
    pub(crate) fn allows_decoding(&self) -> bool {
        matches!(self.class, StopClass::Clean | StopClass::Aborted)
    }

    /// Whether the provider's advice is to send the same request again, with no complaint.
    pub(crate) fn is_transient(&self) -> bool {
        TRANSIENT.contains(&self.as_str())
    }

    /// If the stop is not clean, the fault that is reported in place of any in the text.
    pub(crate) fn fault(&self) -> Option<Fault> {
        let (code, message) = match self.class {
            StopClass::Clean => return None,
            StopClass::Truncated => (Code::Truncated, "the reply was cut off at the token limit"),
            StopClass::Aborted => (Code::Truncated, "the reply was cut off"),
            StopClass::Declined => (Code::Declined, "the provider declined to answer"),
            StopClass::Unknown if *self == Self::FAILED_GENERATION => {
                (Code::UnknownStop, "the provider found that the reply did not have the form that was asked for")
            }
            StopClass::Unknown => (Code::UnknownStop, "the reply did not end normally"),
        };
        let message = match self.as_str() {
            "" => format!("{message} (no stop reason)"),
            word => format!("{message} (stop reason {})", quoted(word)),
        };
        Some(Fault::new(Path::root(), code, message))
    }
}

macro_rules! words {
    ($($class:ident: $($word:literal)*;)*) => {
        impl From<&str> for Stop {
            #[inline]
            fn from(word: &str) -> Self {
                match word {
                    $($($word => Self::new(StopClass::$class, $word),)*)*
                    _ => unlisted(word),
                }
            }
        }
    };
}

// `stop_sequence` is left out because it can cut JSON anywhere.
words! {
    Clean: "stop" "end_turn" "tool_calls" "tool_use" "completed" "STOP" "eos" "eos_token";
    Truncated: "length" "max_tokens" "model_context_window_exceeded" "MAX_TOKENS" "CONTINUATION"
        "max_output_tokens" "incomplete/max_output_tokens" "model_length";
    Declined: "refusal" "content_filter" "incomplete/content_filter" "content_filtered"
        "guardrail_intervened" "SAFETY" "RECITATION" "LANGUAGE" "BLOCKLIST" "PROHIBITED_CONTENT"
        "SPII" "ESCALATION" "MODEL_ARMOR" "PUP_LIMITED_DISABLED" "IMAGE_SAFETY"
        "IMAGE_PROHIBITED_CONTENT" "IMAGE_RECITATION" "JAILBREAK" "BLOCKED_REASON_UNSPECIFIED";
}

/// Words of the class `Unknown` that blame the provider and not the reply. This one is Anthropic's.
const TRANSIENT: [&str; 1] = ["schema_enforcement_failed"];

#[cold]
fn unlisted(word: &str) -> Stop {
    // Gemini's reasons for blocking a prompt are refusals, whatever they are called.
    let class = if word.starts_with("blockReason/") { StopClass::Declined } else { StopClass::Unknown };
    Stop::new(class, word.to_owned())
}

impl From<&String> for Stop {
    fn from(word: &String) -> Self {
        word.as_str().into()
    }
}

impl From<String> for Stop {
    fn from(word: String) -> Self {
        word.as_str().into()
    }
}

impl From<&Stop> for Stop {
    fn from(stop: &Stop) -> Self {
        stop.clone()
    }
}

/// A missing reason is [`StopClass::Unknown`].
impl<T: Into<Stop>> From<Option<T>> for Stop {
    fn from(word: Option<T>) -> Self {
        word.map(Into::into).unwrap_or_default()
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        one_line(&self.word, EXCERPT).fmt(f)
    }
}

/// No reason at all.
impl Default for Stop {
    fn default() -> Self {
        Self::new(StopClass::Unknown, "")
    }
}
