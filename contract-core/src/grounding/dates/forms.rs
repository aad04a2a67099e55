//! The ways to write a date.

use std::ops::Range;

use super::parts::{Figures, Joint, Parts, chinese_digit, digit, narrow};
use super::{Date, Order};
use crate::grounding::chars;

/// The most bytes that a date takes, with the line breaks and indentation inside it.
pub(super) const LONGEST: usize = 160;

/// The Japanese and Taiwanese eras. `平成27年` is 2015.
const ERAS: [&str; 7] = ["令和", "平成", "昭和", "大正", "明治", "民國", "民国"];

/// A date as it stands in a text.
#[derive(Clone)]
pub(super) struct Written {
    pub(super) span: Range<usize>,
    fields: Fields,
    is_wrapped: bool,
}

#[derive(Clone, Copy)]
struct Fields {
    year: Figures,
    month: u32,
    day: u32,
    layout: Layout,
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    YearFirst,
    /// The month has a name, and the year is last.
    Named,
    /// Day and month are figures in either order, and are kept as if the day were first.
    Either {
        /// It may as well be a version, as `1.13.10` may, so it says nothing of other dates.
        is_doubtful: bool,
    },
}

impl Written {
    /// The days that it may stand for, the likeliest first. `order` is asked only if it matters.
    pub(super) fn readings<F: FnOnce() -> Order>(&self, order: F) -> impl Iterator<Item = Date> + use<F> {
        let Fields { year, month, day, layout } = self.fields;
        let (kept, swapped) = (Some((month, day)), Some((day, month)));
        let days = match layout {
            Layout::Either { .. } if month > 12 => [swapped, None],
            Layout::Either { .. } if day <= 12 && day != month => match order() {
                Order::Unknown => [kept, swapped],
                Order::DayFirst => [kept, None],
                Order::MonthFirst => [swapped, None],
            },
            _ => [kept, None],
        };
        // Two digits name no century. The one that POSIX takes comes first.
        let years = match year {
            Figures { value: value @ ..69, len: 2 } => [Some(2000 + value), Some(1900 + value)],
            Figures { value, len: 2 } => [Some(1900 + value), Some(2000 + value)],
            Figures { value, .. } => [Some(value), None],
        };
        let in_year = move |year| days.into_iter().flatten().filter_map(move |(m, d)| Date::new(year, m, d));
        years.into_iter().flatten().flat_map(in_year)
    }

    /// The order of day and month that it proves, as `25/12/2027` does.
    pub(super) fn order(&self) -> Option<Order> {
        let Fields { month, day, layout: Layout::Either { is_doubtful: false }, .. } = self.fields else { return None };
        let order = if day > 12 { Order::DayFirst } else { Order::MonthFirst };
        (day.max(month) > 12 && self.readings(|| order).next().is_some()).then_some(order)
    }

    /// Whether this date counts in place of a `later` one that shares a part with it.
    ///
    /// `12 May 27` gives way to `May 27, 2027`, and `first of May 2027` to `twenty-first of May 2027`.
    pub(super) fn prevails_over(&self, later: &Self) -> bool {
        let rank = |date: &Self| (date.fields.year.len, !date.is_wrapped, date.fields.layout != Layout::YearFirst);
        later.span.end <= self.span.end || rank(self) >= rank(later)
    }
}

/// Every date of `text` that starts in `range`, overlapping ones included.
pub(super) fn starting_in(text: &str, range: Range<usize>) -> impl Iterator<Item = Written> {
    let starts = text[range.clone()].char_indices().filter(|&(_, c)| c.is_alphanumeric());
    starts.filter_map(move |(at, _)| read(text, range.start + at))
}

fn read(text: &str, start: usize) -> Option<Written> {
    let before = &text[chars::floor(text, start.saturating_sub(LONGEST))..start];
    let here = &text[start..chars::floor(text, start + 2 * LONGEST)];
    let (previous, first) = (chars::visible(before).next_back(), here.chars().next()?);
    if previous.is_some_and(|previous| is_one_word(previous, first)) || continues_number(chars::visible(before).rev()) {
        return None;
    }
    let forms: &[Form] = match Parts::new(here) {
        parts if parts.clone().month().is_some() => &[month_first],
        parts if parts.clone().figures().is_some() => &[numeric, compact, east_asian, day_first, year_first],
        parts if parts.clone().day().is_some() => &[day_first],
        _ => return None,
    };
    forms.iter().find_map(|form| {
        let mut parts = Parts::new(here);
        let fields = form(&mut parts, before)?;
        let written = &here[..here.len() - parts.rest().len()];
        let is_wrapped = written.contains(chars::is_line_break);
        let has_blank_line = written.lines().any(|line| line.trim().is_empty());
        (written.len() <= LONGEST && !has_blank_line).then_some(Written {
            span: start..start + written.len(),
            fields,
            is_wrapped,
        })
    })
}

/// Reads one form of date, given the text before it.
type Form = fn(&mut Parts, &str) -> Option<Fields>;

/// `2027-01-04`, `04/01/27`, `4. 1. 2027`, `04 01 2027`
fn numeric(parts: &mut Parts, before: &str) -> Option<Fields> {
    let (first, joint, second) = (parts.figures()?, parts.joint(), parts.figures()?);
    let (next_joint, third) = (parts.joint(), parts.figures()?);
    let (year, month, day, layout) = if first.len == 4 {
        (first, second, third, Layout::YearFirst)
    } else {
        let is_doubtful = third.len == 2 && joint.mark != Some('/') && first.len + second.len < 4;
        (third, second, first, Layout::Either { is_doubtful })
    };
    let is_joined = match joint.mark {
        Some(mark) => mark != ',',
        // Anything looser is a row of a table.
        None => year.len == 4 && month.len + day.len == 4 && joint.len == 1 && next_joint.len == 1,
    };
    // Three parts of a longer chain, such as `10.1.12.27`, are no date.
    let is_chained = joint.is_repeated_by(chars::visible(before).rev()) || joint.is_repeated_by(parts.ahead());
    (is_joined && joint.mark == next_joint.mark && !is_chained && month.len <= 2 && day.len <= 2)
        .then_some(Fields { year, month: month.value, day: day.value, layout })
        .filter(|_| year.is_year() && ends(parts))
}

