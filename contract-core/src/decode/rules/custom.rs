//! `custom(path)`, and the conversions of `#[serde(from)]` and `#[serde(try_from)]`: the user's code.

use std::fmt::Display;

use super::Rule;
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Reader, Ruled, Rules};
use crate::report::Code;
use crate::report::text::one_line;

pub struct Custom<F>(F);

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn custom<E: Display, F: Fn(&T) -> Result<(), E>>(self, check: F) -> Rules<T, Ruled<R, Custom<F>>, OPTIONS> {
        self.with(Custom(check))
    }
}

impl<T, E: Display, F: Fn(&T) -> Result<(), E>> Rule<T> for Custom<F> {
    const NEEDS_CLEAN: bool = true;

    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        require(cursor, at, (self.0)(value));
    }
}

/// Reads a value and, if it passed, converts it.
#[inline]
pub fn convert<C: ?Sized, R: Reader<C>, T, E: Display>(
    cursor: &mut Cursor<'_>,
    ctx: &C,
    reader: &R,
    convert: impl FnOnce(R::Value) -> Result<T, E>,
) -> Option<T> {
    let at = cursor.json.pos();
    convert(reader.read_clean(cursor, ctx)?).map_err(|error| refused(cursor, at, &error)).ok()
}

#[cold]
fn refused(cursor: &mut Cursor<'_>, at: usize, error: &dyn Display) {
    cursor.fault(at, Code::Rule, |cursor| format!("{}; found {}", one_line(error, 400), cursor.found(at)));
}

/// `custom_whole(path)` on a type, for a value that is being read.
#[inline]
pub fn read_then_check<T>(
    cursor: &mut Cursor<'_>,
    read: impl FnOnce(&mut Cursor<'_>) -> Option<T>,
    check: impl FnOnce(&T, &mut Cursor<'_>, usize),
) -> Option<T> {
    let (at, mark) = (cursor.value_start(), cursor.mark());
    let value = read(cursor);
    if let Some(value) = value.as_ref().filter(|_| cursor.clean_since(mark)) {
        check(value, cursor, at);
    }
    value
}

/// Reports the verdict of a function of the user's on the value at `at`.
#[inline]
pub fn require(cursor: &mut Cursor<'_>, at: usize, verdict: Result<(), impl Display>) {
    if let Err(error) = verdict {
        refused(cursor, at, &error);
    }
}
