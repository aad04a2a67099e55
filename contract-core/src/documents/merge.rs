//! Putting the items of all windows in order, each once.

use std::ops::Range;

use super::listed::{Listed, Mark};

/// One window's report of one item.
struct Sighting<R> {
    item: R,
    mark: Mark,
    /// Where the item must lie: around its quotes, or if it has none, between its neighbours'.
    extent: Range<usize>,
    /// The last window that has seen it.
    window: usize,
}

/// Takes the windows in the order of their starts. The items of one window are never merged, so two that
/// are alike both stay.
pub(super) fn merge<R>(windows: Vec<(Range<usize>, Listed<R>)>) -> Vec<R> {
    let (mut done, mut open) = (Vec::new(), Vec::<Sighting<R>>::new());
    for (index, (span, listed)) in windows.into_iter().enumerate() {
        done.extend(open.extract_if(.., |seen| seen.extent.end <= span.start));
        let mut new = Vec::new();
        for sighting in sightings(index, &span, listed) {
            match open.iter_mut().find(|seen| seen.window != index && seen.is_same_item(&sighting)) {
                // A window's edge may have cut a quote short.
                Some(seen) if sighting.quoted_bytes() > seen.quoted_bytes() => *seen = sighting,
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

fn sightings<R>(window: usize, span: &Range<usize>, listed: Listed<R>) -> impl Iterator<Item = Sighting<R>> {
    let Listed { items, marks } = listed;
    let quoted = |mark: &Mark| Some(mark.quotes.first()?.start..mark.quotes.iter().map(|quote| quote.end).max()?);
    let mut ends = vec![span.end; marks.len() + 1];
    for (index, mark) in marks.iter().enumerate().rev() {
        ends[index] = quoted(mark).map_or(ends[index + 1], |extent| extent.end);
    }
    let mut start = span.start;
    items.into_iter().zip(marks).zip(ends).map(move |((item, mark), end)| {
        start = mark.quotes.first().map_or(start, |quote| quote.start);
        Sighting { item, mark, extent: start.min(end)..end.max(start), window }
    })
}

impl<R> Sighting<R> {
    fn is_same_item(&self, other: &Self) -> bool {
        let overlap = |a: &Range<usize>, b: &Range<usize>| a.start < b.end && b.start < a.end;
        let (ours, theirs) = (&self.mark.quotes, &other.mark.quotes);
        overlap(&self.extent, &other.extent)
            && self.mark.values == other.mark.values
            && ours.len() == theirs.len()
            && ours.iter().zip(theirs).all(|(a, b)| overlap(a, b))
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
