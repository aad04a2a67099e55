//! The passage that a failed quote was most likely meant to be.
//!
//! A few short probes from the quote are looked up exactly. Each hit says where the quote would
//! lie, and the place that shares the most trigrams with it wins.

use memchr::memmem;

use super::chars::{floor, is_blank};
use super::fold::{Folded, Tracer};
use super::piece::Original;

/// How much of the quote is compared, and so about how long a hint is, in bytes.
const MAX_QUOTE: usize = 160;
/// How much of the source is searched, in bytes.
const MAX_SOURCE: usize = 1 << 20;
const PROBES: usize = 5;
const HITS_PER_PROBE: usize = 8;
/// How far a passage is widened to reach the end of a word, in bytes.
const MAX_WIDENING: usize = 24;

pub(super) fn nearest<'a>(original: Original<'a>, source: &Folded, quote: &str) -> Option<&'a str> {
    let quote = quote.trim_start_matches(is_blank);
    let text = quote[..floor(quote, MAX_QUOTE)].trim_end_matches(is_blank);
    let quote = Folded::quote(Original { text, ..original }).text;
    let start = best_place(source.text.as_bytes(), quote.as_bytes())?;
    let end = source.text.len().min(start + quote.len());

    let mut tracer = Tracer::new(original, source);
    let mut whole = (start..end).filter(|&at| source.text.is_char_boundary(at));
    let from = whole.find_map(|at| tracer.start(at))?;
    let whole = (start + 1..=end).filter(|&at| source.text.is_char_boundary(at));
    let to = whole.rev().find_map(|at| tracer.end(at))?;

    // Blanks that the fold dropped can make the original far longer than the quote.
    let to = floor(original.text, to.min(from + 2 * MAX_QUOTE));
    (from < to).then(|| whole_words(original.text, from, to))
}

/// Where in `source` a passage starts that has at least half its trigrams in `quote`.
fn best_place(source: &[u8], quote: &[u8]) -> Option<usize> {
    if quote.len() < 3 {
        return None;
    }
    let mut trigrams = [false; 1 << 12];
    for trigram in quote.windows(3) {
        trigrams[hash(trigram)] = true;
    }

    let searched = &source[..source.len().min(MAX_SOURCE)];
    let probe_len = (quote.len() / 3).clamp(3, 12);
    let (mut best, mut best_score) = (None, (quote.len() - 3) / 2);
    for probe in 0..PROBES {
        let offset = (quote.len() - probe_len) * probe / (PROBES - 1);
        for hit in memmem::find_iter(searched, &quote[offset..][..probe_len]).take(HITS_PER_PROBE) {
            let start = hit.saturating_sub(offset);
            let passage = source[start..].windows(3).take(quote.len() - 2);
            let score = passage.filter(|trigram| trigrams[hash(trigram)]).count();
            if score > best_score {
                (best, best_score) = (Some(start), score);
            }
        }
    }
    best
}

/// Twelve bits, by Fibonacci hashing.
fn hash(trigram: &[u8]) -> usize {
    let bytes = u32::from_le_bytes([trigram[0], trigram[1], trigram[2], 0]);
    (bytes.wrapping_mul(0x9E37_79B9) >> 20) as usize
}

/// Widens a passage to whitespace close by, so that the hint for `15 mg` is `115 mg`.
fn whole_words(text: &str, from: usize, to: usize) -> &str {
    let passage = &text[from..to];
    let from = to - passage.trim_start().len();
    let to = from + passage.trim().len();
    let before = &text[floor(text, from.saturating_sub(MAX_WIDENING))..from];
    let after = &text[to..floor(text, to + MAX_WIDENING)];
    let left = before.rsplit(char::is_whitespace).next().map_or(0, str::len);
    let right = after.split(char::is_whitespace).next().map_or(0, str::len);
    &text[from - left..to + right]
}

#[cfg(test)]
mod tests {
    use crate::Source;

    #[test]
    fn shows_the_passage_that_was_altered() {
        let source = Source::new("Welcome.\nThe fee is 40 euros a month. Take 115 mg of the ﬁrst.");
        let nearest = |quote| source.nearest(quote);
        assert_eq!(nearest("The fee is 90 euros a month."), Some("The fee is 40 euros a month."));
        assert_eq!(nearest("15 mg"), Some("115 mg"));
        assert_eq!(nearest("mg of the firs"), Some("mg of the ﬁrst."));
        assert_eq!(nearest("Dogs are allowed inside"), None);
        assert_eq!(nearest(" \u{200B}"), None);
    }

    #[test]
    fn stays_short() {
        let source = Source::new(format!("one two{}three four", " ".repeat(100_000)));
        assert!(source.nearest("one two three five").unwrap().len() < 400);
        let source = Source::new("会议".repeat(100_000));
        assert!(source.nearest(&"会议".repeat(9_000)).unwrap().len() < 400);
    }

    #[test]
    fn takes_any_stretch_of_awkward_text() {
        let text = "ﬃ…\u{200B}e\u{301}月\n曜 -\r\n🇩🇪İ\u{958}  a-\nb “ß”";
        let cuts = || (0..=text.len()).filter(|&at| text.is_char_boundary(at));
        for source in [Source::new(text), Source::new(text).ignore_case()] {
            for (from, to) in cuts().flat_map(|from| cuts().map(move |to| (from, to))) {
                let stretch = text.get(from..to).unwrap_or_default();
                source.nearest(&format!("x{stretch}"));
                source.nearest(&format!("{stretch}é"));
            }
        }
    }
}
