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
    answers: Mutex<Answers>,
}

impl Index {
    /// The first match of `quote`.
    #[inline]
    pub(super) fn find(&self, original: Original<'_>, source: &Folded, quote: &str) -> Span {
        let (mut matches, text) = (Matches::new(original, source, quote), source.text.as_bytes());
        if !INDEXED.contains(&text.len()) {
            return matches.next();
        }
        if self.scanned.load(Ordering::Relaxed) < JUDGING * text.len() as u64 {
            let span = matches.next();
            let read = span.as_ref().map_or(text.len(), |span| span.end);
            self.scanned.fetch_add(read as u64 + JUDGING * matches.judged(), Ordering::Relaxed);
            return span;
        }
        let starts = self.starts.get_or_init(|| {
            let mut starts: Vec<_> = search::starts(original, source).map(|at| at as u32).collect();
            starts.shrink_to_fit();
            starts.sort_unstable_by_key(|&at| following(text, at, DEPTH));
            starts
        });
        self.look_up(starts, text, matches, quote.trim_matches(is_blank))
    }

    fn look_up(&self, starts: &[u32], text: &[u8], mut matches: Matches<'_>, quote: &str) -> Span {
        let needle = Some(matches.needle()).filter(|needle| !needle.is_empty())?;
        let (len, head) = (needle.len(), following(needle, 0, DEPTH));
        let starts = &starts[starts.partition_point(|&at| following(text, at, head.len()) < head)..];
        let starts = &starts[..starts.partition_point(|&at| following(text, at, head.len()) == head)];

        let mut search = || {
            // Past the sorted depth each candidate has to be compared, which a scan does in linear time.
            if (len - len.min(DEPTH)).saturating_mul(starts.len()) > text.len() {
                return matches.next();
            }
            let mut heap: BinaryHeap<_> = starts.iter().map(|&at| Reverse(at as usize)).collect();
            matches.first_of(std::iter::from_fn(|| heap.pop().map(|Reverse(at)| at)))
        };
        if starts.len() <= FEW {
            return search();
        }
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let known = answers().spans.get(quote).cloned();
        known.unwrap_or_else(|| {
            let span = search();
            answers().keep(quote, span.clone(), text.len() / 2);
            span
        })
    }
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
