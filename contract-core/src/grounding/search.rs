//! The occurrences of a quote in a folded source.

use std::ops::Range;

use memchr::memmem;

use super::boundary;
use super::chars::{Blanks, hyphenates, is_blank, is_dash, is_invisible, last_base};
use super::fold::{Folded, Tracer};
use super::gap::{Comparer, Gap};
use super::numbers::sign;
use super::piece::{Original, after_dash};

/// The spans of the original text that a quote matches, in order.
pub(super) struct Matches<'a> {
    text: &'a str,
    source: &'a Folded,
    needle: Needle,
    candidates: Candidates,
    starts: Tracer<'a>,
    ends: Tracer<'a>,
    gaps: Comparer<'a>,
    judged: u64,
}

impl<'a> Matches<'a> {
    pub(super) fn new(original: Original<'a>, source: &'a Folded, quote: &str) -> Self {
        Self {
            text: original.text,
            source,
            needle: Needle::new(quote, original.ignore_case),
            candidates: Candidates::default(),
            starts: Tracer::new(original, source),
            ends: Tracer::new(original, source),
            gaps: Comparer::new(&source.gaps, source.text.len()),
            judged: 0,
        }
    }

    /// The folded quote.
    pub(super) fn needle(&self) -> &[u8] {
        self.needle.folded.text.as_bytes()
    }

    /// How many candidates have been judged.
    pub(super) fn judged(&self) -> u64 {
        self.judged
    }

    /// The match at this place of the folded source, if there is one. Rising places are traced fastest.
    pub(super) fn at(&mut self, at: usize) -> Option<Range<usize>> {
        let occurs = !self.gaps.is_spent() && self.source.text.as_bytes()[at..].starts_with(self.needle());
        occurs.then(|| self.confirm(at))?
    }

    /// The span of the candidate at `at`, if it is a match.
    fn confirm(&mut self, at: usize) -> Option<Range<usize>> {
        self.judged += 1;
        let Folded { text, gaps, .. } = &self.needle.folded;
        let start = self.needle.widen_start(self.text, self.starts.start(at)?)?;
        if !boundary::may_start(self.text, start, self.needle.signed) {
            return None;
        }
        self.ends.catch_up(&self.starts);
        let end = self.needle.widen_end(self.text, self.ends.end(at + text.len())?)?;
        let matched = boundary::may_end(self.text, end) && self.gaps.agrees(at, gaps, text.len());
        matched.then_some(start..end)
    }
}

impl Iterator for Matches<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        while !self.gaps.is_spent() {
            let (haystack, needle) = (&self.source.text, &self.needle.folded.text);
            let at = self.candidates.next(haystack.as_bytes(), needle.as_bytes())?;
            if let Some(span) = self.confirm(at) {
                return Some(span);
            }
        }
        None
    }
}

/// Every place of the folded source at which [`Matches::confirm`] could let some quote start.
pub(super) fn starts<'a>(original: Original<'a>, source: &'a Folded) -> impl Iterator<Item = usize> {
    let (text, mut tracer) = (original.text, Tracer::new(original, source));
    let may_start = move |start: usize| {
        // A quote that opens with a sign may start at fewer places, and at no others.
        boundary::may_start(text, start, false)
            // A quote's leading dash is not part of its needle.
            || text[..start].trim_end_matches(is_blank).ends_with(is_dash)
    };
    let visible = source.text.char_indices().filter(|&(_, c)| c != ' ');
    visible.map(|(at, _)| at).filter(move |&at| tracer.start(at).is_some_and(may_start))
}

/// A folded quote.
///
/// Whether a dash beside a letter is text or a gap depends on what is on its other side, which
/// at the edge of a quote is unknown. Such a dash is set aside and looked for in the original.
struct Needle {
    folded: Folded,
    /// What stands between a leading dash and the first letter.
    leading_dash: Option<Gap>,
    trailing_dash: bool,
    /// See [`sign::opens`]. The fold makes all dashes alike, so this is noted before it.
    signed: bool,
}

