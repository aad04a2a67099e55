//! From the offsets of faults to their paths, in one more pass over the text.

use std::cell::OnceCell;

use super::Cursor;
use super::scalar::unescape;
use crate::report::{Path, Segment};

/// An array or object that the scan is inside.
enum Open<'a> {
    Item(usize),
    BeforeKey,
    /// The key is decoded once, however many faults lie under it.
    Member(&'a str, OnceCell<Segment>),
}

/// The path of the value or key at each offset. The text before each is known to be JSON.
pub(super) fn paths(cx: &Cursor<'_>, offsets: impl Iterator<Item = usize>) -> Vec<Path> {
    let mut targets: Vec<_> = offsets.zip(0..).collect();
    targets.sort_unstable();

    let mut paths = vec![Path::root(); targets.len()];
    let (mut scan, mut open) = (cx.fork(0), Vec::new());
    for (target, index) in targets {
        let target = target.min(cx.text.len());
        while scan.pos < target || scan.pos == target && at_key(&scan, &open) {
            step(&mut scan, &mut open);
        }
        paths[index] = open.iter().filter_map(Open::segment).collect();
    }
    paths
}

fn at_key(scan: &Cursor<'_>, open: &[Open<'_>]) -> bool {
    matches!(open.last(), Some(Open::BeforeKey)) && scan.byte(scan.pos) == b'"'
}

fn step<'a>(scan: &mut Cursor<'a>, open: &mut Vec<Open<'a>>) {
    match (scan.byte(scan.pos), open.last_mut()) {
        (b'"', last) => {
            if let (Some(key), Some(last @ Open::BeforeKey)) = (scan.raw_string(), last) {
                *last = Open::Member(key, OnceCell::new());
            }
            return;
        }
        (b'[', _) => open.push(Open::Item(0)),
        (b'{', _) => open.push(Open::BeforeKey),
        (b']' | b'}', _) => drop(open.pop()),
        (b',', Some(Open::Item(index))) => *index += 1,
        (b',', Some(member)) => *member = Open::BeforeKey,
        _ => {}
    }
    scan.pos += 1;
}

impl Open<'_> {
    fn segment(&self) -> Option<Segment> {
        match self {
            Self::Item(index) => Some(Segment::Index(*index)),
            Self::BeforeKey => None,
            Self::Member(key, segment) => Some(segment.get_or_init(|| Segment::Key(unescape(key).0.into())).clone()),
        }
    }
}
