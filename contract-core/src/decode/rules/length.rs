//! `length(min, max)` and `non_empty`.

use schemars::Schema;

use super::{Number, Rule, Text};
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::grounding::is_blank;
use crate::report::Code;
use crate::schema::{Edit, Measure};

#[diagnostic::on_unimplemented(
    message = "`length` and `non_empty` do not fit `{Self}`",
    label = "not text or a collection",
    note = "for numbers, write `range(min = ..., max = ...)`; for a newtype, put the rule on its own field"
)]
pub trait Length {
    const UNIT: Unit;

    /// Code points, items or entries.
    fn length(&self) -> usize;

    #[inline]
    fn is_within(&self, min: usize, max: usize) -> bool {
        (min..=max).contains(&self.length())
    }

    #[inline]
    fn is_blank(&self) -> bool {
        self.length() == 0
    }

    #[inline]
    fn as_text(&self) -> Option<&str> {
        None
    }
}

/// What a length counts.
pub struct Unit {
    pub(super) measure: Measure,
    /// The first byte of such a value.
    opener: u8,
}

impl Unit {
    const CHARACTERS: Self = Self { measure: Measure::CHARACTERS, opener: b'"' };
    pub(crate) const ITEMS: Self = Self { measure: Measure::ITEMS, opener: b'[' };
    pub(crate) const ENTRIES: Self = Self { measure: Measure::ENTRIES, opener: b'{' };

    pub(super) fn is_text(&self) -> bool {
        self.opener == b'"'
    }

    /// The length of the collection at `at`, counted on the text.
    pub(crate) fn written(&self, cursor: &mut Cursor<'_>, at: usize) -> Option<usize> {
        (cursor.json.byte(at) == self.opener && !self.is_text()).then_some(())?;
        let (mut scan, mut count) = (cursor.json.fork(at), 0);
        scan.open()?;
        let is_object = self.opener == b'{';
        scan.until(if is_object { b'}' } else { b']' }, |scan| {
            if is_object {
                scan.skip_member()
            } else {
                scan.skip()
            }
            count += 1;
        });
        cursor.charge(scan.pos() - at);
        Some(count)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Text> Length for T {
    const UNIT: Unit = Unit::CHARACTERS;

    fn length(&self) -> usize {
        self.text().chars().count()
    }

    #[inline]
    fn is_within(&self, min: usize, max: usize) -> bool {
        // A code point has one to four bytes, which often settles it without counting.
        let bytes = self.text().len();
        bytes <= max && bytes.div_ceil(4) >= min || (min..=max).contains(&self.length())
    }

    #[inline]
    fn is_blank(&self) -> bool {
        is_blank(self.text())
    }

    #[inline]
    fn as_text(&self) -> Option<&str> {
        Some(self.text())
    }
}

/// A bound on a length, from an integer of any type.
#[inline]
pub fn count(bound: impl Into<Number>) -> usize {
    match bound.into() {
        Number::Int(count) => usize::try_from(count.max(0)).unwrap_or(usize::MAX),
        other => other.to_f64() as usize,
    }
}

pub struct Between {
    pub(super) min: usize,
    pub(super) max: usize,
}

pub struct NonEmpty;

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn length(self, min: usize, max: usize) -> Rules<T, Ruled<R, Between>, OPTIONS>
    where
        T: Length,
    {
        self.with(Between { min, max })
    }

    #[inline]
    pub fn non_empty(self) -> Rules<T, Ruled<R, NonEmpty>, OPTIONS>
    where
        T: Length,
    {
        self.with(NonEmpty)
    }
}

impl Between {
    #[cold]
    fn report(&self, cursor: &mut Cursor<'_>, at: usize, found: usize, unit: &Unit) {
        cursor.fault(at, Code::Length, |cursor| {
            format!("expected {}, found {found}: {}", unit.measure.between(self.min, self.max), cursor.found(at))
        });
    }
}

impl<T: Length> Rule<T> for Between {
    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        if !value.is_within(self.min, self.max) {
            self.report(cursor, at, value.length(), &T::UNIT);
        }
    }

    fn check_unread(&self, cursor: &mut Cursor<'_>, at: usize) {
        if let Some(found) = T::UNIT.written(cursor, at).filter(|found| !(self.min..=self.max).contains(found)) {
            self.report(cursor, at, found, &T::UNIT);
        }
    }

    fn describe(&self, schema: &mut Schema) {
        let [min, max] = T::UNIT.measure.keywords;
        if self.min > 0 {
            schema.tighten(min, self.min.into());
        }
        if self.max < usize::MAX {
            schema.tighten(max, self.max.into());
        }
    }

    #[inline]
    fn most_items(&self) -> usize {
        self.max
    }

    fn shortest(&self) -> usize {
        self.min
    }
}

impl<T: Length> Rule<T> for NonEmpty {
    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        if value.is_blank() {
            let expected = if T::UNIT.is_text() { "text that is not empty or blank" } else { "at least one item" };
            cursor.expected(at, Code::Empty, expected);
        }
    }

    fn describe(&self, schema: &mut Schema) {
        schema.tighten(T::UNIT.measure.keywords[0], 1.into());
    }
}
