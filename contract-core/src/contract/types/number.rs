//! Integers and floats.

use std::num::NonZero;

use schemars::{Schema, json_schema};

use super::MapKey;
use crate::contract::cursor::Cursor;
use crate::contract::decode::Decode;
use crate::contract::digits::Digits;
use crate::contract::rules::Number;
use crate::contract::schema::{Walk, patterns};
use crate::report::Code;

/// An integer as JSON Schema means it: `3.0` and `3e0` are integers too.
#[inline]
fn integer<T: TryFrom<i64> + TryFrom<i128> + TryFrom<u128>>(
    cx: &mut Cursor<'_>,
    min: Number,
    max: Number,
) -> Option<T> {
    if !cx.at_number() {
        return cx.wrong_type("an integer");
    }
    let at = cx.pos();
    let value = match cx.small_integer() {
        Some(small) => T::try_from(small).ok(),
        None => match from_digits(cx, at)? {
            Some(Number::Int(value)) => T::try_from(value).ok(),
            Some(Number::Big(value)) => T::try_from(value).ok(),
            _ => None,
        },
    };
    if value.is_none() {
        out_of_range(cx, at, min, max);
    }
    value
}

/// The inner `None` is a whole number that no type can hold.
fn from_digits(cx: &mut Cursor<'_>, at: usize) -> Option<Option<Number>> {
    let digits = Digits::new(cx.number()?);
    if digits.scale() > 0 {
        cx.expected(at, Code::WrongType, "an integer");
        return None;
    }
    Some(digits.mantissa().and_then(|magnitude| {
        if digits.negative { 0i128.checked_sub_unsigned(magnitude).map(Number::Int) } else { Some(magnitude.into()) }
    }))
}

#[cold]
fn out_of_range(cx: &mut Cursor<'_>, at: usize, min: Number, max: Number) {
    cx.expected(at, Code::OutOfRange, format_args!("an integer from {min} to {max}"));
}

fn bounded(kind: &str, min: impl Into<Number>, max: impl Into<Number>) -> Schema {
    json_schema!({ "type": kind, "minimum": min.into().to_value(), "maximum": max.into().to_value() })
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl<C: ?Sized> Decode<C> for $ty {
            #[inline]
            fn decode(cx: &mut Cursor<'_>, _: &C) -> Option<Self> {
                integer(cx, Self::MIN.into(), Self::MAX.into())
            }

            fn describe(_: &mut Walk, _: &C) -> Schema {
                bounded("integer", Self::MIN, Self::MAX)
            }
        }

        impl<C: ?Sized> Decode<C> for NonZero<$ty> {
            #[inline]
            fn decode(cx: &mut Cursor<'_>, _: &C) -> Option<Self> {
                let at = cx.start();
                let value = Self::new(integer(cx, Self::MIN.into(), Self::MAX.into())?);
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
            #[inline]
            fn decode(cx: &mut Cursor<'_>, _: &C) -> Option<Self> {
                if !cx.at_number() {
                    return cx.wrong_type("a number");
                }
                let at = cx.pos();
                // Straight to this width, so that it is rounded once.
                let value = cx.number()?.parse().ok().filter(|value: &Self| value.is_finite());
                if value.is_none() {
                    cx.expected(at, Code::OutOfRange, format_args!("a number no larger than {:e} in size", Self::MAX));
                }
                value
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
