//! What an interface is shown while a reply arrives.

use std::fmt;
use std::ops::Range;

use super::Pace;
use crate::decode::Limits;
use crate::decode::partial::{Draft, Preview, draw};
use crate::decode::shape::wrapper::read_root;

/// A way to follow a reply: [`Text`], [`Views`], [`Items`] or [`TurnWatch`](super::TurnWatch).
pub trait Watch<T, C: ?Sized = ()> {
    /// One step of progress.
    type Progress;

    #[doc(hidden)]
    fn look(&mut self, prefix: &Prefix<'_, C>) -> Vec<Self::Progress>;

    /// Forgets the reply so far, to follow another.
    #[doc(hidden)]
    fn restart(&mut self);

    /// More of a turn's prose.
    #[doc(hidden)]
    fn said(&mut self, _prose: String) -> Option<Self::Progress> {
        None
    }

    /// A turn's call is complete. `alone` is the outcome of a turn with only that call.
    #[doc(hidden)]
    fn called(&mut self, _index: usize, _alone: T) -> Option<Self::Progress> {
        None
    }
}

/// The start of a reply.
pub struct Prefix<'a, C: ?Sized> {
    pub(super) text: &'a str,
    pub(super) context: &'a C,
    pub(super) limits: &'a Limits,
    pub(super) wrapped: bool,
    pub(super) at_once: bool,
}

/// For each list, the text of the items that have been shown, and their count.
type ShownItems = Vec<(Range<usize>, usize)>;

impl<C: ?Sized> Prefix<'_, C> {
    fn preview<T: Preview<C>>(&self, text: &str, left_out: &[(usize, usize)]) -> (Option<T::View>, ShownItems) {
        draw(text, left_out, self.limits, |cursor| {
            read_root(cursor, self.wrapped, |cursor| T::preview(cursor, self.context))
        })
    }

    /// The text after the first `seen` bytes, which it then counts as seen.
    fn new_text(&self, seen: &mut usize) -> &str {
        self.text.get(std::mem::replace(seen, self.text.len())..).unwrap_or_default()
    }
}

/// Follows a reply as raw text. Each step is the text that is new.
#[derive(Clone, Debug, Default)]
pub struct Text {
    seen: usize,
}

impl Text {
    /// At the start of a reply.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<T, C: ?Sized> Watch<T, C> for Text {
    type Progress = String;

    fn look(&mut self, prefix: &Prefix<'_, C>) -> Vec<String> {
        Some(prefix.new_text(&mut self.seen).to_owned()).into_iter().filter(|new_text| !new_text.is_empty()).collect()
    }

    fn restart(&mut self) {
        self.seen = 0;
    }

    fn said(&mut self, prose: String) -> Option<String> {
        Some(prose)
    }
}

/// Follows a reply as typed partial views. Each step is the whole view so far.
#[derive(Clone, Debug, Default)]
pub struct Views {
    pace: Pace,
}

impl Views {
    /// At the start of a reply.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<T: Preview<C>, C: ?Sized> Watch<T, C> for Views {
    type Progress = T::View;

    fn look(&mut self, prefix: &Prefix<'_, C>) -> Vec<T::View> {
        let due = self.pace.is_due(prefix.text.len(), prefix.at_once);
        due.then(|| prefix.preview::<T>(prefix.text, &[]).0).flatten().into_iter().collect()
    }

    fn restart(&mut self) {
        self.pace = Pace::default();
    }
}

