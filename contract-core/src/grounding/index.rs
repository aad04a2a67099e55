//! Many quotes in one long source, without reading the source for each.
//!
//! A scan is the fastest way to find a few quotes. Once scans have cost about as much as an index
//! would, the places where a match may start are sorted by the text that follows them. The index
//! only proposes candidates: [`Matches`] judges them, as it does a scan's.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::chars::is_blank;
use super::fold::Folded;
use super::piece::Original;
use super::search::{self, Matches};

/// The lengths of folded text that get an index. A shorter one is scanned as quickly.
const INDEXED: Range<usize> = 2048..u32::MAX as usize;
/// What it costs to judge a place, in bytes scanned. An index judges every byte.
const JUDGING: u64 = 256;
/// How many bytes the places are sorted by. With no limit, repetitive text would take quadratic time.
const DEPTH: usize = 1024;
/// The answer for a quote with more candidates than this is remembered.
const FEW: usize = 16;

type Span = Option<Range<usize>>;

#[derive(Default)]
pub(super) struct Index {
    /// What scans have cost so far, in bytes.
    scanned: AtomicU64,
    starts: OnceLock<Vec<u32>>,
    /// How many candidates from the index have been judged. Past one for each byte, it is their ends
    /// that fail, so those are sorted too.
    judged: AtomicU64,
    /// The text backwards, and the places in that where a match may end.
    ends: OnceLock<(Vec<u8>, Vec<u32>)>,
    answers: Mutex<Answers>,
}

impl Index {
    /// The first match of `quote`.
    #[inline]
    pub(super) fn find(&self, original: Original<'_>, source: &Folded, quote: &str) -> Span {
        let (mut matches, text) = (Matches::new(original, source, quote), source.text.as_bytes());
        if !INDEXED.contains(&text.len()) || matches.needle().is_empty() {
            return matches.next();
        }
        if self.scanned.load(Ordering::Relaxed) < JUDGING * text.len() as u64 {
            let span = matches.next();
            let read = span.as_ref().map_or(text.len(), |span| span.end);
            self.scanned.fetch_add(read as u64 + JUDGING * matches.judged(), Ordering::Relaxed);
            return span;
        }
        let candidates = self.candidates(original, source, matches.needle());
        let count = candidates.places().len();
        let mut search = || {
            let len = matches.needle().len();
            // Past the sorted depth each candidate has to be compared, which a scan does in linear time.
            let span = if len.saturating_sub(DEPTH).saturating_mul(count) > text.len() {
                matches.next()
            } else {
                let mut heap: BinaryHeap<_> = candidates.starts(text.len(), len).map(Reverse).collect();
                matches.first_of(std::iter::from_fn(|| heap.pop().map(|Reverse(at)| at)))
            };
            self.judged.fetch_add(matches.judged(), Ordering::Relaxed);
            span
        };
        if count <= FEW {
            return search();
        }
        let quote = quote.trim_matches(is_blank);
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().spans.get(quote).cloned();
        known.unwrap_or_else(|| {
            let span = search();
            answers().keep(quote, span.clone(), text.len() / 2);
            span
        })
    }

    fn candidates(&self, original: Original<'_>, source: &Folded, needle: &[u8]) -> Candidates<'_> {
        let text = source.text.as_bytes();
        let starts = self.starts.get_or_init(|| sorted(text, search::starts(original, source)));
        let starts = followed_by(needle, text, starts);
        if starts.len() <= FEW || self.judged.load(Ordering::Relaxed) < text.len() as u64 {
            return Candidates::Starts(starts);
        }
        let (backwards, ends) = self.ends.get_or_init(|| {
            let backwards = reversed(text);
            let ends = sorted(&backwards, search::ends(original, source).map(|at| text.len() - at));
            (backwards, ends)
        });
        let ends = followed_by(&reversed(needle), backwards, ends);
        if ends.len() < starts.len() { Candidates::Ends(ends) } else { Candidates::Starts(starts) }
    }
}

/// Places that include every match of a needle.
enum Candidates<'a> {
    Starts(&'a [u32]),
    /// Counted from the end of the text.
    Ends(&'a [u32]),
}

impl Candidates<'_> {
    fn places(&self) -> &[u32] {
        let (Self::Starts(places) | Self::Ends(places)) = self;
        places
    }

    /// Where each starts, for a text and a needle of these lengths.
    fn starts(&self, text: usize, needle: usize) -> impl Iterator<Item = usize> {
        self.places().iter().filter_map(move |&at| match self {
            Self::Starts(_) => Some(at as usize),
            Self::Ends(_) => (text - at as usize).checked_sub(needle),
        })
    }
}

fn reversed(text: &[u8]) -> Vec<u8> {
    text.iter().rev().copied().collect()
}

fn sorted(text: &[u8], places: impl Iterator<Item = usize>) -> Vec<u32> {
    let mut places: Vec<_> = places.map(|at| at as u32).collect();
    places.shrink_to_fit();
    places.sort_unstable_by_key(|&at| following(text, at, DEPTH));
    places
}

/// Those of the [`sorted`] `places` at which the text goes on as `needle` does, up to the sorted depth.
fn followed_by<'a>(needle: &[u8], text: &[u8], places: &'a [u32]) -> &'a [u32] {
    let head = following(needle, 0, DEPTH);
    let places = &places[places.partition_point(|&at| following(text, at, head.len()) < head)..];
    &places[..places.partition_point(|&at| following(text, at, head.len()) == head)]
}

/// Up to `len` bytes from `at` on.
fn following(text: &[u8], at: u32, len: usize) -> &[u8] {
    let rest = &text[at as usize..];
    &rest[..len.min(rest.len())]
}

#[derive(Default)]
struct Answers {
    spans: HashMap<Box<str>, Span>,
    bytes: usize,
}

impl Answers {
    /// Starts afresh when `room` bytes are used up, as a source may outlive any number of quotes.
    fn keep(&mut self, quote: &str, span: Span, room: usize) {
        // A table that has just grown is half empty.
        let bytes = quote.len() + 2 * size_of::<(Box<str>, Span)>();
        if bytes > room {
            return;
        }
        if self.bytes + bytes > room {
            *self = Self::default();
        }
        self.bytes += bytes;
        self.spans.insert(quote.into(), span);
    }
}

#[cfg(test)]
mod tests {
    use super::Answers;

    #[test]
    fn answers_stay_within_their_room() {
        let mut answers = Answers::default();
        for number in 0..1000 {
            answers.keep(&"e".repeat(number), None, 800);
            assert!(answers.spans.keys().map(|quote| quote.len()).sum::<usize>() <= 800);
        }
    }
}
