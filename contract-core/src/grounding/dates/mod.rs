//! The reader of dates in prose.
//!
//! [`forms`] has the ways to write a date, which are made of the [`parts`] of one. This file finds
//! them in a text, and chooses between the orders of day and month.

mod forms;
mod parts;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use self::forms::{LONGEST, Written};
use super::{Source, chars};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Date {
    pub year: i32,
    pub month: u8,
    pub day: u8,
}

impl Date {
    /// `None` if the calendar has no such day.
    fn new(year: u32, month: u32, day: u32) -> Option<Self> {
        let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let days = match month {
            2 => 28 + u32::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        (1..=days).contains(&day).then_some(Self { year: year as i32, month: month as u8, day: day as u8 })
    }
}

/// How a source writes dates such as `03/04/2027`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Order {
    #[default]
    Unknown,
    DayFirst,
    MonthFirst,
}

/// What has been worked out of a source's dates.
#[derive(Default)]
pub(super) struct Dates {
    order: OnceLock<Order>,
    all: OnceLock<HashSet<Date>>,
}

impl Source {
    /// Reads `03/04/2027` as the 3rd of April.
    ///
    /// Without this or [`month_first`](Self::month_first), such a date is read as the source's other
    /// dates are written, and in either order if they do not tell.
    #[must_use]
    pub fn day_first(self) -> Self {
        Self { date_order: Order::DayFirst, prepared: Arc::default(), ..self }
    }

    /// Reads `03/04/2027` as the 4th of March. See [`day_first`](Self::day_first).
    #[must_use]
    pub fn month_first(self) -> Self {
        Self { date_order: Order::MonthFirst, prepared: Arc::default(), ..self }
    }

    /// Whether `date` is a reading of a date in `span`, or with `None` anywhere.
    pub(crate) fn states_date(&self, span: Option<Range<usize>>, date: Date) -> bool {
        if let Some((shown, span)) = self.rendered(span.as_ref()) {
            return shown.states_date(span, date);
        }
        let readings = |span| written_in(&self.text, span).flat_map(|written| written.readings(|| self.date_order()));
        match span {
            Some(span) => readings(span).any(|reading| reading == date),
            None => self.prepared.dates.all.get_or_init(|| readings(0..self.text.len()).collect()).contains(&date),
        }
    }

    /// The first readings of the dates in `span`, for a message.
    pub(crate) fn dates_in(&self, span: Range<usize>) -> Vec<Date> {
        if let Some((shown, Some(span))) = self.rendered(Some(&span)) {
            return shown.dates_in(span);
        }
        written_in(&self.text, span).filter_map(|written| written.readings(|| self.date_order()).next()).collect()
    }

    fn date_order(&self) -> Order {
        match self.date_order {
            Order::Unknown => *self.whole().prepared.dates.order.get_or_init(|| order_of(&self.whole().text)),
            given => given,
        }
    }
}

/// The order of the dates in `text` that can be read in only one, if they all agree.
fn order_of(text: &str) -> Order {
    let mut orders = written_in(text, 0..text.len()).filter_map(|written| written.order());
    orders.next().filter(|&first| orders.all(|order| order == first)).unwrap_or_default()
}

/// The dates of `text` that lie wholly inside `span`. They do not depend on where `span` is cut.
fn written_in(text: &str, span: Range<usize>) -> impl Iterator<Item = Written> {
    let start = chars::floor(text, span.start.saturating_sub(LONGEST));
    let end = chars::floor(text, span.end).max(start);
    let mut candidates = forms::starting_in(text, start..end).peekable();
    let mut earlier: Vec<Written> = Vec::new();
    std::iter::from_fn(move || {
        loop {
            let date = candidates.next()?;
            earlier.retain(|other| other.span.end > date.span.start);
            let yields = earlier.iter().any(|other| other.prevails_over(&date))
                || candidates.peek().is_some_and(|next| next.span.start < date.span.end && !date.prevails_over(next));
            earlier.push(date.clone());
            if !yields && span.start <= date.span.start && date.span.end <= span.end {
                return Some(date);
            }
        }
    })
}
