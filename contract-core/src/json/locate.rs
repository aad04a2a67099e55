//! From offsets to paths, in one more pass over the text.

use smallvec::SmallVec;

use super::Lexer;
use super::scan::each_mark;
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
    is_object: bool,
    /// The offset of the bracket.
    start: usize,
    /// The offset of the bracket or comma before the current member.
    member: usize,
    commas: usize,
    /// The offset of the current member's key, once the scan has come to it.
    key: Option<usize>,
    /// The last key that was decoded and its offset, as many faults may lie under one long key.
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
        if let Some(open) = open.last_mut().filter(|_| scan.byte(target) == b'"') {
            open.key.get_or_insert(target);
        }
        open.iter_mut().filter_map(|open| open.segment(scan)).collect()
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
        let (mut in_string, mut escaped) = (false, usize::MAX);
        each_mark(scan.text.as_bytes().get(start..target).unwrap_or_default(), |offset| {
            let at = start + offset;
            match (scan.byte(at), open.last_mut()) {
                (b'"', innermost) if at != escaped => {
                    in_string = !in_string;
                    if let Some(innermost) = innermost {
                        innermost.key.get_or_insert(at);
                    }
                }
                (b'\\', _) if at != escaped => escaped = at + 1,
                _ if in_string => {}
                (b',', Some(innermost)) => {
                    (innermost.commas, innermost.member, innermost.key) = (innermost.commas + 1, at, None);
                }
                (b']' | b'}', _) => drop(open.pop()),
                (opener, _) => {
                    let commas = left_out.iter().find(|(list, _)| *list == at).map_or(0, |(_, count)| *count);
                    open.push(Open {
                        is_object: opener == b'{',
                        start: at,
                        member: at,
                        commas,
                        key: None,
                        decoded: None,
                    });
                }
            }
        });
    }
}

impl Open {
    fn segment(&mut self, json: &Lexer<'_>) -> Option<Segment> {
        if !self.is_object {
            return Some(Segment::Index(self.commas));
        }
        let at = self.key?;
        if self.decoded.as_ref().is_none_or(|(decoded_at, _)| *decoded_at != at) {
            self.decoded = Some((at, Segment::Key(json.fork(at).string()?.into())));
        }
        self.decoded.as_ref().map(|(_, segment)| segment.clone())
    }
}
