//! Integers, floats and the standard library's durations.

use std::time::Duration;

use super::{Arithmetic, Fits, Op, checked_forms, operands};

pub trait Integer: Copy + Default + TryFrom<i128> + TryFrom<u128> + TryInto<i128> + TryInto<u128> {
    fn exact_abs(self) -> Option<Self>;
    fn exact_pow(self, exponent: u32) -> Option<Self>;
}

#[inline]
fn convert<T: Integer>(value: impl Integer) -> Option<T> {
    match TryInto::<i128>::try_into(value) {
        Ok(signed) => T::try_from(signed).ok(),
        Err(_) => T::try_from(TryInto::<u128>::try_into(value).ok()?).ok(),
    }
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        operands!($ty);

        impl Integer for $ty {
            fn exact_abs(self) -> Option<Self> {
                if self > 0 { Some(self) } else { self.checked_neg() }
            }

            fn exact_pow(self, exponent: u32) -> Option<Self> {
                self.checked_pow(exponent)
            }
        }

        impl<R: Integer> Fits<R> for $ty {
            #[inline]
            fn fits(&self, op: Op, &right: &R, _: &Arithmetic) -> bool {
                let with = |checked: fn(Self, Self) -> Option<Self>| convert(right).and_then(|r| checked(*self, r));
                let bits = convert::<u32>(right).filter(|&bits| bits < Self::BITS);
                match op {
                    Op::Add => with(Self::checked_add).is_some(),
                    Op::Sub => with(Self::checked_sub).is_some(),
                    Op::Mul => with(Self::checked_mul).is_some(),
                    Op::Div => with(Self::checked_div).is_some(),
                    Op::Rem => with(Self::checked_rem).is_some(),
                    Op::Shl => bits.is_some_and(|bits| self << bits >> bits == *self),
                    Op::Shr => bits.is_some(),
                    Op::Neg => self.checked_neg().is_some(),
                    Op::Cast => convert::<R>(*self).is_some(),
                }
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

// Floats round, as they do anywhere. But an infinity equals another, and passes every lower bound.
macro_rules! floats {
    ($($ty:ty)*) => {$(
        operands!($ty);

        checked_forms! {
            $ty, $ty: |l, r|
                Add => (l + r).is_finite(),
                Sub => (l - r).is_finite(),
                Mul => (l * r).is_finite(),
                Div => (l / r).is_finite(),
                Rem => (l % r).is_finite();
        }

        /// A cast.
        impl<R: Integer> Fits<R> for $ty {
            fn fits(&self, _: Op, _: &R, _: &Arithmetic) -> bool {
                self.abs() < i128::MAX as Self && convert::<R>(*self as i128).is_some()
            }
        }
    )*};
}

floats!(f32 f64);

operands!(Duration);

checked_forms! {
    Duration, Duration: |l, r| Add => l.checked_add(r).is_some(), Sub => l.checked_sub(r).is_some();
    Duration, u32: |l, r| Mul => l.checked_mul(r).is_some(), Div => r != 0;
    u32, Duration: |l, r| Mul => r.checked_mul(l).is_some();
}
