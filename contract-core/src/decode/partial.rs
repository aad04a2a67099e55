//! Typed views of a reply that is still arriving.

use super::Decode;
use std::ops::Range;

use super::Limits;
use super::cursor::{Cursor, View};
use super::reader::{Plain, Reader};
use super::shape::Object;
use crate::json::Error;

/// One field of a reply that is still arriving. It is provisional: the reply may yet be rejected.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Draft<T> {
    /// There is nothing to show yet. A number, a name or a quote stays so until it is whole.
    Waiting,
    /// The text of a string so far, which no rule has seen, or the checked items of a list so far.
    Growing(T),
    /// The whole value, which has passed its own checks.
    Whole(T),
}

impl<T> Draft<T> {
    /// What there is to show.
    pub fn get(&self) -> Option<&T> {
        if let Self::Growing(value) | Self::Whole(value) = self { Some(value) } else { None }
    }

    /// What there is to show.
    pub fn into_inner(self) -> Option<T> {
        if let Self::Growing(value) | Self::Whole(value) = self { Some(value) } else { None }
    }

    fn new(cursor: &Cursor<'_>, at: usize, value: Option<T>) -> Self {
        value.map_or(
            Self::Waiting,
            if cursor.view.as_ref().is_some_and(|view| view.growing.contains(&at)) {
                Self::Growing
            } else {
                Self::Whole
            },
        )
    }
}

/// A type with a partial view: a `Vec`, or a struct marked `#[contract(partial)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` has no partial view", note = "add `#[contract(partial)]` to it")]
pub trait Partial {
    /// For a struct `Ticket` this is `PartialTicket`, with a [`Draft`] for each field.
    type View;
}

/// A [`Partial`] type whose view can be drawn with the facts `C`. Name it in bounds; its items are
/// not public API.
#[diagnostic::on_unimplemented(message = "`{Self}` has no partial view", note = "add `#[contract(partial)]` to it")]
pub trait Preview<C: ?Sized = ()>: Partial {
    #[doc(hidden)]
    fn preview(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self::View>;
}

impl<T> Partial for Vec<T> {
    type View = Draft<Self>;
}

impl<T: Decode<C>, C: ?Sized> Preview<C> for Vec<T> {
    fn preview(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Draft<Self>> {
        let at = cursor.json.pos();
        let items = draft(cursor, ctx, &Plain::NEW);
        Some(Draft::new(cursor, at, items))
    }
}

impl<T: Partial> Partial for Option<T> {
    type View = T::View;
}

impl<T: Preview<C>, C: ?Sized> Preview<C> for Option<T> {
    fn preview(cursor: &mut Cursor<'_>, ctx: &C) -> Option<T::View> {
        if cursor.json.eat_null() { None } else { T::preview(cursor, ctx) }
    }
}

/// Runs `preview` on the start of a reply. Gives as well the stretches of text that hold only items it has shown.
/// [`View`] describes both those and `left_out`.
pub(crate) fn draw<'a, V>(
    prefix: &'a str,
    left_out: &[(usize, usize)],
    limits: &'a Limits,
    preview: impl FnOnce(&mut Cursor<'a>) -> Option<V>,
) -> (Option<V>, Vec<(Range<usize>, usize)>) {
    let mut cursor = Cursor::new(prefix, limits);
    cursor.json.is_prefix = true;
    cursor.json.skip_whitespace();
    cursor.view = Some(Box::new(View::new(left_out.to_vec())));
    (preview(&mut cursor), cursor.view.map(|view| view.shown_items).unwrap_or_default())
}

/// Reads a value that has passed, or as much of a string or a list as there is.
pub fn draft<C: ?Sized, R: Reader<C>>(cursor: &mut Cursor<'_>, ctx: &C, reader: &R) -> Option<R::Value> {
    let (at, mark) = (cursor.json.pos(), cursor.mark());
    cursor.view.as_mut()?.field = at;
    let value = reader.read(cursor, ctx);
    if cursor.clean_since(mark) {
        return value;
    }
    cursor.view.as_mut()?.growing.push(at);
    match cursor.json.byte(at) {
        // A list holds only items that have passed, whatever is wrong with it as a whole.
        b'[' => value,
        b'"' if cursor.json.ran_out() => R::from_text_so_far(cursor.json.string_so_far(at)),
        _ => None,
    }
}

impl<'a> Object<'_, 'a> {
    /// Outside a partial view this is plain [`next`](Self::next). In one, a repeated key ends the view, so that
    /// what was shown is not replaced.
    pub fn next_or_end_view(&mut self, cursor: &mut Cursor<'a>) -> Option<usize> {
        let index = self.next(cursor, self.shape)?;
        if self.repeated && cursor.view.is_some() {
            cursor.json.halt(Error::Ended);
            return None;
        }
        Some(index)
    }

    pub fn drafted<T>(&self, cursor: &Cursor<'_>, index: usize, value: Option<T>) -> Draft<T> {
        Draft::new(cursor, self.offset(index), value)
    }
}
