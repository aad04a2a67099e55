//! Placing each quote of a reply in its source, with the help of the quotes around it.

use std::ops::Range;

use smallvec::SmallVec;

use crate::decode::cursor::Cursor;
use crate::decode::shape::{Object, Shape};
use crate::grounding::{Candidates, Quote, Source};

/// The quotes of one reply that have been placed, in the order of their offsets in it.
#[derive(Default)]
pub(crate) struct Placed {
    quotes: Vec<Placement>,
    /// The certain quotes of the object that last needed them: its [`key_of`], and each one's field and span.
    anchors: Option<((usize, usize), Anchors)>,
}

type Anchors = Vec<(usize, Range<usize>)>;

pub(crate) struct Placement {
    at: usize,
    peers: Peers,
    pub source: Source,
    pub span: Range<usize>,
}

/// The fields of one object that quote the same source.
#[derive(Clone, Copy)]
pub struct Peers {
    object: usize,
    shape: &'static Shape,
    own: usize,
    all: &'static [usize],
}

impl Peers {
    pub const NONE: Self = Self { object: 0, shape: &Shape::EMPTY, own: 0, all: &[] };
}

impl Object<'_, '_> {
    #[inline]
    pub fn peers(&self, own: usize, all: &'static [usize]) -> Peers {
        Peers { object: self.at(), shape: self.shape, own, all }
    }
}

impl Placed {
    /// The quotes in this stretch of the reply.
    pub fn within(&self, text: Range<usize>) -> &[Placement] {
        &self.quotes[self.index_of(text.start)..self.index_of(text.end)]
    }

    /// Text that is read again replaces what was noted for it.
    pub fn note(&mut self, at: usize, peers: Peers, source: &Source, span: Range<usize>) {
        let (index, placement) = (self.index_of(at), Placement { at, peers, source: source.clone(), span });
        match self.quotes.get_mut(index) {
            Some(old) if old.at == at => *old = placement,
            _ => self.quotes.insert(index, placement),
        }
    }

    fn index_of(&self, at: usize) -> usize {
        self.quotes.partition_point(|quote| quote.at < at)
    }

    /// The quote of `source` that was written before `at`.
    fn before(&self, at: usize, source: &Source) -> Option<&Placement> {
        /// Without a bound, a reply that cites many documents would take quadratic time.
        const RECENT: usize = 256;
        let earlier = self.quotes[..self.index_of(at)].iter().rev();
        earlier.take(RECENT).find(|quote| std::ptr::eq(quote.source.text(), source.text()))
    }
}

/// Chooses among `candidates` for the quote at `at`, and notes the choice.
pub(super) fn place(
    cursor: &mut Cursor<'_>,
    at: usize,
    peers: Peers,
    source: &Source,
    mut candidates: Candidates<'_>,
) -> Quote {
    let mut from = 0;
    if !candidates.is_certain() {
        let is_anchored =
            !peers.all.is_empty() && candidates.prefer(&others(anchors(cursor, peers, source), peers.own));
        if let Some(before) = cursor.lookups.placed.before(at, source) {
            // Where whole rows repeat, no sibling is certain, but they still belong together.
            let is_sibling =
                !peers.all.is_empty() && before.peers.object == peers.object && before.peers.own != peers.own;
            if is_sibling && !is_anchored {
                candidates.prefer_beside(&before.span);
            }
            from = before.span.end;
        }
    }
    let span = candidates.first_from(from);
    cursor.lookups.placed.note(at, peers, source, span.clone());
    source.quote_at(span, !candidates.is_certain())
}

fn others(anchors: &Anchors, own: usize) -> SmallVec<[Range<usize>; 4]> {
    anchors.iter().filter(|(field, _)| *field != own).map(|(_, span)| span.clone()).collect()
}

/// The certain quotes among `peers`. They may be written later, so this looks ahead.
fn anchors<'c>(cursor: &'c mut Cursor<'_>, peers: Peers, source: &Source) -> &'c Anchors {
    let known = cursor.lookups.placed.anchors.take().filter(|(first, _)| *first == key_of(peers));
    let known = known.unwrap_or_else(|| (key_of(peers), find_anchors(cursor, peers, source)));
    &cursor.lookups.placed.anchors.insert(known).1
}

/// Tells one group of one object from every other.
fn key_of(peers: Peers) -> (usize, usize) {
    (peers.object, peers.all.as_ptr().addr())
}

fn find_anchors(cursor: &mut Cursor<'_>, peers: Peers, source: &Source) -> Anchors {
    let (mut open, mut reach) = (Vec::new(), peers.object);
    for (key, at) in cursor.json.members(peers.object) {
        reach = at;
        let is_named = |field: &&usize| peers.shape.fields.get(**field).is_some_and(|name| name.is(&key));
        // A repeated key is a fault, and must not make this slow.
        if let Some(&field) =
            peers.all.iter().find(is_named).filter(|field| open.iter().all(|(seen, _)| seen != *field))
            && cursor.json.byte(at) == b'"'
        {
            open.push((field, cursor.json.fork(at).string().and_then(|words| Candidates::new(source, &words))));
        }
    }
    cursor.charge(reach - peers.object);
    // Each certain quote can make another certain.
    let mut anchors = Anchors::new();
    loop {
        let spans = others(&anchors, usize::MAX);
        let known = anchors.len();
        for (field, slot) in &mut open {
            let mut candidates = slot.clone();
            if let Some(candidates) = &mut candidates
                && (candidates.is_certain() || candidates.prefer(&spans) && candidates.is_certain())
            {
                anchors.push((*field, candidates.first_from(0)));
                *slot = None;
            }
        }
        if anchors.len() == known {
            return anchors;
        }
    }
}
