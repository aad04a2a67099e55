//! A passage of a source, and where it stands.

use std::fmt;
use std::ops::{Deref, Range};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A passage of a [`Source`](crate::Source), in the source's own words rather than the model's.
///
/// ```
/// use contract_core::Source;
///
/// let quote = Source::new("a two‑day job").quote("two-day").unwrap();
/// assert_eq!(quote.as_str(), "two‑day");
/// assert_eq!(quote.span(), 2..11);
/// ```
///
/// Quotes sort by position. Serde stores one as `{"text": "two‑day", "start": 2, "end": 11}`;
/// reading it back checks that the span is as long as the text, and consults no source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quote {
    start: usize,
    text: String,
}

impl Quote {
    /// A quote that claims to begin at byte `start`, for tests. Nothing checks the claim.
    pub fn new(text: impl Into<String>, start: usize) -> Self {
        let text = text.into();
        Self { start, text }
    }

    /// The source's own words.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Where the words stand, as a byte range of the source's text.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start.saturating_add(self.text.len())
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
}

impl Serialize for Quote {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (text, Range { start, end }) = (self.as_str(), self.span());
        Stored { text, start, end }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Quote {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { text, start, end } = Stored::<String>::deserialize(deserializer)?;
        if end.checked_sub(start) != Some(text.len()) {
            return Err(D::Error::custom(format_args!(
                "the span {start}..{end} does not fit a text of {} bytes",
                text.len()
            )));
        }
        Ok(Self { start, text })
    }
}
