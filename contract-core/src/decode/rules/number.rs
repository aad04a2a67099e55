//! A bound of any numeric type, so that `min = 0` fits a float and `max = ctx.pages` fits a `u8`.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZero;

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Number {
    Int(i128),
    /// Above `i128::MAX`.
    Big(u128),
    Single(f32),
    Double(f64),
}

impl Number {
    /// The nearest `f64` to the number as it displays: `0.1f32` means 0.1.
    #[inline]
    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Big(value) => value as f64,
            Self::Single(value) => as_displayed(value),
            Self::Double(value) => value,
        }
    }

    /// Compares a whole number with any other, exactly.
    #[inline]
    pub(crate) fn compare_whole(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (_, Self::Int(_) | Self::Big(_)) => self.partial_cmp(&other),
            (Self::Int(whole), _) => {
                let float = other.to_f64();
                Some(whole.cmp(&(float.floor() as i128)).then(float.floor().partial_cmp(&float)?))
            }
            _ => self.to_f64().partial_cmp(&other.to_f64()),
        }
    }

    /// Beyond 64 bits this is a float, so that a schema does not depend on serde_json's features.
    pub(crate) fn to_value(self) -> Option<Value> {
        let exact = match self {
            Self::Int(value) => i64::try_from(value).map(Value::from).or(u64::try_from(value).map(Value::from)).ok(),
            _ => None,
        };
        exact.or_else(|| serde_json::Number::from_f64(self.to_f64()).map(Value::Number))
    }
}

fn as_displayed(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(f64::NAN)
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `Debug` gives a float's shortest digits, with an exponent where they would be long.
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Big(value) => write!(f, "{value}"),
            Self::Single(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
        }
    }
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl From<$ty> for Number {
            #[inline]
            fn from(value: $ty) -> Self {
                i128::try_from(value).map_or(Self::Big(value as u128), Self::Int)
            }
        }

        impl From<NonZero<$ty>> for Number {
            #[inline]
            fn from(value: NonZero<$ty>) -> Self {
                value.get().into()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl From<f32> for Number {
    #[inline]
    fn from(value: f32) -> Self {
        Self::Single(value)
    }
}

impl From<f64> for Number {
    #[inline]
    fn from(value: f64) -> Self {
        Self::Double(value)
    }
}

impl<T: Copy + Into<Number>> From<&T> for Number {
    #[inline]
    fn from(value: &T) -> Self {
        (*value).into()
    }
}
