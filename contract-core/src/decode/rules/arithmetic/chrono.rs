//! chrono's dates, times and durations.

use std::time::Duration;

use chrono::{DateTime, Days, FixedOffset, Months, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};

use super::{checked_forms, operands};

operands!(NaiveDate, NaiveTime, NaiveDateTime, DateTime<Utc>, DateTime<FixedOffset>, TimeDelta, Days, Months);

macro_rules! dates {
    ($($ty:ty),*) => {$(
        checked_forms! {
            $ty, Days: |l, r| Add => l.checked_add_days(r).is_some(), Sub => l.checked_sub_days(r).is_some();
            $ty, Months: |l, r| Add => l.checked_add_months(r).is_some(), Sub => l.checked_sub_months(r).is_some();
            $ty, TimeDelta: |l, r| Add => l.checked_add_signed(r).is_some(), Sub => l.checked_sub_signed(r).is_some();
        }
    )*};
}

dates!(NaiveDate, NaiveDateTime, DateTime<Utc>, DateTime<FixedOffset>);

checked_forms! {
    // A time of day would wrap at midnight.
    NaiveTime, TimeDelta: |l, r| Add => l.overflowing_add_signed(r).1 == 0, Sub => l.overflowing_sub_signed(r).1 == 0;
    TimeDelta, TimeDelta: |l, r| Add => l.checked_add(&r).is_some(), Sub => l.checked_sub(&r).is_some();
    // chrono's `checked_mul` lets a product pass the type's own bounds.
    TimeDelta, i32: |l, r|
        Mul => l.checked_mul(r).is_some_and(|product| (TimeDelta::MIN..=TimeDelta::MAX).contains(&product)),
        Div => r != 0;
}

macro_rules! with_std_durations {
    ($($ty:ty),*) => {$(
        impl super::Fits<Duration> for $ty {
            fn fits(&self, op: super::Op, &right: &Duration, arithmetic: &super::Arithmetic) -> bool {
                TimeDelta::from_std(right).is_ok_and(|right| self.fits(op, &right, arithmetic))
            }
        }
    )*};
}

with_std_durations!(NaiveTime, NaiveDateTime, DateTime<Utc>, DateTime<FixedOffset>);
