//! From offsets to paths, in one more pass over the text.

use smallvec::SmallVec;

use super::Lexer;
use super::scan::each_punctuation;
use crate::report::{Path, Segment};

/// Finds the path at each of a series of offsets. The text before each is known to be JSON.
pub(crate) struct Locator<'a> {
    scan: Lexer<'a>,
    /// The arrays and objects that the scan is inside.
    open: SmallVec<[Open; 8]>,
    /// The offsets of arrays whose first items were cut from the text, and how many those were.
    left_out: Vec<(usize, usize)>,
}

struct Open {
    /// The offset of the bracket.
    start: usize,
    /// The offset of the bracket or comma before the current member.
    member: usize,
    commas: usize,
    /// The last key that was decoded, with its `member`, as many faults may lie under one long key.
    decoded: Option<(usize, Segment)>,
}

impl<'a> Locator<'a> {
    pub fn new(json: &Lexer<'a>) -> Self {
        Self { scan: json.fork(0), open: SmallVec::new(), left_out: Vec::new() }
    }

    /// Counts the items that were cut from the start of the arrays at these offsets.
    pub fn leaving_out(self, left_out: Vec<(usize, usize)>) -> Self {
        Self { left_out, ..self }
    }

    /// The path of the value or key at `target`.
    pub fn path(&mut self, target: usize) -> Path {
        if target < self.scan.pos {
            self.retreat(target);
        }
        self.advance(target.min(self.scan.text.len()));
        let Self { scan, open, .. } = self;
        let mut path = Path::root();
        open.iter_mut().filter_map(|open| open.segment(scan)).for_each(|segment| path.push(segment));
        path
    }

    /// Goes back to the nearest known point before `target`, so that the cost is that of reading
    /// the enclosing value again, and not the whole text.
    fn retreat(&mut self, target: usize) {
        self.open.retain(|open| open.start < target);
        self.scan.pos = match self.open.last() {
            Some(open) if open.member < target => open.member + 1,
            _ => self.open.pop().map_or(0, |open| open.start),
        };
    }

    fn advance(&mut self, target: usize) {
        let Self { scan, open, left_out } = self;
        let start = std::mem::replace(&mut scan.pos, target);
        each_punctuation(scan.text.as_bytes(), start..target, |byte, at| match byte {
            b',' => {
                if let Some(innermost) = open.last_mut() {
                    (innermost.commas, innermost.member) = (innermost.commas + 1, at);
                }
            }
            b']' | b'}' => drop(open.pop()),
            _ => {
                let commas = left_out.iter().find(|(list, _)| *list == at).map_or(0, |(_, count)| *count);
                open.push(Open { start: at, member: at, commas, decoded: None });
            }
        });
    }
}

impl Open {
    fn segment(&mut self, json: &Lexer<'_>) -> Option<Segment> {
        if json.byte(self.start) == b'[' {
            return Some(Segment::Index(self.commas));
        }
        if self.decoded.as_ref().is_none_or(|(member, _)| *member != self.member) {
            let mut scan = json.fork(self.member);
            scan.step();
            self.decoded = Some((self.member, Segment::Key(scan.key()?.1.into())));
        }
        self.decoded.as_ref().map(|(_, segment)| segment.clone())
    }
}
