//! The `time` crate's dates, times and durations.

use std::time::Duration as StdDuration;

use time::{Date, Duration, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime};

use super::{Arithmetic, Op, Operand, Operands, checked_forms, operands};

operands!(Duration);

fn signed(duration: StdDuration) -> Option<Duration> {
    duration.try_into().ok()
}

checked_forms! {
    Duration, Duration: |l, r|
        Add => l.checked_add(r).is_some(),
        Sub => l.checked_sub(r).is_some(),
        Div => !r.is_zero(),
        Neg => l.checked_neg().is_some();
    Duration, StdDuration: |l, r|
        Add => signed(r).and_then(|r| l.checked_add(r)).is_some(),
        Sub => signed(r).and_then(|r| l.checked_sub(r)).is_some(),
        Div => !r.is_zero();
    StdDuration, Duration: |l, r|
        Add => signed(l).and_then(|l| l.checked_add(r)).is_some(),
        Sub => signed(l).and_then(|l| l.checked_sub(r)).is_some(),
        Div => !r.is_zero();
    Duration, i32: |l, r| Mul => l.checked_mul(r).is_some(), Div => l.checked_div(r).is_some();
    Duration, u32: |l, r| Mul => i32::try_from(r).is_ok_and(|r| l.checked_mul(r).is_some()), Div => r != 0;
}

/// Whether a date may be moved. Dates have no `Default`, so the date itself stands in for a failed result.
pub struct DateGuard<T>(bool, T);

impl<T> DateGuard<T> {
    pub fn run(self, operation: impl FnOnce() -> T) -> T {
        if self.0 { operation() } else { self.1 }
    }
}

macro_rules! dates {
    ($($ty:ty: $add:expr;)*) => {$(
        dates!($ty, $ty, $add);
        dates!(&$ty, $ty, $add);
    )*};
    ($left:ty, $ty:ty, $add:expr) => {
        impl<R: Operand<Value: Copy + TryInto<Duration>>> Operands<'_, $left, R> {
            pub fn guard(self, op: Op, arithmetic: &Arithmetic) -> DateGuard<$ty> {
                let (date, add): (&$ty, fn($ty, Duration) -> Option<_>) = (self.0, $add);
                let step: Option<Duration> = (*self.1.value()).try_into().ok();
                let step = step.and_then(|step| if op == Op::Sub { step.checked_neg() } else { Some(step) });
                DateGuard(arithmetic.require(step.and_then(|step| add(*date, step)).is_some()), *date)
            }
        }
    };
}

dates! {
    Date: Date::checked_add;
    PrimitiveDateTime: PrimitiveDateTime::checked_add;
    OffsetDateTime: OffsetDateTime::checked_add;
    UtcDateTime: UtcDateTime::checked_add;
    // A time of day would wrap at midnight.
    Time: |time, step| (time - Time::MIDNIGHT).checked_add(step).filter(|sum| (Duration::ZERO..Duration::DAY).contains(sum));
}
