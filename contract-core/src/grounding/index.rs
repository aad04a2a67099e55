//! Many quotes in one source, without reading the source for each.
//!
//! A scan is the fastest way to find a few quotes. Once scans have cost about as much as an index
//! would, the places where a match may start are sorted by the text that follows them. The index
//! only proposes candidates: [`Matches`] judges them, as it does a scan's.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::fold::Folded;
use super::piece::Original;
use super::search::{self, Matches};

/// What it costs to judge a place, in bytes scanned. An index judges every byte.
const JUDGING: u64 = 256;
/// How many bytes the places are sorted by. With no limit, repetitive text would take quadratic time.
const DEPTH: usize = 1024;
/// A search that costs no more than judging this many places is not worth avoiding.
const FEW: usize = 16;

#[derive(Default)]
pub(super) struct Index {
    /// What scans have cost so far, in bytes.
    scanned: AtomicU64,
    starts: OnceLock<Vec<u32>>,
}

impl Index {
    /// Gives `each` the matches of `quote` in order, until it breaks. Tells whether the answer is worth remembering.
    #[inline]
    pub(super) fn search(
        &self,
        (original, source): (Original<'_>, &Folded),
        quote: &str,
        mut each: impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> bool {
        let (mut matches, text) = (Matches::new(original, source, quote), source.text.as_bytes());
        if matches.needle().is_empty() {
            return false;
        }
        if self.scanned.load(Ordering::Relaxed) <= JUDGING * text.len() as u64 || u32::try_from(text.len()).is_err() {
            let read = matches.find(|span| each(span.clone()).is_break()).map_or(text.len(), |span| span.end);
            let cost = read as u64 + JUDGING * matches.judged();
            if cost > JUDGING * FEW as u64 {
                self.scanned.fetch_add(cost, Ordering::Relaxed);
            }
            return false;
        }
        let starts = self.starts.get_or_init(|| sorted(text, search::starts(original, source)));
        let candidates = followed_by(matches.needle(), text, starts);
        // Past the sorted depth each candidate has to be compared, which a scan does in linear time.
        if matches.needle().len().saturating_sub(DEPTH).saturating_mul(candidates.len()) > text.len() {
            let _ = matches.try_for_each(each);
        } else {
            let mut places = candidates.to_vec();
            places.sort_unstable();
            let _ = places.into_iter().filter_map(|at| matches.at(at as usize)).try_for_each(each);
        }
        candidates.len() > FEW
    }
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
