//! `rust_decimal::Decimal`, whose checked forms still round a result of over 28 digits.

use std::sync::atomic::Ordering::Relaxed;

use rust_decimal::Decimal;

use super::{Arithmetic, Fits, Op, operands};

operands!(Decimal);

impl Fits<Self> for Decimal {
    fn fits(&self, op: Op, &right: &Self, arithmetic: &Arithmetic) -> bool {
        let result = match op {
            Op::Add => self.checked_add(right),
            Op::Sub => self.checked_sub(right),
            Op::Mul => self.checked_mul(right),
            Op::Div => self.checked_div(right),
            Op::Rem => return self.checked_rem(right).is_some(),
            _ => return true,
        };
        let Some(result) = result else { return false };
        if op == Op::Div {
            // A third has no exact form, and `(total / 3 + fee).round_dp(2)` is a fair rule.
            let is_exact = result.checked_mul(right) == Some(*self) && is_exact(Op::Mul, result, right, *self);
            arithmetic.inexact.fetch_or(!is_exact, Relaxed);
            return true;
        }
        is_exact(op, *self, right, result) || arithmetic.inexact.load(Relaxed)
    }
}

/// Rounding drops decimal places, so a result that has all that its operands call for is exact.
fn is_exact(op: Op, left: Decimal, right: Decimal, result: Decimal) -> bool {
    let (left_places, right_places) = (left.normalize().scale(), right.normalize().scale());
    match op {
        Op::Mul => left.is_zero() || right.is_zero() || result.scale() >= left_places + right_places,
        _ => result.is_zero() || result.scale() >= left_places.max(right_places),
    }
}
