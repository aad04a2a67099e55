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
        if let Err(error) = (self.0)(value) {
            refused(cursor, at, &error);
        }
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
