//! Cutting a text into windows that overlap.

use std::ops::Range;

use text_splitter::TextSplitter;

use crate::grounding::Source;

/// A window of at most this many characters is not split, as its halves might each hold only part of an item.
pub(super) const FLOOR: usize = 500;

/// The characters in which most items fit.
const ITEM: usize = 250;

/// The most characters in a window, and how many of them the next window may repeat.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub window: usize,
    pub overlap: Option<usize>,
}

impl Size {
    pub const DEFAULT: Self = Self { window: 8_000, overlap: None };

    /// Windows that cover all of `range` but its whitespace.
    pub fn cut(self, source: &Source, range: Range<usize>) -> Vec<Range<usize>> {
        let (text, mut windows) = (&source.text()[..range.end], Vec::new());
        let (mut start, mut covered) = (range.start, range.start);
        while let Some(window) = self.first_window(source, start..range.end) {
            if window.end <= covered {
                // What comes next does not fit beside this part of the overlap.
                start = window.end;
                continue;
            }
            covered = window.end;
            let is_last = text[covered..].trim_start().is_empty();
            start = if is_last { covered } else { self.next_start(source, &window) };
            windows.push(window);
        }
        windows
    }

    /// Smaller windows that cover `window`, unless it is at the floor.
    pub fn split(self, source: &Source, window: Range<usize>) -> Option<Vec<Range<usize>>> {
        let chars = source.text()[window.clone()].chars().count();
        // More than half, so that two windows still cover it when they overlap.
        (chars > FLOOR).then(|| Self { window: (chars / 8 * 5).max(FLOOR), ..self }.cut(source, window))
    }

    fn first_window(self, source: &Source, range: Range<usize>) -> Option<Range<usize>> {
        let rest = source.text()[range.clone()].trim_start();
        let start = range.end - rest.len();
        // The splitter scans all that it is given, so it gets little more than it needs.
        let ahead = &rest[..offset_of_char(rest, self.window.saturating_mul(2))];
        let chunk = TextSplitter::new(self.window).chunks(ahead).next()?;
        // A cut inside `1 500 000` would let a quote pass with part of the number.
        let ends = chunk.char_indices().rev().map(|(at, last)| start + at + last.len_utf8());
        let end = ends.take(ITEM).find(|&end| source.can_cut(end));
        Some(start..end.unwrap_or(start + chunk.len()))
    }

    /// The first line in the end of `window` that the next may repeat. Part of a line could read as another
    /// item, so only a line as long as a paragraph is entered midway.
    fn next_start(self, source: &Source, window: &Range<usize>) -> usize {
        let overlap = self.overlap.unwrap_or((self.window / 8).max(ITEM)).min(self.window / 2);
        let text = &source.text()[window.clone()];
        let tail = &text[text.char_indices().rev().nth(overlap).map_or(0, |(at, _)| at)..];
        let is_prose = || source.lines_of(&(window.end..window.end)).len() > ITEM.min(self.window);
        let sentence = || TextSplitter::new(1..=overlap.max(1)).chunk_indices(tail).nth(1).map(|(at, _)| at);
        let start = tail.find('\n').map(|at| at + 1).or_else(|| is_prose().then(sentence)?);
        let starts = (window.end - tail.len() + start.unwrap_or(tail.len())..window.end).take(ITEM);
        starts.into_iter().find(|&start| source.can_cut(start)).unwrap_or(window.end)
    }
}

fn offset_of_char(text: &str, index: usize) -> usize {
    text.char_indices().nth(index).map_or(text.len(), |(at, _)| at)
}