impl Needle {
    fn new(quote: &str, ignore_case: bool) -> Self {
        let mut text = quote.trim_matches(is_blank);
        let signed = sign::opens(text);
        let (mut leading_dash, mut trailing_dash) = (None, false);
        if let Some(rest) = text.strip_prefix(is_dash) {
            let blanks = Blanks::leading(rest);
            if rest[blanks.len..].starts_with(hyphenates) {
                leading_dash = Some(after_dash(text, text.len() - rest.len(), &blanks));
                text = &rest[blanks.len..];
            }
        }
        if let Some(rest) = text.strip_suffix(is_dash)
            && last_base(rest).is_some_and(hyphenates)
        {
            trailing_dash = true;
            text = rest;
        }
        let folded = Folded::quote(Original { text, ignore_case });
        Self { folded, leading_dash, trailing_dash, signed }
    }

    fn widen_start(&self, text: &str, start: usize) -> Option<usize> {
        let Some(gap) = self.leading_dash else {
            return Some(start);
        };
        let through_dash = text[..start].trim_end_matches(is_blank);
        let before = through_dash.strip_suffix(is_dash)?;
        let found = after_dash(text, through_dash.len(), &Blanks::leading(&text[through_dash.len()..]));
        found.agrees(gap).then_some(before.len())
    }

    fn widen_end(&self, text: &str, end: usize) -> Option<usize> {
        if !self.trailing_dash {
            return Some(end);
        }
        let after = text[end..].trim_start_matches(is_invisible).strip_prefix(is_dash)?;
        Some(text.len() - after.len())
    }
}

/// Every place where a needle's bytes occur, overlapping ones too, in linear time.
///
/// Searching afresh one byte after each hit would compare the whole needle at every byte of
/// `aaaa…`. But the next hit is at least one period on, and one that is exactly there needs only
/// its last period compared. Any other is over half a needle away, which pays for a new search.
#[derive(Default)]
struct Candidates {
    last: Option<usize>,
    /// Worked out when a second hit is asked for, which is rare.
    period: Option<usize>,
}

impl Candidates {
    fn next(&mut self, haystack: &[u8], needle: &[u8]) -> Option<usize> {
        if needle.is_empty() {
            return None;
        }
        let at = match self.last {
            None => find(haystack, needle)?,
            Some(last) => {
                let period = *self.period.get_or_insert_with(|| period(needle));
                let from = last + period;
                if haystack[last + needle.len()..].starts_with(&needle[needle.len() - period..]) {
                    from
                } else {
                    from + find(&haystack[from..], needle)?
                }
            }
        };
        self.last = Some(at);
        Some(at)
    }
}

/// `memmem` takes time to prepare for each byte of a needle, and so many nearly always tell its place.
const HEAD: usize = 16;
/// Up to this many bytes, preparing a search takes about as long as running it.
const SHORT_HAYSTACK: usize = 4096;
/// After so many false heads the whole needle is sought, which keeps the time linear.
const FALSE_HEADS: usize = 4;

/// The first occurrence of `needle`.
fn find(haystack: &[u8], needle: &[u8]) -> Option<usize> {
    let mut from = 0;
    if needle.len() > HEAD && haystack.len() <= SHORT_HAYSTACK {
        let head = memmem::Finder::new(&needle[..HEAD]);
        for _ in 0..FALSE_HEADS {
            from += head.find(&haystack[from..])?;
            if haystack[from..].starts_with(needle) {
                return Some(from);
            }
            from += 1;
        }
    }
    Some(from + memmem::find(&haystack[from..], needle)?)
}

/// The least shift at which `needle` agrees with itself, from Knuth, Morris and Pratt's table.
fn period(needle: &[u8]) -> usize {
    let mut borders = vec![0; needle.len()];
    let mut border = 0;
    for (at, &byte) in needle.iter().enumerate().skip(1) {
        while border > 0 && needle[border] != byte {
            border = borders[border - 1];
        }
        border += usize::from(needle[border] == byte);
        borders[at] = border;
    }
    needle.len() - border
}
