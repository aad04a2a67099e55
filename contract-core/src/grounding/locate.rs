//! From a byte offset to a page, a line and a column, and to offsets in other units.

use std::ops::Range;

use super::Source;
use super::chars::floor;

/// A place in a [`Source`], as a person or another language counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Location {
    /// From 1. A form feed starts a page.
    pub page: usize,
    /// From 1, within the page. A line ends at `\n`, `\r\n` or `\r`.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// The offset in characters, as Python counts.
    pub chars: usize,
    /// The offset in UTF-16 units, as JavaScript counts.
    pub utf16: usize,
}

/// Bytes between two counts of characters.
const STRIDE: usize = 256;

/// What lets any offset be located without reading the text before it.
pub(super) struct Lines {
    starts: Vec<usize>,
    /// The index of each page's first line.
    pages: Vec<usize>,
    /// The characters and UTF-16 units before each multiple of [`STRIDE`].
    counts: Vec<[usize; 2]>,
}

impl Lines {
    fn new(text: &[u8]) -> Self {
        let (mut starts, mut pages, mut counts) = (vec![0], vec![0], vec![[0, 0]]);
        for at in memchr::memchr3_iter(b'\n', b'\r', b'\x0c', text).filter(|&at| !text[at..].starts_with(b"\r\n")) {
            pages.extend((text[at] == b'\x0c').then_some(starts.len()));
            starts.push(at + 1);
        }
        counts.extend(text.chunks(STRIDE).scan([0, 0], |total, chunk| {
            *total = count_on(*total, chunk);
            Some(*total)
        }));
        Self { starts, pages, counts }
    }

    fn index_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    fn counts_at(&self, text: &[u8], offset: usize) -> [usize; 2] {
        count_on(self.counts[offset / STRIDE], &text[offset - offset % STRIDE..offset])
    }
}

/// Counts by first bytes, so `bytes` may start or end inside a character.
fn count_on([chars, utf16]: [usize; 2], bytes: &[u8]) -> [usize; 2] {
    let more = bytes.iter().filter(|&&byte| !(0x80..0xC0).contains(&byte)).count();
    [chars + more, utf16 + more + bytes.iter().filter(|&&byte| byte >= 0xF0).count()]
}

impl Source {
    /// Where the byte at `offset` stands. An offset inside a character, or past the end, counts as the
    /// boundary before it.
    ///
    /// ```
    /// # use contract_core::Source;
    /// let source = Source::new("Cover\x0cTerms\n💶 40 a month");
    /// let at = source.locate(source.find("40").unwrap().start);
    /// assert_eq!((at.page, at.line, at.column, at.chars, at.utf16), (2, 2, 3, 14, 15));
    /// ```
    pub fn locate(&self, offset: usize) -> Location {
        let (lines, text, offset) = (self.lines(), self.text().as_bytes(), floor(self.text(), offset));
        let index = lines.index_at(offset);
        let page = lines.pages.partition_point(|&first| first <= index);
        let [chars, utf16] = lines.counts_at(text, offset);
        let [line_start, _] = lines.counts_at(text, lines.starts[index]);
        Location { page, line: index - lines.pages[page - 1] + 1, column: chars - line_start + 1, chars, utf16 }
    }

    /// `span`, widened to whole lines.
    pub(crate) fn lines_of(&self, span: &Range<usize>) -> Range<usize> {
        let lines = self.lines();
        let end = lines.starts.get(lines.index_at(span.end.saturating_sub(1)) + 1);
        lines.starts[lines.index_at(span.start)]..end.copied().unwrap_or(self.text().len())
    }

    fn lines(&self) -> &Lines {
        self.prepared.lines.get_or_init(|| Lines::new(self.text().as_bytes()))
    }
}
