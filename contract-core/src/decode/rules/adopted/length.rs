//! garde's `length`, which counts the code units of text, and the items of anything else.

use schemars::Schema;

use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::decode::rules::length::Between;
use crate::decode::rules::{Length, Rule};
use crate::report::Code;
use crate::schema::{Edit, Measure};

pub struct CodeUnits {
    bounds: Between,
    count: fn(&str) -> usize,
    measure: &'static Measure,
    /// The most units that a code point takes.
    widest: usize,
}

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn length_utf8(self, min: usize, max: usize) -> Rules<T, Ruled<R, CodeUnits>, OPTIONS>
    where
        T: Length,
    {
        self.with(CodeUnits { bounds: Between { min, max }, count: str::len, measure: &Measure::UTF8, widest: 4 })
    }

    #[inline]
    pub fn length_utf16(self, min: usize, max: usize) -> Rules<T, Ruled<R, CodeUnits>, OPTIONS>
    where
        T: Length,
    {
        let count = |text: &str| text.encode_utf16().count();
        self.with(CodeUnits { bounds: Between { min, max }, count, measure: &Measure::UTF16, widest: 2 })
    }
}

impl<T: Length> Rule<T> for CodeUnits {
    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        let Between { min, max } = self.bounds;
        match value.as_text().map(self.count) {
            None => self.bounds.check(value, cursor, at),
            Some(found) if (min..=max).contains(&found) => {}
            Some(found) => cursor.fault(at, Code::Length, |cursor| {
                format!("expected {}, found {found}: {}", self.measure.between(min, max), cursor.found(at))
            }),
        }
    }

    fn check_unread(&self, cursor: &mut Cursor<'_>, at: usize) {
        Rule::<T>::check_unread(&self.bounds, cursor, at);
    }

    /// JSON Schema counts code points, so its keywords get the widest bounds that follow.
    fn describe(&self, schema: &mut Schema) {
        let Between { min, max } = self.bounds;
        if !T::UNIT.is_text() {
            return Rule::<T>::describe(&self.bounds, schema);
        }
        Rule::<T>::describe(&Between { min: min.div_ceil(self.widest), max }, schema);
        if min > 1 || max < usize::MAX {
            schema.note(&format!("Must be {}.", self.measure.between(min, max)));
        }
    }

    #[inline]
    fn most_items(&self) -> usize {
        self.bounds.max
    }

    fn shortest(&self) -> usize {
        self.bounds.min.div_ceil(if T::UNIT.is_text() { self.widest } else { 1 })
    }
}
