//! Literal matching of a quote against a document. `docs/grounding.md` states the rules.
//!
//! Both sides are cut into [`piece`]s and rewritten by [`fold`]. Separators that have more than
//! one reading, such as a hyphen at a line's end, are kept beside the folded text as [`gap`]s, so
//! one substring [`search`] finds every candidate. A candidate is a match if its gaps agree with
//! the quote's and both its ends pass the [`boundary`] test, which keeps words and
//! [`numbers`] whole. A long source that is searched often gets an [`index`].

mod boundary;
mod chars;
mod choice;
mod dates;
mod fold;
mod gap;
mod hint;
mod index;
mod locate;
mod numbers;
mod piece;
mod quote;
mod search;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(crate) use self::choice::Candidates;
pub(crate) use self::dates::Date;
use self::fold::Folded;
use self::index::Index;
pub use self::locate::Location;
use self::numbers::sign;
use self::piece::Original;
pub use self::quote::Quote;
use self::search::Matches;

/// A document to quote from.
///
/// ```
/// use contract_core::Source;
///
/// let source = Source::new("It’s the ﬁnal agree-\nment: 115 mg.");
///
/// let quote = source.quote("It's the final agreement").unwrap();
/// assert_eq!(quote.as_str(), "It’s the ﬁnal agree-\nment");
///
/// assert_eq!(source.find("15 mg"), None);
/// ```
///
/// Matching is literal but for typesetting: whitespace, the shapes of quotation marks and dashes,
/// ligatures, invisible characters, canonical Unicode equivalence and line wraps. A match never
/// starts or ends inside a number, a combining sequence or a word of a script with letter case.
///
/// The first search prepares the text. Later searches, other threads and clones share that work.
#[derive(Clone)]
pub struct Source {
    // `Arc<str>` would copy the caller's `String`.
    text: Arc<String>,
    ignore_case: bool,
    notation: numbers::Notation,
    date_order: dates::Order,
    prepared: Arc<Prepared>,
}

/// The work that searches share.
#[derive(Default)]
struct Prepared {
    folded: OnceLock<Folded>,
    index: Index,
    lines: OnceLock<locate::Lines>,
    numbers: numbers::Numbers,
    dates: dates::Dates,
}

impl Source {
    /// A source in which letter case counts.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: Arc::new(text.into()),
            ignore_case: false,
            notation: Default::default(),
            date_order: Default::default(),
            prepared: Arc::default(),
        }
    }

    /// Lets a quote differ from the source in letter case.
    ///
    /// ```
    /// # use contract_core::Source;
    /// let source = Source::new("Hauptstraße 5").ignore_case();
    /// assert_eq!(source.find("HAUPTSTRASSE"), Some(0..12));
    /// ```
    #[must_use]
    pub fn ignore_case(mut self) -> Self {
        if !self.ignore_case {
            self.ignore_case = true;
            self.prepared = Arc::default();
        }
        self
    }

    /// The text as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The first occurrence of `quote`, as a byte range of [`text`](Self::text).
    ///
    /// Whitespace around the quote is ignored, and a blank quote occurs nowhere.
    pub fn find(&self, quote: &str) -> Option<Range<usize>> {
        self.prepared.index.find(self.original(), self.folded(), quote)
    }

    /// Every occurrence of `quote` in text order, overlapping ones included.
    ///
    /// ```
    /// # use contract_core::Source;
    /// let source = Source::new("pay now, repay or pay later");
    /// assert!(source.find_all("pay").eq([0..3, 18..21]));
    /// ```
    pub fn find_all<'a>(&'a self, quote: &str) -> impl Iterator<Item = Range<usize>> + use<'a> {
        Matches::new(self.original(), self.folded(), quote)
    }

    /// The first occurrence of `quote`, in the source's own words.
    pub fn quote(&self, quote: &str) -> Option<Quote> {
        let candidates = Candidates::new(self, quote)?;
        Some(self.quote_at(candidates.first_from(0), !candidates.is_certain()))
    }

    /// All that [`find_all`](Self::find_all) gives.
    pub(crate) fn occurrences(&self, quote: &str) -> Arc<[Range<usize>]> {
        self.find_all(quote).collect()
    }

    /// Whether `quote` is this source's own words at its span, and a match that could be found today.
    pub(crate) fn has_quote(&self, quote: &Quote) -> bool {
        let span = quote.span();
        self.text.get(span.clone()) == Some(quote.as_str())
            && !is_blank(quote)
            && boundary::may_start(&self.text, span.start, sign::opens(quote))
            && boundary::may_end(&self.text, span.end)
    }

    /// A short passage that resembles `quote`. It words a hint and never decides a match.
    pub(crate) fn nearest(&self, quote: &str) -> Option<&str> {
        hint::nearest(self.original(), self.folded(), quote)
    }

    fn original(&self) -> Original<'_> {
        Original { text: &self.text, ignore_case: self.ignore_case }
    }

    fn folded(&self) -> &Folded {
        self.prepared.folded.get_or_init(|| Folded::source(self.original()))
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source").field("len", &self.text.len()).field("ignore_case", &self.ignore_case).finish()
    }
}

/// Whether `text` holds nothing but whitespace and invisible characters.
#[inline]
pub(crate) fn is_blank(text: &str) -> bool {
    !text.as_bytes().first().is_some_and(u8::is_ascii_graphic) && is_all_blank(text)
}

#[inline(never)]
fn is_all_blank(text: &str) -> bool {
    text.chars().all(chars::is_blank)
}

#[cfg(test)]
mod tests {
    use super::is_blank;

    #[test]
    fn blank_text_has_nothing_to_see() {
        for text in ["", " \t\r\n", "\u{A0}\u{200B}\u{AD}\u{FEFF}"] {
            assert!(is_blank(text), "{text:?}");
        }
        for text in ["a", " -", "\u{200B}月"] {
            assert!(!is_blank(text), "{text:?}");
        }
    }
}