/// `20270104`
fn compact(parts: &mut Parts, before: &str) -> Option<Fields> {
    let Figures { value: value @ 1900_0000..2100_0000, len: 8 } = parts.figures()? else { return None };
    let year = Figures { value: value / 10_000, len: 4 };
    let is_amount = before.trim_end_matches(' ').ends_with(chars::is_currency);
    (!is_amount && ends(parts)).then_some(Fields {
        year,
        month: value / 100 % 100,
        day: value % 100,
        layout: Layout::YearFirst,
    })
}

/// `2027年1月4日`, `二〇二七年一月四日`, `2027년 1월 4일`
fn east_asian(parts: &mut Parts, before: &str) -> Option<Fields> {
    let year = parts.count_of(&['年', '년']).filter(Figures::is_year)?;
    let (month, day) = (parts.count_of(&['月', '월'])?, parts.count_of(&['日', '号', '號', '일'])?);
    let is_of_era = year.len == 2 && ERAS.iter().any(|era| before.trim_end().ends_with(era));
    (!is_of_era).then_some(Fields { year, month: month.value, day: day.value, layout: Layout::YearFirst })
}

/// `4 January 2027`, `4th day of January, 2027`, `04-JAN-27`
fn day_first(parts: &mut Parts, _: &str) -> Option<Fields> {
    let day = parts.day()?;
    parts.skip_word("day");
    parts.skip_word("of");
    let (joint, month) = (parts.joint(), parts.month()?);
    let year = last_year(parts, joint, |parts| {
        // Not `4 January 20 people came`, nor a statement's `04 Jan 12,50` or `04 Jan 05 Jan`.
        let is_count = month.is_in_full && parts.rest().trim_start().starts_with(char::is_lowercase);
        let mut next = parts.clone();
        let joint = next.joint();
        let is_amount = joint.len == 0 && next.clone().figures().is_some();
        !is_count && !is_amount && next.month().is_none()
    })?;
    Some(Fields { year, month: month.number, day, layout: Layout::Named })
}

/// `January 4, 2027`, `Sept. the 4th '27`, `Jan-04-27`, `Jan 4 16:40:47 UTC 2027`
fn month_first(parts: &mut Parts, _: &str) -> Option<Fields> {
    let month = parts.month()?.number;
    parts.skip_word("the");
    let (joint, day) = (parts.joint(), parts.day()?);
    parts.skip_time();
    // `Jan 4, 11` may be two days.
    let year = last_year(parts, joint, |_| false)?;
    Some(Fields { year, month, day, layout: Layout::Named })
}

/// `2027 Jan 4`, `2027-Jan-04`
fn year_first(parts: &mut Parts, _: &str) -> Option<Fields> {
    let year = parts.figures().filter(|year| year.len == 4 && year.is_year())?;
    let (joint, month) = (parts.joint(), parts.month()?.number);
    let (next_joint, day) = (parts.joint(), parts.day()?);
    (joint.mark == next_joint.mark && joint.mark != Some(',') && ends(parts) && !continues_number(parts.ahead()))
        .then_some(Fields { year, month, day, layout: Layout::YearFirst })
}

/// The year after a day and a month's name, which `joint` joins.
///
/// Two digits could be anything, so they must follow an apostrophe or the same joint again. If
/// that is a mere space, `is_year` judges by what follows them.
fn last_year(parts: &mut Parts, joint: Joint, is_year: impl FnOnce(&Parts) -> bool) -> Option<Figures> {
    parts.skip_word("of");
    let (next_joint, is_elided) = (parts.joint(), parts.eat(&['\'']));
    let year = parts.figures().filter(|year| year.is_year() && ends(parts))?;
    let is_joined_alike = joint.mark == next_joint.mark
        && match joint.mark {
            Some(mark) => mark != ',',
            None if next_joint.len == 0 => joint.len == 0,
            None => next_joint.len == 1 && !next_joint.is_wrapped && !continues_number(parts.ahead()) && is_year(parts),
        };
    (year.len == 4 || is_elided || is_joined_alike).then_some(year)
}

/// Whether the last figures of a date are whole: no unit or fraction follows, though a time may.
fn ends(parts: &Parts) -> bool {
    let mut ahead = parts.ahead().map(narrow);
    match (ahead.next(), ahead.next().and_then(digit)) {
        (Some('T' | 't'), Some(_)) | (Some('Z'), None) | (None, _) => true,
        (Some('.'), Some(_)) | (Some('%'), _) => false,
        (Some(c), _) => !c.is_ascii_alphabetic(),
    }
}

/// Whether `outward`, the text on one side of some figures, makes them part of a decimal or a time.
fn continues_number(mut outward: impl Iterator<Item = char>) -> bool {
    matches!(outward.next().map(narrow), Some('.' | ':')) && outward.next().and_then(digit).is_some()
}

/// Scripts without spaces put a date right beside a word.
fn is_one_word(previous: char, next: char) -> bool {
    let is_chinese_numeral = |c| c == '十' || chinese_digit(c).is_some();
    previous.is_ascii_alphabetic()
        || digit(previous).is_some()
        || chars::hyphenates(previous) && chars::hyphenates(next)
        || is_chinese_numeral(previous) && is_chinese_numeral(next)
}