/// Follows one list of a reply. Each step is one item that is complete and has passed its checks.
///
/// ```
/// use contract_core::Contract;
/// use contract_core::stream::{Checker, Items};
///
/// #[derive(Contract)]
/// #[contract(partial)]
/// struct Recipe {
///     steps: Vec<String>,
/// }
///
/// let mut checker = Checker::<Recipe>::new();
/// let mut steps = Items::of(|recipe: PartialRecipe| recipe.steps);
/// checker.push(r#"{"steps": ["Boil water", "Add pa"#)?;
/// let shown: Vec<_> = checker.watch(&mut steps).into_iter().map(|step| step.into_inner()).collect();
/// assert_eq!(shown, ["Boil water"]);
/// # Ok::<(), contract_core::Rejection>(())
/// ```
pub struct Items<V, L> {
    select: fn(V) -> Draft<L>,
    /// The reply without the items that were shown, bar the last. Reading this stays cheap, so an
    /// item of a long list comes as promptly as one of a short list.
    rest: String,
    /// The offset in `rest` of each list, and how many items it has lost. Paths must count them.
    left_out: Vec<(usize, usize)>,
    seen: usize,
    shown: usize,
    pace: Pace,
}

impl<V, L> fmt::Debug for Items<V, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Items").field("shown", &self.shown).finish_non_exhaustive()
    }
}

impl<V, L> Items<V, L> {
    /// Follows the list that `select` takes from the partial view. It may be a `Vec` or an `Option`
    /// of one.
    pub fn of(select: fn(V) -> Draft<L>) -> Self {
        Self { select, rest: String::new(), left_out: Vec::new(), seen: 0, shown: 0, pace: Pace::default() }
    }

    /// Cuts `span`, which holds the first `items` of a list, from the text.
    fn leave_out(&mut self, span: Range<usize>, items: usize) {
        let list = span.start - 1;
        self.left_out.iter_mut().filter(|(at, _)| *at >= span.end).for_each(|(at, _)| *at -= span.len());
        match self.left_out.iter_mut().find(|(at, _)| *at == list) {
            Some((_, count)) => *count += items,
            None => self.left_out.push((list, items)),
        }
        self.rest.replace_range(span, "");
    }
}

impl<I> Items<Draft<Vec<I>>, Vec<I>> {
    /// Follows a reply that is itself a list.
    pub fn root() -> Self {
        Self::of(|list| list)
    }
}

/// A list whose items keep the order that they were written in.
pub trait List {
    type Item;

    fn into_items(self) -> Vec<Self::Item>;
}

impl<I> List for Vec<I> {
    type Item = I;

    fn into_items(self) -> Self {
        self
    }
}

impl<I> List for Option<Vec<I>> {
    type Item = I;

    fn into_items(self) -> Vec<I> {
        self.unwrap_or_default()
    }
}

impl<T: Preview<C>, C: ?Sized, L: List> Watch<T, C> for Items<T::View, L> {
    type Progress = Provisional<L::Item>;

    fn look(&mut self, prefix: &Prefix<'_, C>) -> Vec<Self::Progress> {
        self.rest.push_str(prefix.new_text(&mut self.seen));
        if !self.pace.is_due(self.rest.len(), prefix.at_once) {
            return Vec::new();
        }
        let (view, mut shown_spans) = prefix.preview::<T>(&self.rest, &self.left_out);
        let items = view.map(self.select).and_then(Draft::into_inner).map(L::into_items).unwrap_or_default();
        let new = items.into_iter().skip(self.shown.min(1));
        let new: Vec<_> = (self.shown..).zip(new).map(|(index, item)| Provisional { index, item }).collect();
        self.shown += new.len();

        shown_spans.sort_unstable_by_key(|(span, _)| span.start);
        shown_spans.into_iter().rev().for_each(|(span, items)| self.leave_out(span, items));
        self.pace = Pace { read: self.rest.len() };
        new
    }

    fn restart(&mut self) {
        *self = Self::of(self.select);
    }
}

/// An item that has passed its own checks, in a reply that may yet be rejected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Provisional<I> {
    pub(super) index: usize,
    pub(super) item: I,
}

impl<I> Provisional<I> {
    /// The item's place in its list.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The item. Show it, but do not act on it.
    pub fn get(&self) -> &I {
        &self.item
    }

    /// The item. Show it, but do not act on it.
    pub fn into_inner(self) -> I {
        self.item
    }
}
