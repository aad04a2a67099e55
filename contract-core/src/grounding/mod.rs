//! Literal matching of a quote against a document. `docs/reference/matching.md` states the rules.
//!
//! A source is searched in each of its [`view`]s: copies with some [`edit`]s made, such as decoding
//! entities or taking out markup, and a map back. Most texts have one view, which is the text itself.
//!
//! Both sides are cut into [`piece`]s and rewritten by [`fold`]. Separators that have more than
//! one reading, such as a hyphen at a line's end, are kept beside the folded text as [`gap`]s, so
//! one substring [`search`] finds every candidate. A candidate is a match if its gaps agree with
//! the quote's and both its ends pass the [`boundary`] test, which keeps words and
//! [`numbers`] whole. A long source that is searched often gets an [`index`].

mod answers;
mod boundary;
mod chars;
mod choice;
mod dates;
mod edit;
mod fold;
mod gap;
mod hint;
mod index;
mod locate;
#[cfg(feature = "markdown")]
mod markdown;
mod marks;
mod numbers;
mod piece;
mod quote;
mod scan;
mod search;
mod view;
mod window;

use std::fmt;
use std::iter::from_fn;
use std::ops::{ControlFlow, Range};
use std::sync::{Arc, OnceLock};

pub(crate) use self::choice::Candidates;
use smallvec::SmallVec;

use self::answers::{Answers, Wanted};
pub(crate) use self::dates::Date;
use self::edit::{Edit, Layer};
pub use self::locate::Location;
use self::numbers::sign;
pub use self::quote::Quote;
use self::search::Matches;
use self::view::View;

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
/// ligatures, invisible characters, HTML entities, canonical Unicode equivalence and line wraps. A match
/// never starts or ends inside a number, a combining sequence or a word of a script with letter case.
///
/// The first search prepares the text. Later searches, other threads and clones share that work.
#[derive(Clone)]
pub struct Source {
    // `Arc<str>` would copy the caller's `String`.
    text: Arc<String>,
    /// Markdown's markup and the skipped ranges, in no order.
    markup: Arc<[Edit]>,
    ignore_case: bool,
    notation: numbers::Notation,
    date_order: dates::Order,
    whole: Option<window::Whole>,
    prepared: Arc<Prepared>,
}

/// The work that searches share.
#[derive(Default)]
struct Prepared {
    views: OnceLock<Vec<View>>,
    answers: Answers,
    lines: OnceLock<locate::Lines>,
    numbers: numbers::Numbers,
    dates: dates::Dates,
    sorted_markup: OnceLock<window::SortedMarkup>,
}

impl Source {
    /// A source in which letter case counts.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: Arc::new(text.into()),
            markup: Arc::default(),
            ignore_case: false,
            notation: Default::default(),
            date_order: Default::default(),
            whole: None,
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

    /// Lets a quote leave out these byte ranges, such as footers or the `> ` before each line of a mail.
    ///
    /// ```
    /// # use contract_core::Source;
    /// let text = "The fee is not\nPage 1\n\x0crefundable.";
    /// let source = Source::new(text).skipping(text.match_indices("Page 1").map(|(at, s)| at..at + s.len()));
    /// assert_eq!(source.find("not refundable"), Some(11..33));
    /// assert_eq!(source.find("not Page 1 refundable"), Some(11..33));
    /// ```
    ///
    /// A quote leaves out all the ranges that it runs over, or none. They may come in any order and overlap,
    /// and add to those of earlier calls. An offset inside a character, or past the end, counts as the
    /// boundary before it.
    #[must_use]
    pub fn skipping(self, ranges: impl IntoIterator<Item = Range<usize>>) -> Self {
        let ranges = ranges.into_iter().map(|range| self.clamp(range)).filter(|range| !range.is_empty());
        let skipped = ranges.map(|range| Edit { range, with: "".into(), layer: Layer::Skipped });
        let markup = self.markup.iter().cloned().chain(skipped).collect();
        Self { markup, prepared: Arc::default(), ..self }
    }

