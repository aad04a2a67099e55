//! The reader of dates in prose.

use std::ops::Range;

use super::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Date {
    pub year: i32,
    pub month: u8,
    pub day: u8,
}

/// How the user says that the source writes its dates.
#[derive(Clone, Copy, Default)]
pub(super) struct Order;

/// What has been worked out of a source's dates.
#[derive(Default)]
pub(super) struct Dates;

impl Source {
    /// Whether `date` is a reading of a date in `span`, or with `None` anywhere.
    pub(crate) fn states_date(&self, _span: Option<Range<usize>>, _date: Date) -> bool {
        todo!()
    }

    /// The first readings of the dates in `span`, for a message.
    pub(crate) fn dates_in(&self, _span: Range<usize>) -> Vec<Date> {
        todo!()
    }
}
