//! Putting the items of all windows in order, each once.

use std::ops::Range;

use super::Items;
use super::listed::{Listed, Mark, WindowReply};
use crate::report::Rejection;

/// One window's report of one item.
struct Sighting<T> {
    item: Result<T, Rejection>,
    mark: Mark,
    /// Where the item must lie: around its quotes, or if it has none, between its neighbours'.
    extent: Range<usize>,
    /// Whether that reaches an end of its window, so that the model may have seen only part of the item.
    at_edge: bool,
    /// The last window that has seen it.
    window: usize,
}

/// Takes the windows in the order of their starts. The items of one window are never merged, so two that
/// are alike both stay.
pub(super) fn merge<T>(windows: Vec<(Range<usize>, WindowReply<T>)>) -> Items<T> {
    let (mut done, mut open) = (Vec::new(), Vec::<Sighting<T>>::new());
    for (index, (span, listed)) in windows.into_iter().enumerate() {
        done.extend(open.extract_if(.., |seen| seen.extent.end <= span.start));
        let mut new = Vec::new();
        for sighting in sightings(index, &span, listed) {
            match open.iter_mut().find(|seen| seen.window != index && seen.is_same_item(&sighting)) {
                Some(seen) if sighting.merit_against(seen) > seen.merit_against(&sighting) => *seen = sighting,
                Some(seen) => seen.window = index,
                None => new.push(sighting),
            }
        }
        open.append(&mut new);
    }
    done.append(&mut open);
    done.sort_by(|a, b| a.starts().cmp(b.starts()));
    done.into_iter().map(|seen| seen.item).collect()
}

fn sightings<T>(window: usize, span: &Range<usize>, listed: WindowReply<T>) -> impl Iterator<Item = Sighting<T>> {
    let Listed { items, marks } = listed;
    let quoted = |mark: &Mark| Some(mark.quotes.first()?.start..mark.quotes.iter().map(|quote| quote.end).max()?);
    let mut ends = vec![span.end; marks.len() + 1];
    for (index, mark) in marks.iter().enumerate().rev() {
        ends[index] = quoted(mark).map_or(ends[index + 1], |extent| extent.end);
    }
    let mut start = span.start;
    items.into_iter().zip(marks).zip(ends).map(move |((item, mark), end)| {
        start = mark.quotes.first().map_or(start, |quote| quote.start);
        Sighting {
            item,
            mark,
            at_edge: start <= span.start || end >= span.end,
            extent: start.min(end)..end.max(start),
            window,
        }
    })
}

impl<T> Sighting<T> {
    fn is_same_item(&self, other: &Self) -> bool {
        let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        let (ours, theirs) = (&self.mark.quotes, &other.mark.quotes);
        overlap(&self.extent, &other.extent)
            && (self.mark.values == other.mark.values || self.is_cut_from(other) || other.is_cut_from(self))
            && ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(a, b)| overlap(a, b))
    }

    /// Whether this is what a window's edge left of `whole`. Its values may then differ.
    fn is_cut_from(&self, whole: &Self) -> bool {
        let mut pairs = self.mark.quotes.iter().zip(&whole.mark.quotes);
        self.at_edge
            && self.quoted_bytes() < whole.quoted_bytes()
            && pairs.all(|(part, whole)| whole.start <= part.start && part.end <= whole.end)
    }

    /// Of two reports of one item, the greater is kept.
    fn merit_against(&self, other: &Self) -> impl Ord + use<T> {
        (!self.is_cut_from(other), self.item.is_ok(), self.quoted_bytes())
    }

    fn quoted_bytes(&self) -> usize {
        self.mark.quotes.iter().map(Range::len).sum()
    }

    /// Items that share their first quote, such as a heading, are told apart by the next. One with no quote
    /// follows all that start where its neighbour does.
    fn starts(&self) -> impl Iterator<Item = usize> {
        let later = self.mark.quotes.iter().skip(1).map(|quote| quote.start);
        [self.extent.start].into_iter().chain(later).chain(self.mark.quotes.is_empty().then_some(usize::MAX))
    }
}
