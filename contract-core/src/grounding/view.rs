//! A text as it is shown, and the way between that and the text as it is written.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::chars::{floor, is_blank, is_line_break};
use super::edit::{self, Edit, Layer};
use super::fold::Folded;
use super::index::Index;
use super::piece::Original;
use super::{Prepared, boundary};

/// A copy of a source with some of its edits made. With none to make, it shares the source's text.
pub(super) struct View {
    pub(super) text: Arc<String>,
    /// Whether the skipped ranges are left out.
    pub(super) skips: bool,
    changes: Vec<Change>,
    folded: OnceLock<Folded>,
    pub(super) index: Index,
    /// What the readers of numbers and dates have worked out of this copy.
    prepared: OnceLock<Arc<Prepared>>,
}

/// Where an edit stands in each text.
struct Change {
    written: Range<usize>,
    shown: Range<usize>,
}

impl View {
    /// The ways to show `text`, from the nearest to what is written to the furthest. There is at least one.
    pub(super) fn all(text: &Arc<String>, markup: &[Edit]) -> Vec<Self> {
        let characters = edit::characters(text);
        if characters.is_empty() && markup.is_empty() {
            return vec![Self::literal(text)];
        }
        let mut edits: Vec<_> = characters.iter().chain(markup).collect();
        edits.sort_by_key(|edit| edit.range.start);
        let has = |layer| layer == Layer::Character || markup.iter().any(|edit| edit.layer == layer);
        let mut views = Vec::new();
        for skips in [false, true].into_iter().filter(|&skips| !skips || has(Layer::Skipped)) {
            for depth in [Layer::Character, Layer::Inline, Layer::Block].into_iter().filter(|&depth| has(depth)) {
                let made = |edit: &&Edit| edit.layer <= depth || skips && edit.layer == Layer::Skipped;
                let (shown, changes) = apply(text, merged(edits.iter().copied().filter(made)));
                let shown = if changes.is_empty() { text } else { &Arc::new(shown) };
                views.push(Self { skips, changes, ..Self::literal(shown) });
            }
        }
        views
    }

    fn literal(text: &Arc<String>) -> Self {
        Self {
            text: Arc::clone(text),
            skips: false,
            changes: Vec::new(),
            folded: OnceLock::new(),
            index: Index::default(),
            prepared: OnceLock::new(),
        }
    }

    /// The text before and after the fold.
    pub(super) fn fold(&self, ignore_case: bool) -> (Original<'_>, &Folded) {
        let original = Original { text: &self.text, ignore_case };
        (original, self.folded.get_or_init(|| Folded::source(original)))
    }

    /// For a source of this text that renders it no further. `None` if it is the written text.
    pub(super) fn prepared(&self) -> Option<&Arc<Prepared>> {
        let new = || Arc::new(Prepared { views: vec![Self::literal(&self.text)].into(), ..Prepared::default() });
        (!self.changes.is_empty()).then(|| self.prepared.get_or_init(new))
    }

    /// Where `span` is written, without the markup around it. `None` if it holds part of an entity's value.
    pub(super) fn written(&self, span: Range<usize>) -> Option<Range<usize>> {
        let place = |at: usize, passed: usize| {
            let inside = self.changes.get(passed).is_some_and(|next| next.shown.start < at);
            let last = self.changes[..passed].last();
            (!inside).then(|| last.map_or(at, |last| last.written.end + (at - last.shown.end)))
        };
        let start = self.changes.partition_point(|change| change.shown.end <= span.start);
        let end = self.changes.partition_point(|change| change.shown.end <= span.end && change.shown.start < span.end);
        Some(place(span.start, start)?..place(span.end, end)?)
    }

    /// Where the visible part of a written `span` is shown, if it has one.
    pub(super) fn shown(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let start = self.place(span.start).unwrap_or_else(|cut| cut.shown.end);
        let end = self.place(span.end).unwrap_or_else(|cut| cut.shown.start);
        let text = self.text.get(start..end)?.trim_start_matches(is_blank);
        let start = end - text.len();
        (!text.is_empty()).then(|| start..start + text.trim_end_matches(is_blank).len())
    }

    /// Whether an end of a written `span` falls inside an edit.
    pub(super) fn cuts_edit(&self, span: &Range<usize>) -> bool {
        self.place(span.start).is_err() || self.place(span.end).is_err()
    }

    /// Where a written offset is shown, or the change that it falls inside.
    fn place(&self, at: usize) -> Result<usize, &Change> {
        match self.changes[..self.changes.partition_point(|change| change.written.start < at)].last() {
            None => Ok(at),
            Some(last) if at < last.written.end => Err(last),
            Some(last) => Ok(last.shown.end + (at - last.written.end)),
        }
    }
}

/// `quote` as it is shown. If it has entities, it may be the shown text already: `&amp;lt;` is shown as `&lt;`.
pub(super) fn spellings(quote: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let edits = edit::characters(quote);
    let may_be_shown = edits.iter().all(|edit| quote[edit.range.clone()].starts_with('&'));
    let shown = (!edits.is_empty()).then(|| apply(quote, edits).0.into());
    may_be_shown.then_some(quote.into()).into_iter().chain(shown)
}

/// Makes one edit of those that overlap, and of markup that touches. They come sorted by their starts.
fn merged<'a>(edits: impl Iterator<Item = &'a Edit>) -> Vec<Edit> {
    let is_markup = |edit: &Edit| edit.layer > Layer::Character;
    let mut merged = Vec::<Edit>::new();
    for edit in edits {
        let reaches = |last: &Edit| edit.range.start < last.range.end + usize::from(is_markup(last) && is_markup(edit));
        let Some(last) = merged.last_mut().filter(|last| reaches(last)) else {
            merged.push(edit.clone());
            continue;
        };
        // Markup swallows a character, and of two separators the stronger stays: nothing, a tab, a line break.
        if (is_markup(edit), &edit.with) > (is_markup(last), &last.with) {
            last.with = edit.with.clone();
        }
        last.range.end = last.range.end.max(edit.range.end);
        last.layer = last.layer.max(edit.layer);
    }
    merged
}

/// `text` with its `edits` made, which are sorted and apart. Nothing is copied if there are none.
fn apply(text: &str, edits: Vec<Edit>) -> (String, Vec<Change>) {
    if edits.is_empty() {
        return Default::default();
    }
    let (mut shown, mut changes, mut at) = (String::with_capacity(text.len()), Vec::with_capacity(edits.len()), 0);
    for Edit { range, with, layer } in edits {
        shown.push_str(&text[at..range.start]);
        let with = match layer {
            Layer::Skipped => separator(&shown, &text[range.clone()], &text[range.end..]).max(&*with),
            _ => &with,
        };
        at = range.end;
        changes.push(Change { written: range, shown: shown.len()..shown.len() + with.len() });
        shown.push_str(with);
    }
    shown.push_str(&text[at..]);
    (shown, changes)
}

/// What stays of a `skipped` range: its line break or last space, and enough to make no new word or number.
fn separator(before: &str, skipped: &str, after: &str) -> &'static str {
    const CONTEXT: usize = 32;
    let joins = || {
        let before = &before[floor(before, before.len().saturating_sub(CONTEXT))..];
        !boundary::may_end(&[before, &after[..floor(after, CONTEXT)]].concat(), before.len())
    };
    if skipped.contains(is_line_break) {
        "\n"
    } else if skipped.ends_with(char::is_whitespace) || joins() {
        "\t"
    } else {
        ""
    }
}
