//! A part of a source, as a source of its own.

use std::ops::Range;
use std::sync::Arc;

use super::edit::Edit;
use super::numbers::sign;
use super::{Source, boundary};

/// The source that a window is a part of.
#[derive(Clone)]
pub(super) struct Whole {
    source: Arc<Source>,
    /// Where in it the window starts.
    start: usize,
}

/// The indices of a source's markup in the order of their starts, each with the furthest end so far.
pub(super) type SortedMarkup = Vec<(usize, usize)>;

#[cfg_attr(not(feature = "documents"), allow(dead_code))]
impl Source {
    /// The text in `range`, with the same settings. Its markup and its way to write numbers and dates are
    /// the whole text's, and so are the spans of its [`Quote`](super::Quote)s.
    pub(crate) fn window(&self, range: Range<usize>) -> Self {
        let Range { start, end } = self.clamp(range);
        let sorted = self.prepared.sorted_markup.get_or_init(|| sort(&self.markup));
        let from_start = &sorted[sorted.partition_point(|&(_, reach)| reach <= start)..];
        let near = from_start.iter().map(|&(index, _)| &self.markup[index]).take_while(|edit| edit.range.start < end);
        let inside = near.filter_map(|edit| {
            let (from, to) = (edit.range.start.max(start), edit.range.end.min(end));
            (from < to).then(|| Edit { range: from - start..to - start, ..edit.clone() })
        });
        Self {
            text: Arc::new(self.text[start..end].to_owned()),
            markup: inside.collect(),
            whole: Some(Whole { source: Arc::new(self.whole().clone()), start: self.origin() + start }),
            prepared: Arc::default(),
            ..self.clone()
        }
    }

    /// Where a span of this window is in the whole text. `None` if this is no window.
    pub(crate) fn in_whole(&self, span: &Range<usize>) -> Option<Range<usize>> {
        self.whole.as_ref().map(|Whole { start, .. }| start + span.start..start + span.end)
    }

    /// Whether a window may start or end at `at` and cut no word or number.
    pub(crate) fn can_cut(&self, at: usize) -> bool {
        self.text.is_char_boundary(at)
            && boundary::may_end(&self.text, at)
            && boundary::may_start(&self.text, at, sign::opens(&self.text[at..]))
    }

    pub(super) fn whole(&self) -> &Self {
        self.whole.as_ref().map_or(self, |whole| &whole.source)
    }

    pub(super) fn origin(&self) -> usize {
        self.whole.as_ref().map_or(0, |whole| whole.start)
    }
}

fn sort(markup: &[Edit]) -> SortedMarkup {
    let mut order: Vec<_> = (0..markup.len()).collect();
    order.sort_by_key(|&index| markup[index].range.start);
    let reach = |reach: &mut usize, index: usize| {
        *reach = markup[index].range.end.max(*reach);
        Some((index, *reach))
    };
    order.into_iter().scan(0, reach).collect()
}