    /// The text as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The first occurrence of `quote`, as a byte range of [`text`](Self::text).
    ///
    /// Whitespace around the quote is ignored, and a blank quote occurs nowhere.
    pub fn find(&self, quote: &str) -> Option<Range<usize>> {
        match self.prepared.answers.get(quote, Wanted::First) {
            Some(known) => known.first().cloned(),
            None => self.search(quote, Wanted::First).first().cloned(),
        }
    }

    /// Every occurrence of `quote` in text order, overlapping ones included.
    ///
    /// ```
    /// # use contract_core::Source;
    /// let source = Source::new("pay now, repay or pay later");
    /// assert!(source.find_all("pay").eq([0..3, 18..21]));
    /// ```
    pub fn find_all<'a>(&'a self, quote: &str) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let mut scans = Vec::new();
        for spelling in view::spellings(quote) {
            for view in self.views() {
                let (original, folded) = view.fold(self.ignore_case);
                let matches = Matches::new(original, folded, &spelling);
                scans.push(matches.filter_map(move |span| self.trace(view, span)).peekable());
            }
        }
        from_fn(move || {
            let (start, end) =
                scans.iter_mut().filter_map(|scan| scan.peek().map(|span| (span.start, span.end))).min()?;
            for scan in &mut scans {
                scan.next_if(|span| span.start == start);
            }
            Some(start..end)
        })
    }

    /// The first occurrence of `quote`, in the source's own words.
    pub fn quote(&self, quote: &str) -> Option<Quote> {
        let candidates = Candidates::new(self, quote)?;
        Some(self.quote_at(candidates.first_from(0), !candidates.is_certain()))
    }

    /// All that [`find_all`](Self::find_all) gives, without a scan for each of many quotes.
    pub(crate) fn occurrences(&self, quote: &str) -> Arc<[Range<usize>]> {
        self.prepared.answers.get(quote, Wanted::All).unwrap_or_else(|| self.search(quote, Wanted::All)[..].into())
    }

    /// Whether `quote` is this source's own words at its span, and a match that could be found today.
    pub(crate) fn has_quote(&self, quote: &Quote) -> bool {
        let whole = self.whole();
        whole.text.get(quote.span()) == Some(quote.as_str()) && whole.is_whole(&quote.span())
    }

    /// A short passage that resembles `quote`. It words a hint and never decides a match.
    pub(crate) fn nearest(&self, quote: &str) -> Option<&str> {
        let (original, folded) = self.views().last()?.fold(self.ignore_case);
        hint::nearest(original, folded, quote)
    }

    /// The text as it is shown, with this source's settings, and where `span` is in it. `None` if that is
    /// the text as written, as it always is for the source that this returns.
    ///
    /// A span is shown without its markup and skipped ranges, unless it has nothing else. With no span,
    /// the skipped ranges stay.
    pub(crate) fn rendered(&self, span: Option<&Range<usize>>) -> Option<(Self, Option<Range<usize>>)> {
        let views = self.views();
        let (view, span) = match span {
            None => (views.iter().rfind(|view| !view.skips)?, None),
            Some(span) => {
                let shown = views.iter().rev().find_map(|view| Some((view, Some(view.shown(span)?))));
                shown.unwrap_or((views.first()?, Some(0..0)))
            }
        };
        let (prepared, text) = (Arc::clone(view.prepared()?), Arc::clone(&view.text));
        Some((Self { text, markup: Arc::default(), prepared, ..self.clone() }, span))
    }

    fn clamp(&self, range: Range<usize>) -> Range<usize> {
        let end = chars::floor(&self.text, range.end);
        chars::floor(&self.text, range.start.min(end))..end
    }

    fn views(&self) -> &[View] {
        self.prepared.views.get_or_init(|| View::all(&self.text, &self.markup))
    }

    /// The `wanted` spans in text order, and with [`Wanted::First`] perhaps some later ones.
    fn search(&self, quote: &str, wanted: Wanted) -> SmallVec<[Range<usize>; 2]> {
        let (mut spans, mut costly) = (SmallVec::<[Range<usize>; 2]>::new(), false);
        for spelling in view::spellings(quote) {
            for view in self.views() {
                costly |= view.index.search(view.fold(self.ignore_case), &spelling, |span| {
                    let Some(span) = self.trace(view, span) else { return ControlFlow::Continue(()) };
                    spans.push(span);
                    if wanted == Wanted::First { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
            }
        }
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup_by_key(|span| span.start);
        if costly {
            self.prepared.answers.keep(quote, wanted, spans[..].into(), self.text.len());
        }
        spans
    }

    /// Where a match in `view` is written, unless markup is all that makes its boundaries.
    fn trace(&self, view: &View, span: Range<usize>) -> Option<Range<usize>> {
        let is_last = self.views().last().is_some_and(|last| std::ptr::eq(last, view));
        view.written(span).filter(|span| is_last || self.is_whole(span))
    }

    /// Whether `span` shows something, and cuts no word, number or entity. The most rendered view decides.
    /// An end inside what that view leaves out, such as a link's address, must pass where it is shown too.
    fn is_whole(&self, span: &Range<usize>) -> bool {
        for view in self.views().iter().rev() {
            let Some(Range { start, end }) = view.shown(span) else { continue };
            let text = view.text.as_str();
            if !(boundary::may_start(text, start, sign::opens(&text[start..end])) && boundary::may_end(text, end)) {
                return false;
            }
            if !view.cuts_edit(span) {
                return true;
            }
        }
        false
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
    use super::{Quote, Source, is_blank};

    #[test]
    fn a_span_is_read_as_it_is_shown() {
        let source = Source::new("&#36;5 and [3] &amp;lt;").skipping(Some(11..14));
        let shown = |span: Option<_>| {
            let (source, span) = source.rendered(span.as_ref()).unwrap();
            assert!(source.rendered(span.as_ref()).is_none());
            source.text()[span.unwrap_or(0..source.text().len())].to_owned()
        };
        assert_eq!([Some(0..14), Some(12..13), Some(2..4), None].map(shown), ["$5 and", "3", "", "$5 and [3] &lt;"]);
        assert!(Source::new("$5 & more").rendered(Some(&(0..2))).is_none());
    }

    #[test]
    fn a_stored_quote_cuts_no_entity_and_no_word_as_shown() {
        let source = Source::new("caf&eacute; un-\n[Page 1]\nsafe&nbsp;").skipping(Some(16..24));
        let has = |words| source.has_quote(&Quote::new(words, source.text().find(words).unwrap()));
        assert_eq!(["caf&eacute;", "un-\n[Page 1]\nsafe", "Page 1", "Page"].map(has), [true; 4]);
        assert_eq!(["caf", "eacute", "caf&eacute", "safe", "age 1", "&nbsp;"].map(has), [false; 6]);
    }

    #[test]
    fn a_slice_keeps_the_settings_and_the_skipped_ranges() {
        let source = Source::new("one [1] two [2] three").ignore_case().skipping([4..7, 12..15]);
        assert_eq!(source.window(5..99).find("TWO THREE"), Some(3..16));
        assert_eq!(source.window(99..100).text(), "");
    }

    #[test]
    fn occurrences_are_the_same_by_scan_by_index_and_from_memory() {
        let source = Source::new("R&amp;D or R&D, [1] or ".repeat(300)).skipping(Some(16..19));
        for quote in ["R&D", "R&amp;D, or", "or", "amp"].repeat(40) {
            assert_eq!(source.find(quote), source.find_all(quote).next());
            assert!(source.find_all(quote).eq(source.occurrences(quote).iter().cloned()), "{quote}");
        }
        assert!(std::sync::Arc::ptr_eq(&source.occurrences("or"), &source.occurrences("or")));
    }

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
