//! What can be judged only at an object's closing brace.

use std::borrow::Borrow;

use super::object::Object;
use crate::decode::cursor::{Cursor, NOWHERE, Place};
use crate::decode::reader::Reader;
use crate::decode::rules::{Id, ToLiteral, equals};
use crate::report::Code;
use crate::report::text::quoted;

impl<'a> Object<'_, 'a> {
    /// Reports each field whose key never came, unless `filled` says that it has a value or a default. Gives
    /// the object's offset, or `None` if it never closed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close(&self, cursor: &mut Cursor<'a>, filled: &[bool]) -> Option<usize> {
        if cursor.json.halted() {
            return None;
        }
        if filled.iter().any(|filled| !filled) {
            self.report_missing(cursor, filled);
        }
        if self.shape.open && self.rare.is_some() {
            self.report_disguise(cursor);
        }
        Some(self.at())
    }

    /// Fills a field that was absent or null with its default, which must pass the field's rules.
    pub fn default<C: ?Sized, R: Reader<C>>(
        &self,
        cursor: &mut Cursor<'a>,
        ctx: &C,
        reader: &R,
        index: usize,
        default: impl FnOnce() -> R::Value,
    ) -> Option<R::Value> {
        if self.is_given(cursor, index) {
            return None;
        }
        let value = default();
        cursor.validating(self.missing(cursor, index), |cursor| reader.validate(&value, cursor, ctx)).then_some(value)
    }

    /// `required_if(sibling = wanted)` on the field `index`.
    #[inline]
    pub fn required_if<T, S: Id<Key: ToLiteral>>(
        &self,
        cursor: &mut Cursor<'a>,
        (index, field): (usize, &mut Option<T>),
        (sibling, value): (usize, &Option<S>),
        wanted: impl Borrow<S::Key>,
    ) {
        if field.is_some() && equals(value, wanted.borrow()) && !self.is_given(cursor, index) {
            *field = None;
            let wanted = wanted.borrow().to_literal();
            cursor.fault(self.missing(cursor, index), Code::MissingField, |_| {
                format!("this key is required, and must not be null, when {} is {wanted}", quoted(self.key(sibling)))
            });
        }
    }

    /// Whether the field's key is there with something other than `null`.
    #[inline]
    pub(super) fn is_given(&self, cursor: &Cursor<'a>, index: usize) -> bool {
        let at = self.offset(index);
        at != 0 && !matches!(cursor.json.byte(at), b'n' | 0)
    }

    #[inline]
    pub(crate) fn offset(&self, index: usize) -> usize {
        self.seen.get(index).copied().unwrap_or(0)
    }

    pub(crate) fn key(&self, index: usize) -> &'static str {
        self.shape.fields.get(index).map_or("", |name| name.text)
    }

    fn missing(&self, cursor: &Cursor<'a>, index: usize) -> Place {
        Place { key: Some(self.key(index)), ..at_close(cursor, self.start.pos) }
    }

    /// The offset of the opening brace.
    #[inline]
    pub(crate) fn at(&self) -> usize {
        self.start.pos
    }

    #[cold]
    fn report_missing(&self, cursor: &mut Cursor<'a>, filled: &[bool]) {
        for (index, &filled) in filled.iter().enumerate() {
            if !filled && self.offset(index) == 0 {
                missing_key(cursor, self.start.pos, self.key(index));
            }
        }
    }
}

/// Points at the value at `at`, and sorts at its last byte, which the cursor is just past.
pub(crate) fn at_close(cursor: &Cursor<'_>, at: usize) -> Place {
    Place { at, key: None, rank: cursor.json.pos().saturating_sub(1) }
}

/// The object at `at`, which the cursor is just past, lacks `key`.
#[cold]
pub(crate) fn missing_key(cursor: &mut Cursor<'_>, at: usize, key: &'static str) {
    let place = Place { key: Some(key), ..at_close(cursor, at) };
    cursor.fault(place, Code::MissingField, |_| format!("the required key {} is missing", quoted(key)));
}

/// `required_if` on a value that was not read from the reply.
pub fn validate_required_if<S: Id<Key: ToLiteral>>(
    cursor: &mut Cursor<'_>,
    key: &str,
    unset: bool,
    sibling: &S,
    wanted: impl Borrow<S::Key>,
) {
    if unset && equals(sibling, wanted.borrow()) {
        cursor.fault(NOWHERE, Code::MissingField, |_| format!("it lacks {}", quoted(key)));
    }
}
