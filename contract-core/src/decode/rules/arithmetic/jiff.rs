//! jiff's dates, times and durations.

use std::time::Duration;

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, Span, Timestamp};

use super::{checked_forms, operands};

operands!(Date, Time, DateTime, Timestamp, Span, SignedDuration);

macro_rules! dates {
    ($($ty:ty),*) => {$(
        checked_forms! {
            $ty, Span: |l, r| Add => l.checked_add(r).is_ok(), Sub => l.checked_sub(r).is_ok();
            $ty, SignedDuration: |l, r| Add => l.checked_add(r).is_ok(), Sub => l.checked_sub(r).is_ok();
            $ty, Duration: |l, r| Add => l.checked_add(r).is_ok(), Sub => l.checked_sub(r).is_ok();
        }
    )*};
}

dates!(Date, Time, DateTime, Timestamp);

checked_forms! {
    Span, i64: |l, r| Mul => l.checked_mul(r).is_ok();
    i64, Span: |l, r| Mul => r.checked_mul(l).is_ok();
    SignedDuration, i32: |l, r| Mul => l.checked_mul(r).is_some(), Div => l.checked_div(r).is_some();
    i32, SignedDuration: |l, r| Mul => r.checked_mul(l).is_some();
    SignedDuration, SignedDuration: |l, r|
        Add => l.checked_add(r).is_some(),
        Sub => l.checked_sub(r).is_some(),
        Neg => l.checked_neg().is_some();
}
