//! What counts as text, and `no_control`.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use schemars::Schema;

use super::Rule;
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::report::Code;
use crate::schema::{Edit, patterns};

#[diagnostic::on_unimplemented(
    message = "this rule is for text, and does not fit `{Self}`",
    label = "not a string",
    note = "for the items of a list, write the rule inside `inner(...)`; for a newtype, put it on its own field"
)]
pub trait Text {
    fn text(&self) -> &str;
}

macro_rules! text {
    ($($ty:ty),*) => {$(
        impl Text for $ty {
            #[inline]
            fn text(&self) -> &str {
                self
            }
        }
    )*};
}

text!(String, Box<str>, Rc<str>, Arc<str>, Cow<'_, str>);

/// Catches under-escaped LaTeX, where `\beta` is legal JSON for a backspace and `eta`.
pub struct NoControl;

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn no_control(self) -> Rules<T, Ruled<R, NoControl>, OPTIONS>
    where
        T: Text,
    {
        self.with(NoControl)
    }
}

impl<T: Text> Rule<T> for NoControl {
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        if let Some(c) = value.text().chars().find(|c| c.is_control() && !matches!(c, '\t' | '\n' | '\r')) {
            cursor.fault(at, Code::Pattern, |cursor| {
                let (code, found) = (u32::from(c), cursor.found(at));
                format!(r"the control character U+{code:04X} is not allowed, found {found}; write a backslash as \\")
            });
        }
    }

    fn describe(&self, schema: &mut Schema) {
        schema.require_pattern(patterns::NO_CONTROL);
    }
}
