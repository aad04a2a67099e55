//! Which occurrence of its words a quote is given.

use std::ops::Range;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::Source;

/// The occurrences of some words that are still in the running.
#[derive(Clone)]
pub(crate) struct Candidates<'s> {
    source: &'s Source,
    all: Arc<[Range<usize>]>,
    /// Runs of indices into `all`: in order, apart, and none empty.
    left: Runs,
    /// Whether the words occur once, or a certain quote has singled one occurrence out.
    is_certain: bool,
}

type Runs = SmallVec<[Range<usize>; 2]>;

impl<'s> Candidates<'s> {
    /// `None` if `words` occur nowhere.
    pub fn new(source: &'s Source, words: &str) -> Option<Self> {
        let all = source.occurrences(words);
        (!all.is_empty()).then(|| Self { source, left: smallvec![0..all.len(); 1], is_certain: all.len() == 1, all })
    }

    pub fn is_certain(&self) -> bool {
        self.is_certain
    }

    /// Keeps those inside one of `spans`, if there are any, and tells whether there are.
    pub fn keep_inside(&mut self, spans: impl IntoIterator<Item = Range<usize>>) -> bool {
        let inside =
            |span: Range<usize>| self.starting_from(span.start)..self.all.partition_point(|it| it.end <= span.end);
        let runs = spans.into_iter().map(inside).collect();
        self.keep(runs)
    }

    /// Keeps those inside one of the certain quotes at `anchors`, or else those on their lines. Tells whether any were.
    pub fn prefer(&mut self, anchors: &[Range<usize>]) -> bool {
        let narrowed = self.keep_inside(anchors.iter().cloned())
            || self.keep(anchors.iter().map(|anchor| self.on_lines_of(anchor)).collect());
        self.is_certain |= narrowed && matches!(&self.left[..], [only] if only.len() == 1);
        narrowed
    }

    /// Keeps those on the lines of `span`, if one of them is not `span` itself.
    pub fn prefer_beside(&mut self, span: &Range<usize>) {
        let run = self.on_lines_of(span);
        if self.all[run.clone()].iter().take(2).any(|other| other != span) {
            self.keep(smallvec![run; 1]);
        }
    }

    /// The first that starts at `offset` or later, and failing that, the first.
    pub fn first_from(&self, offset: usize) -> Range<usize> {
        let from = self.starting_from(offset);
        let later = self.left.iter().find(|run| run.end > from).map(|run| run.start.max(from));
        self.all[later.unwrap_or(self.left[0].start)].clone()
    }

    fn starting_from(&self, offset: usize) -> usize {
        self.all.partition_point(|span| span.start < offset)
    }

    fn on_lines_of(&self, span: &Range<usize>) -> Range<usize> {
        let lines = self.source.lines_of(span);
        self.starting_from(lines.start)..self.starting_from(lines.end)
    }

    /// Keeps those that are in `runs` too, unless that leaves none.
    fn keep(&mut self, mut runs: Runs) -> bool {
        runs.sort_unstable_by_key(|run| run.start);
        let (mut kept, mut done) = (Runs::new(), 0);
        for run in runs {
            let start = run.start.max(done);
            let common = self.left.iter().map(|left| left.start.max(start)..left.end.min(run.end));
            kept.extend(common.filter(|common| !common.is_empty()));
            done = done.max(run.end);
        }
        let any = !kept.is_empty();
        if any {
            self.left = kept;
        }
        any
    }
}
