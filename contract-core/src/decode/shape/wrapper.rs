//! The object that a list or a union travels in, for providers that take only an object as the root.

use super::{Object, Shape};
use crate::decode::cursor::Cursor;
use crate::json::Name;

pub(crate) const WRAPPER_KEY: &str = "value";

/// Reads a whole reply, from inside the wrapper if it was asked for in one. The wrapper is as
/// strict as any other object, and shows in paths, since the model wrote it.
pub(crate) fn read_root<'a, T>(
    cx: &mut Cursor<'a>,
    wrapped: bool,
    mut read: impl FnMut(&mut Cursor<'a>) -> Option<T>,
) -> Option<T> {
    const SHAPE: &Shape = &Shape { fields: &[Name::new(WRAPPER_KEY, &[])], ..Shape::EMPTY };
    if !wrapped {
        return read(cx);
    }
    let (mut seen, mut value) = ([0], None);
    let mut object = Object::open(cx, SHAPE, &mut seen)?;
    while object.next_to_draft(cx).is_some() {
        value = read(cx);
    }
    object.close(cx, &[false]);
    value
}
