//! A passage of a source, and where it stands.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Source;

/// A passage of a [`Source`], in the source's own words rather than the model's.
///
/// ```
/// use contract_core::Source;
///
/// let quote = Source::new("a two‑day job").quote("two-day").unwrap();
/// assert_eq!(quote.as_str(), "two‑day");
/// assert_eq!(quote.span(), 2..11);
/// ```
///
/// Quotes sort by position. Serde stores one as `{"text": "two‑day", "start": 2, "end": 11}`,
/// with `"ambiguous": true` if it is, except in a binary format. Reading it back checks that the span is as long as the text, and consults no source.
#[derive(Clone, Debug)]
pub struct Quote {
    start: usize,
    text: String,
    ambiguous: bool,
}

impl Source {
    pub(crate) fn quote_at(&self, span: Range<usize>, ambiguous: bool) -> Quote {
        Quote {
            start: self.origin() + span.start,
            text: self.text().get(span).unwrap_or_default().to_owned(),
            ambiguous,
        }
    }
}

impl Quote {
    /// A quote that claims to begin at byte `start`, for tests. Nothing checks the claim.
    pub fn new(text: impl Into<String>, start: usize) -> Self {
        let text = text.into();
        Self { start, text, ambiguous: false }
    }

    /// The source's own words.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where the words stand, as a byte range of the source's text.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start.saturating_add(self.text.len())
    }

    /// Whether the words occur more than once, and nothing settled which is meant. It is settled if they
    /// occur exactly once inside, or on the line of, a sibling quote that is not ambiguous itself.
    pub fn is_ambiguous(&self) -> bool {
        self.ambiguous
    }

    /// Two quotes of one passage are equal, however they came to be placed there.
    fn passage(&self) -> (usize, &str) {
        (self.start, &self.text)
    }
}

impl PartialEq for Quote {
    fn eq(&self, other: &Self) -> bool {
        self.passage() == other.passage()
    }
}

impl Eq for Quote {}

impl PartialOrd for Quote {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Quote {
    fn cmp(&self, other: &Self) -> Ordering {
        self.passage().cmp(&other.passage())
    }
}

impl Hash for Quote {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.passage().hash(state);
    }
}

impl Deref for Quote {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Quote {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Quote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Quote", expecting = "a quote with its text, start and end")]
struct Stored<T> {
    text: T,
    start: usize,
    end: usize,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    ambiguous: bool,
}

/// A binary format may count fields in place of naming them, so none can be optional.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Quote")]
struct Compact<T> {
    text: T,
    start: usize,
    end: usize,
}

impl Serialize for Quote {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (text, Range { start, end }) = (self.as_str(), self.span());
        let ambiguous = self.ambiguous;
        if !serializer.is_human_readable() {
            return Compact { text, start, end }.serialize(serializer);
        }
        Stored { text, start, end, ambiguous }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Quote {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { text, start, end, ambiguous } = if deserializer.is_human_readable() {
            Stored::<String>::deserialize(deserializer)?
        } else {
            let Compact { text, start, end } = Compact::deserialize(deserializer)?;
            Stored { text, start, end, ambiguous: false }
        };
        if end.checked_sub(start) != Some(text.len()) {
            return Err(D::Error::custom(format_args!(
                "the span {start}..{end} does not fit a text of {} bytes",
                text.len()
            )));
        }
        Ok(Self { start, text, ambiguous })
    }
}
