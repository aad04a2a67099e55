//! Integers and floats.

use std::fmt::LowerExp;
use std::num::NonZero;
use std::str::FromStr;

use schemars::{Schema, json_schema};

use super::MapKey;
use crate::contract::cursor::{Cursor, POWERS_OF_TEN};
use crate::contract::decode::Decode;
use crate::contract::digits::Digits;
use crate::contract::rules::Number;
use crate::contract::schema::{Walk, patterns};
use crate::report::Code;

/// An integer as JSON Schema means it: `3.0` and `3e0` are integers too.
#[cfg_attr(not(debug_assertions), inline(always))]
fn integer<T: TryFrom<i64> + TryFrom<i128> + TryFrom<u128>>(
    cx: &mut Cursor<'_>,
    limits: fn() -> [Number; 2],
) -> Option<T> {
    let short = cx.short_number(|short| {
        let magnitude = i64::try_from(short.digits).ok().filter(|_| short.scale == 0)?;
        T::try_from(if short.negative { -magnitude } else { magnitude }).ok()
    });
    short.or_else(|| any_integer(cx, limits))
}

#[inline(never)]
fn any_integer<T: TryFrom<i128> + TryFrom<u128>>(cx: &mut Cursor<'_>, limits: fn() -> [Number; 2]) -> Option<T> {
    let at = cx.start();
    let digits = Digits::new(cx.number("an integer")?);
    if digits.scale() > 0 {
        cx.expected(at, Code::WrongType, "an integer");
        return None;
    }
    let value = digits.mantissa().and_then(|magnitude| match digits.negative {
        true => T::try_from(0i128.checked_sub_unsigned(magnitude)?).ok(),
        false => T::try_from(magnitude).ok(),
    });
    if value.is_none() {
        let [min, max] = limits();
        cx.expected(at, Code::OutOfRange, format_args!("an integer from {min} to {max}"));
    }
    value
}

/// Parses straight to the width of `T`, so that the number is rounded once.
#[inline(never)]
fn any_float<T: FromStr + Into<f64> + LowerExp + Copy>(cx: &mut Cursor<'_>, max: T) -> Option<T> {
    let at = cx.start();
    let value = cx.number("a number")?.parse().ok().filter(|&value: &T| value.into().is_finite());
    if value.is_none() {
        cx.expected(at, Code::OutOfRange, format_args!("a number no larger than {max:e} in size"));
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
            fn decode(cx: &mut Cursor<'_>, _: &C) -> Option<Self> {
                integer(cx, || [Self::MIN.into(), Self::MAX.into()])
            }

            fn describe(_: &mut Walk, _: &C) -> Schema {
                bounded("integer", Self::MIN, Self::MAX)
            }
        }

        impl<C: ?Sized> Decode<C> for NonZero<$ty> {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode(cx: &mut Cursor<'_>, _: &C) -> Option<Self> {
                let at = cx.start();
                let value = Self::new(integer(cx, || [Self::MIN.into(), Self::MAX.into()])?);
                if value.is_none() {
                    cx.expected(at, Code::OutOfRange, "an integer other than 0");
                }
                value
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
            fn decode(cx: &mut Cursor<'_>, _: &C) -> Option<Self> {
                // While the digits and the power of ten are both exact, one division rounds correctly.

                let short = cx.short_number(|short| {
                    let power = POWERS_OF_TEN.get(short.scale).filter(|_| short.digits >> Self::MANTISSA_DIGITS == 0)?;
                    let magnitude = short.digits as i64 as Self / *power as i64 as Self;
                    Some(if short.negative { -magnitude } else { magnitude })
                });
                short.or_else(|| any_float(cx, Self::MAX))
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
