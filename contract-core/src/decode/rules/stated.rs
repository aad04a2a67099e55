//! `stated_in(sibling)` and `stated_in(source)`: the value is a reading of the source's own text.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::num::NonZero;
use std::ops::Range;

use schemars::Schema;

use super::quote::{Passages, Within};
use super::{Rule, Text};
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::grounding::{Candidates, Source};
use crate::report::Code;
use crate::report::text::{quoted, with_list};
use crate::schema::Edit;

/// A value that a text can state, or a list of them.
#[diagnostic::on_unimplemented(
    message = "`stated_in` does not fit `{Self}`",
    label = "not a number, a decimal, a date, text, or a list of these"
)]
pub trait Stated {
    /// Calls `each` with what the value at `at` claims, and where in the reply it does.
    fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>);
}

/// One such value. A newtype is bounded by this, since `Stated` would recur on a list of itself.
pub trait StatedValue {
    fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>);
}

#[diagnostic::do_not_recommend]
impl<T: StatedValue> Stated for T {
    fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>) {
        StatedValue::claims(self, cursor, at, each);
    }
}

pub type Claims<'e> = &'e mut dyn FnMut(&mut Cursor<'_>, usize, Claim<'_>);

#[derive(Clone, Copy)]
pub struct Claim<'v>(Value<'v>);

#[derive(Clone, Copy)]
enum Value<'v> {
    /// In JSON's syntax.
    Number(&'v str),
    #[cfg_attr(not(any(feature = "chrono", feature = "jiff", feature = "time")), expect(dead_code))]
    Date(crate::grounding::Date),
    Text(&'v str),
}

impl Value<'_> {
    /// With no span, anywhere in the source.
    fn is_stated(self, source: &Source, span: Option<Range<usize>>) -> bool {
        match self {
            Self::Number(number) => source.states_number(span, number),
            Self::Date(date) => source.states_date(span, date),
            Self::Text(text) => {
                Candidates::new(source, text).is_some_and(|mut all| span.is_none() || all.keep_inside(span))
            }
        }
    }

    /// The end of a message: what the quotes state instead.
    fn alternatives(self, source: &Source, spans: &[Range<usize>]) -> String {
        let spans = spans.iter().take(8).cloned();
        let (noun, values): (_, Vec<_>) = match self {
            Self::Number(_) => ("number", spans.flat_map(|span| source.numbers_in(span)).collect()),
            Self::Date(_) => {
                let dates = spans.flat_map(|span| source.dates_in(span));
                ("date", dates.map(|date| format!("{:04}-{:02}-{:02}", date.year, date.month, date.day)).collect())
            }
            Self::Text(_) => {
                let passages = spans.map(|span| quoted(source.text().get(span).unwrap_or_default()).to_string());
                return with_list(", which reads ".to_owned(), passages);
            }
        };
        if values.is_empty() {
            format!(", which states no {noun}")
        } else {
            with_list(", which states ".into(), values)
        }
    }
}

pub struct StatedIn<W>(W);

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn stated_in<W: Within>(self, within: W) -> Rules<T, Ruled<R, StatedIn<W>>, OPTIONS>
    where
        T: Stated,
    {
        self.with(StatedIn(within))
    }
}

impl<T: Stated, W: Within> Rule<T> for StatedIn<W> {
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        // A default is the program's own value, and needs no evidence.
        if let Some(at) = cursor.written_at(at) {
            check(&|cursor, each| value.claims(cursor, at, each), &self.0, cursor);
        }
    }

    fn describe(&self, schema: &mut Schema) {
        schema.note(&format!("It must be stated in {}, not worked out.", self.0.describe()));
    }
}

