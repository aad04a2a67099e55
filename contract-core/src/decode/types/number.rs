//! Integers and floats.

use std::fmt::LowerExp;
use std::num::NonZero;
use std::ops::Bound::Included;
use std::str::FromStr;

use schemars::{Schema, json_schema};

use super::MapKey;
use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::rules::Number;
use crate::json::Digits;
use crate::report::Code;
use crate::schema::{Interval, Walk, patterns};

/// An integer as JSON Schema means it: `3.0` and `3e0` are integers too.
#[cfg_attr(not(debug_assertions), inline(always))]
fn integer<T: TryFrom<i64> + TryFrom<i128> + TryFrom<u128>>(
    cursor: &mut Cursor<'_>,
    limits: fn() -> [Number; 2],
) -> Option<T> {
    cursor.json.plain_number(|number| T::try_from(number.integer()?).ok()).or_else(|| any_integer(cursor, limits))
}

#[inline(never)]
fn any_integer<T: TryFrom<i128> + TryFrom<u128>>(cursor: &mut Cursor<'_>, limits: fn() -> [Number; 2]) -> Option<T> {
    let at = cursor.json.pos();
    let text = cursor.number("an integer")?;
    if let Some(value) = text.parse::<i128>().ok().and_then(|plain| T::try_from(plain).ok()) {
        return Some(value);
    }
    let digits = Digits::new(text);
    if digits.scale() > 0 {
        cursor.expected(at, Code::WrongType, "an integer");
        return None;
    }
    let value = digits.mantissa().and_then(|magnitude| match digits.negative {
        true => T::try_from(0i128.checked_sub_unsigned(magnitude)?).ok(),
        false => T::try_from(magnitude).ok(),
    });
    if value.is_none() {
        let [min, max] = limits();
        cursor.expected(at, Code::OutOfRange, format_args!("an integer {}", Interval(Included(min), Included(max))));
    }
    value
}

/// Parses straight to the width of `T`, so that the number is rounded once.
#[inline(never)]
fn any_float<T: FromStr + Into<f64> + LowerExp + Copy>(cursor: &mut Cursor<'_>, max: T) -> Option<T> {
    let at = cursor.json.pos();
    let value = cursor.number("a number")?.parse().ok().filter(|&value: &T| value.into().is_finite());
    if value.is_none() {
        cursor.expected(at, Code::OutOfRange, format_args!("a number no larger than {max:e} in size"));
    }
    value
}

fn bounded(kind: &str, min: impl Into<Number>, max: impl Into<Number>) -> Schema {
    json_schema!({ "type": kind, "minimum": min.into().to_value(), "maximum": max.into().to_value() })
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl<C: ?Sized> Decode<C> for $ty {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
                integer(cursor, || [Self::MIN.into(), Self::MAX.into()])
            }

            fn identify(&self, identity: &mut Identity, _: &C) {
                identity.add(self);
            }

            fn describe(_: &mut Walk, _: &C) -> Schema {
                bounded("integer", Self::MIN, Self::MAX)
            }
        }

        impl<C: ?Sized> Decode<C> for NonZero<$ty> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
                let at = cursor.json.pos();
                let value = Self::new(integer(cursor, || [Self::MIN.into(), Self::MAX.into()])?);
                if value.is_none() {
                    cursor.expected(at, Code::OutOfRange, "an integer other than 0");
                }
                value
            }

            fn identify(&self, identity: &mut Identity, _: &C) {
                identity.add(self);
            }

            fn describe(_: &mut Walk, _: &C) -> Schema {
                let mut schema = bounded("integer", Self::MIN, Self::MAX);
                if <$ty>::MIN != 0 {
                    schema.insert("not".into(), serde_json::json!({ "const": 0 }));
                }
                schema
            }
        }

        impl MapKey for $ty {
            const DIGITS: Option<&'static str> = Some(if Self::MIN == 0 { patterns::UNSIGNED } else { patterns::SIGNED });

            fn from_digits(digits: &str) -> Option<Self> {
                digits.parse().ok()
            }
        }

        impl MapKey for NonZero<$ty> {
            const DIGITS: Option<&'static str> = Some(if <$ty>::MIN == 0 { "^[1-9][0-9]*$" } else { "^-?[1-9][0-9]*$" });

            fn from_digits(digits: &str) -> Option<Self> {
                digits.parse().ok()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! floats {
    ($($ty:ty => $schema:expr;)*) => {$(
        impl<C: ?Sized> Decode<C> for $ty {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
                let at = cursor.json.pos();
                match cursor.json.plain_number(|number| Some(number.ratio(Self::MANTISSA_DIGITS))) {
                    Some(Some((digits, power))) => Some(digits as Self / power as Self),
                    Some(None) => cursor.json.since(at).parse().ok(),
                    None => any_float(cursor, Self::MAX),
                }
            }

            fn identify(&self, identity: &mut Identity, _: &C) {
                // The sum turns -0 into 0.
                identity.add(&(self + 0.0).to_bits());
            }

            fn describe(_: &mut Walk, _: &C) -> Schema {
                $schema
            }
        }
    )*};
}

floats! {
    f32 => bounded("number", f32::MIN, f32::MAX);
    f64 => json_schema!({ "type": "number" });
}
