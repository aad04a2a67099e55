//! A folded text, and the way back from it to the original.

use std::ops::Range;

use super::gap::{Gap, Gaps};
use super::marks;
use super::piece::{Original, Piece};

/// The least distance between two checkpoints, in folded bytes.
const STRIDE: usize = 96;

/// A text with its typesetting taken out.
pub(super) struct Folded {
    pub(super) text: String,
    pub(super) gaps: Gaps,
    checkpoints: Vec<Checkpoint>,
}

/// The start of a piece, in both texts.
#[derive(Clone, Copy)]
struct Checkpoint {
    original: usize,
    folded: usize,
}

impl Folded {
    pub(super) fn source(original: Original<'_>) -> Self {
        Self::new(original, STRIDE)
    }

    /// A quote is never traced back, so it is spared the checkpoints.
    pub(super) fn quote(original: Original<'_>) -> Self {
        Self::new(original, usize::MAX)
    }

    /// The first checkpoint is `due` after so many folded bytes.
    fn new(original: Original<'_>, mut due: usize) -> Self {
        let len = original.text.len();
        let mut text = String::with_capacity(len);
        let mut gaps = Gaps::default();
        let mut checkpoints = Vec::with_capacity(if due <= len { len / STRIDE } else { 0 });
        let mut cluster = String::new();
        let mut at = 0;

        while let Some((piece, end)) = original.piece(at) {
            if text.len() >= due {
                checkpoints.push(Checkpoint { original: at, folded: text.len() });
                due = text.len() + STRIDE;
            }
            match piece {
                Piece::Verbatim => text.push_str(&original.text[at..end]),
                Piece::Char(c) => text.push(c),
                Piece::Gap(Gap::NOTHING) => {}
                Piece::Gap(gap) => gaps.set(text.len(), gap, text.capacity()),
                Piece::Cluster => {
                    cluster.clear();
                    original.fold_cluster(&original.text[at..end], &mut cluster);
                    // Only a cluster can grow, and seldom by much: doubling would waste memory.
                    let needed = cluster.len() + len - end;
                    if needed > text.capacity() - text.len() {
                        text.reserve_exact(needed + len / 16);
                    }
                    text.push_str(&cluster);
                }
            }
            at = end;
        }
        if original.ignore_case {
            text.make_ascii_lowercase();
        }
        marks::unify(&mut text, &mut gaps);
        Self { text, gaps, checkpoints }
    }
}

/// Traces bytes of a folded text back to the original by replaying the fold from a checkpoint.
/// It keeps its place, so a rising series of questions costs one pass at most.
pub(super) struct Tracer<'a> {
    original: Original<'a>,
    checkpoints: &'a [Checkpoint],
    /// The current piece: where it was, where it went, and whether it was copied byte for byte.
    from: Range<usize>,
    to: Range<usize>,
    verbatim: bool,
    cluster: String,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(original: Original<'a>, folded: &'a Folded) -> Self {
        Self {
            original,
            checkpoints: &folded.checkpoints,
            from: 0..0,
            to: 0..0,
            verbatim: false,
            cluster: String::new(),
        }
    }

    /// Where a passage that starts at `at` started. `None` inside a cluster, such as a ligature.
    pub(super) fn start(&mut self, at: usize) -> Option<usize> {
        self.seek(at)?;
        let offset = at - self.to.start;
        (self.verbatim || offset == 0).then_some(self.from.start + offset)
    }

    /// Where a passage that ends at `at` ended. `None` inside a cluster.
    pub(super) fn end(&mut self, at: usize) -> Option<usize> {
        self.seek(at.checked_sub(1)?)?;
        let offset = self.to.end - at;
        (self.verbatim || offset == 0).then(|| self.from.end - offset)
    }

    /// Skips to where `other` is, if that is further on.
    pub(super) fn catch_up(&mut self, other: &Self) {
        if self.to.end < other.to.end {
            (self.from, self.to) = (other.from.clone(), other.to.clone());
            self.verbatim = other.verbatim;
        }
    }

    /// Moves to the piece that gave the byte at `index`.
    #[inline]
    fn seek(&mut self, index: usize) -> Option<()> {
        if self.to.contains(&index) {
            return Some(());
        }
        if index < self.to.start || index > self.to.end + STRIDE {
            let passed = self.checkpoints.partition_point(|c| c.folded <= index);
            (self.from.end, self.to.end) = self.checkpoints[..passed].last().map_or((0, 0), |c| (c.original, c.folded));
        }
        while self.to.end <= index {
            self.advance()?;
        }
        Some(())
    }

    fn advance(&mut self) -> Option<()> {
        let (piece, end) = self.original.piece(self.from.end)?;
        self.from = self.from.end..end;
        self.verbatim = matches!(piece, Piece::Verbatim);
        let len = match piece {
            Piece::Verbatim => self.from.len(),
            Piece::Char(c) => c.len_utf8(),
            Piece::Gap(_) => 0,
            Piece::Cluster => {
                self.cluster.clear();
                let cluster = &self.original.text[self.from.clone()];
                self.original.fold_cluster(cluster, &mut self.cluster);
                self.cluster.len()
            }
        };
        self.to = self.to.end..self.to.end + len;
        Some(())
    }
}