fn check(claims: &dyn Fn(&mut Cursor<'_>, Claims<'_>), within: &dyn Within, cursor: &mut Cursor<'_>) {
    let passages = within.passages(cursor);
    claims(cursor, &mut |cursor, at, Claim(value)| {
        let is_stated = match &passages {
            Passages::Unknown => true,
            Passages::Whole(source) => value.is_stated(source, None),
            Passages::Quoted(source, spans) => spans.iter().any(|span| {
                cursor.charge(span.len());
                !cursor.json.halted() && value.is_stated(source, Some(span.clone()))
            }),
            Passages::None => false,
        };
        if !is_stated {
            cursor.fault(at, Code::NotStated, |cursor| {
                let instead = match &passages {
                    Passages::Quoted(source, spans) => value.alternatives(source, spans),
                    Passages::None => ", which is not given".to_owned(),
                    _ => String::new(),
                };
                format!("{} is not stated in {}{instead}", cursor.found(at), within.describe())
            });
        }
    });
}

fn claim_number(value: &dyn ToString, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>) {
    each(cursor, at, Claim(Value::Number(&value.to_string())));
}

macro_rules! numbers {
    ($($ty:ty),*) => {$(
        impl StatedValue for $ty {
            fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>) {
                claim_number(self, cursor, at, each);
            }
        }
    )*};
}

macro_rules! integers {
    ($($ty:ty)*) => { $(numbers!($ty, NonZero<$ty>);)* };
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
#[cfg(feature = "rust_decimal")]
numbers!(rust_decimal::Decimal);

macro_rules! floats {
    ($($ty:ty),*) => {$(
        impl StatedValue for $ty {
            /// Reading may have lost digits that the source has, so those of the reply count.
            fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>) {
                let is_number = matches!(cursor.json.byte(at), b'-' | b'0'..=b'9');
                let written = is_number.then(|| cursor.json.fork(at).number()).flatten();
                match written.filter(|written| written.parse() == Ok(*self)) {
                    Some(written) => each(cursor, at, Claim(Value::Number(written))),
                    None => claim_number(self, cursor, at, each),
                }
            }
        }
    )*};
}

floats!(f32, f64);

#[cfg(any(feature = "chrono", feature = "jiff", feature = "time"))]
macro_rules! date {
    ($ty:ty, |$date:ident| $parts:expr) => {
        impl StatedValue for $ty {
            fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>) {
                let $date = *self;
                let (year, month, day) = $parts;
                each(cursor, at, Claim(Value::Date(crate::grounding::Date { year, month, day })));
            }
        }
    };
}

#[cfg(feature = "chrono")]
date!(chrono::NaiveDate, |date| {
    use chrono::Datelike;
    (date.year(), date.month() as u8, date.day() as u8)
});
#[cfg(feature = "jiff")]
date!(jiff::civil::Date, |date| (date.year().into(), date.month() as u8, date.day() as u8));
#[cfg(feature = "time")]
date!(time::Date, |date| (date.year(), date.month().into(), date.day()));

#[diagnostic::do_not_recommend]
impl<T: Text> StatedValue for T {
    fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>) {
        each(cursor, at, Claim(Value::Text(self.text())));
    }
}

impl<T: Stated> Stated for Option<T> {
    fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>) {
        self.iter().for_each(|value| value.claims(cursor, at, each));
    }
}

macro_rules! lists {
    ($([$($param:tt)*] $ty:ty, ordered: $ordered:literal;)*) => {$(
        impl<T: Stated, $($param)*> Stated for $ty {
            fn claims(&self, cursor: &mut Cursor<'_>, at: usize, each: Claims<'_>) {
                // A set has lost its order, so its faults point at the whole.
                let mut offsets = $ordered.then(|| cursor.json.items(at)).into_iter().flatten();
                self.iter().for_each(|item| item.claims(cursor, offsets.next().unwrap_or(at), each));
            }
        }
    )*};
}

lists! {
    [] Vec<T>, ordered: true;
    [] VecDeque<T>, ordered: true;
    [] Box<[T]>, ordered: true;
    [const N: usize] [T; N], ordered: true;
    [] BTreeSet<T>, ordered: false;
    [S] HashSet<T, S>, ordered: false;
}
