//! `multiple_of(step)`, worked out on decimal digits, so that 0.3 is a multiple of 0.1.

use std::fmt::Display;
use std::num::NonZero;

use schemars::Schema;
use serde_json::json;

use super::range::Ranged;
use super::{Number, Rule};
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::json::Digits;
use crate::report::Code;
use crate::schema::Edit;

#[diagnostic::on_unimplemented(
    message = "`multiple_of` does not fit `{Self}`",
    label = "not a number or a decimal",
    note = "for the items of a list, write `inner(multiple_of(...))`; for a newtype, put the rule on its own field"
)]
pub trait Divisible: Ranged + Display {
    /// The value, if it is an integer that needs no digits.
    #[inline]
    fn whole(&self) -> Option<i128> {
        None
    }
}

macro_rules! whole {
    ($($ty:ty)*) => {$(
        whole!(@ $ty);
        whole!(@ NonZero<$ty>);
    )*};
    (@ $ty:ty) => {
        impl Divisible for $ty {
            #[inline]
            fn whole(&self) -> Option<i128> {
                if let Number::Int(whole) = Number::from(*self) { Some(whole) } else { None }
            }
        }
    };
}

whole!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
impl Divisible for f32 {}
impl Divisible for f64 {}
#[cfg(feature = "rust_decimal")]
impl Divisible for rust_decimal::Decimal {}

pub struct MultipleOf(Number);

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn multiple_of(self, step: impl Into<Number>) -> Rules<T, Ruled<R, MultipleOf>, OPTIONS>
    where
        T: Divisible,
    {
        self.with(MultipleOf(step.into()))
    }
}

impl MultipleOf {
    fn is_positive(&self) -> bool {
        self.0.to_f64() > 0.0 && self.0.to_f64().is_finite()
    }

    fn divides<T: Divisible>(&self, value: &T, written: &str) -> bool {
        match (value.whole(), self.0) {
            _ if !self.is_positive() => false,
            (Some(whole), Number::Int(step)) => whole % step == 0,
            _ if T::ROUNDS && is_number(written) => divides(&self.0.to_string(), written),
            _ => divides(&self.0.to_string(), &value.to_string()),
        }
    }
}

impl<T: Divisible> Rule<T> for MultipleOf {
    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        if !self.divides(value, cursor.json.since(at)) {
            cursor.expected(at, Code::OutOfRange, format_args!("a multiple of {}", self.0));
        }
    }

    fn describe(&self, schema: &mut Schema) {
        match self.0.to_value().filter(|_| self.is_positive()) {
            Some(step) if schema.get("multipleOf").is_some() => schema.also(json!({ "multipleOf": step })),
            Some(step) => drop(schema.insert("multipleOf".into(), step)),
            None => {}
        }
    }
}

fn is_number(text: &str) -> bool {
    text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
}

fn divides(step: &str, value: &str) -> bool {
    is_number(value) && remainder(&Digits::new(value), &Digits::new(step)) == Some(0)
}

/// What is left of `value`, in units of the step's last digit. `None` if it has finer digits than that.
fn remainder(value: &Digits<'_>, step: &Digits<'_>) -> Option<u128> {
    if value.digits().next().is_none() {
        return Some(0);
    }
    let exponent = |number: &Digits<'_>| number.point.saturating_sub(number.digits().count() as i64);
    let append = |number: u128, digit: u8| number.checked_mul(10)?.checked_add(u128::from(digit - b'0'));
    let divisor = step.digits().try_fold(0, append)?;
    // Zeros bring only factors of 2 and 5, and the divisor has fewer than 128 of those.
    let zeros = usize::try_from(exponent(value).saturating_sub(exponent(step)).min(128)).ok()?;
    let mut digits = value.digits().chain(std::iter::repeat_n(b'0', zeros));
    digits.try_fold(0, |rest, digit| append(rest, digit)?.checked_rem(divisor))
}
