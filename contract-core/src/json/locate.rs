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
}

struct Open {
    is_object: bool,
    commas: usize,
    /// The offset of the current member's key, once the scan has come to it.
    key: Option<usize>,
    /// The last key that was decoded and its offset, as many faults may lie under one long key.
    decoded: Option<(usize, Segment)>,
}

impl<'a> Locator<'a> {
    pub fn new(json: &Lexer<'a>) -> Self {
        Self { scan: json.fork(0), open: SmallVec::new() }
    }

    /// The path of the value or key at `target`, which is not before the last target.
    pub fn path(&mut self, target: usize) -> Path {
        self.advance(target.min(self.scan.text.len()));
        let Self { scan, open } = self;
        if let Some(open) = open.last_mut().filter(|_| scan.byte(target) == b'"') {
            open.key.get_or_insert(target);
        }
        open.iter_mut().filter_map(|open| open.segment(scan)).collect()
    }

    fn advance(&mut self, target: usize) {
        let Self { scan, open } = self;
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
                (b',', Some(innermost)) => (innermost.commas, innermost.key) = (innermost.commas + 1, None),
                (b']' | b'}', _) => drop(open.pop()),
                (opener, _) => open.push(Open { is_object: opener == b'{', commas: 0, key: None, decoded: None }),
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
