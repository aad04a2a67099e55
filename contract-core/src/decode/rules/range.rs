//! `range(min, max, gt, lt)`.

use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::io::Write;
use std::num::NonZero;
use std::ops::Bound;

use schemars::Schema;
use serde_json::Value;

use super::{Number, Rule};
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::json::Digits;
use crate::report::Code;
use crate::schema::{Edit, Interval};

#[diagnostic::on_unimplemented(
    message = "`range` does not fit `{Self}`",
    label = "not a number, date or decimal",
    note = "for text and collections, write `length(min = ..., max = ...)`",
    note = "for the items of a list, write `inner(range(...))`; for a newtype, put the rule on its own field"
)]
pub trait Ranged {
    type Bound: Display + Copy;
    /// What to call a value in a message.
    const NOUN: &'static str;
    /// Whether reading rounds, so that a value equal to a bound may have been written beyond it.
    const ROUNDS: bool = false;

    fn compare(&self, bound: &Self::Bound) -> Option<Ordering>;

    /// The bound as a schema can state it. Otherwise it goes into the description.
    fn keyword(_bound: &Self::Bound) -> Option<Value> {
        None
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a bound here",
    note = "a number takes any number as its bound, and a date takes a date of its own type"
)]
pub trait IntoBound<B> {
    fn into_bound(self) -> B;
}

impl<T: Into<Number>> IntoBound<Number> for T {
    #[inline]
    fn into_bound(self) -> Number {
        self.into()
    }
}

#[derive(Clone, Copy)]
pub struct Range<B> {
    lower: Bound<B>,
    upper: Bound<B>,
}

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn range<B>(self, lower: Bound<B>, upper: Bound<B>) -> Rules<T, Ruled<R, Range<B>>, OPTIONS>
    where
        T: Ranged<Bound = B>,
    {
        self.with(Range { lower, upper })
    }
}

impl<T: Ranged> Rule<T> for Range<T::Bound> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        if !(is_inside(value, self.lower, Ordering::Greater, cursor, at)
            && is_inside(value, self.upper, Ordering::Less, cursor, at))
        {
            // A copy, so that constant bounds need not be stored while all is well.
            cursor.expected(at, Code::OutOfRange, format_args!("{} {}", T::NOUN, { *self }));
        }
    }

    /// A number that does not even fit the type should hear of these bounds, not of the type's.
    #[inline]
    fn check_unread(&self, cursor: &mut Cursor<'_>, at: usize) {
        let passed = if cursor.json.byte(at) == b'-' { self.lower } else { self.upper };
        if !matches!(passed, Bound::Unbounded) {
            cursor.reword(at, Code::OutOfRange, format_args!("{} {}", T::NOUN, { *self }));
        }
    }

    fn describe(&self, schema: &mut Schema) {
        let mut in_words = false;
        for (bound, keywords) in
            [(&self.lower, ["minimum", "exclusiveMinimum"]), (&self.upper, ["maximum", "exclusiveMaximum"])]
        {
            let (keyword, bound) = match bound {
                Bound::Unbounded => continue,
                Bound::Included(bound) => (keywords[0], bound),
                Bound::Excluded(bound) => (keywords[1], bound),
            };
            match T::keyword(bound) {
                Some(value) => schema.tighten(keyword, value),
                None => in_words = true,
            }
        }
        if in_words {
            schema.note(&format!("Must be {self}."));
        }
    }
}

impl<B: Display> Display for Range<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Interval(self.lower.as_ref(), self.upper.as_ref()).fmt(f)
    }
}

/// Whether `value` is on the given `side` of `bound`. NaN compares with nothing, and so never is.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_inside<T: Ranged>(value: &T, bound: Bound<T::Bound>, side: Ordering, cursor: &Cursor<'_>, at: usize) -> bool {
    match bound {
        Bound::Unbounded => true,
        Bound::Excluded(bound) => value.compare(&bound) == Some(side),
        Bound::Included(bound) => match value.compare(&bound) {
            Some(Ordering::Equal) => !T::ROUNDS || compare_written(cursor.json.since(at), &{ bound }) != side.reverse(),
            order => order == Some(side),
        },
    }
}

/// Compares a number's digits with a bound's. A default has no digits, and counts as equal.
fn compare_written(written: &str, bound: &dyn Display) -> Ordering {
    let mut buffer = [0; 48];
    let mut rest = &mut buffer[..];
    if written.is_empty() || write!(rest, "{bound}").is_err() {
        return Ordering::Equal;
    }
    let unused = rest.len();
    let bound = str::from_utf8(&buffer[..buffer.len() - unused]).unwrap_or_default();
    Digits::new(written).compare(&Digits::new(bound))
}

/// `partial_cmp` as branches, which are predicted, and so need not wait for the number.
#[inline]
fn compare_floats<F: PartialOrd>(value: F, bound: F) -> Option<Ordering> {
    match () {
        () if value > bound => Some(Ordering::Greater),
        () if value < bound => Some(Ordering::Less),
        () => (value == bound).then_some(Ordering::Equal),
    }
}

macro_rules! ranged {
    ($noun:literal, $rounds:literal, $compare:expr; $($ty:ty),*) => {$(
        impl Ranged for $ty {
            type Bound = Number;
            const NOUN: &'static str = $noun;
            const ROUNDS: bool = $rounds;

            #[inline]
            fn compare(&self, bound: &Number) -> Option<Ordering> {
                $compare((*self).into(), *bound)
            }

            fn keyword(bound: &Number) -> Option<Value> {
                bound.to_value()
            }
        }
    )*};
}

macro_rules! whole {
    ($($ty:ty)*) => {
        ranged!("an integer", false, Number::compare_whole; $($ty, NonZero<$ty>),*);
    };
}

whole!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
ranged!("a number", true, |value: f64, bound: Number| compare_floats(value, bound.to_f64()); f64);
ranged!("a number", true, |value: f32, bound| match bound {
    Number::Single(bound) => compare_floats(value, bound),
    wider => compare_floats(value, wider.to_f64() as f32),
}; f32);
