//! Finds the numbers of a passage, and puts together the readings of each.

use std::iter::from_fn;
use std::ops::Range;

use super::figures::{Figures, Mark};
use super::value::Value;
use super::{east_asian, is_leading_point, joints, sign, splits_figures, units, words};
use crate::grounding::chars::{is_blank, is_digit, is_invisible};

/// The readings of each number in `span`, the likeliest first. A number that `span` cuts has none.
pub(super) fn read(text: &str, span: Range<usize>, mark: impl Fn() -> Mark) -> impl Iterator<Item = Vec<Value>> {
    let Range { start, end } = if text.get(span.clone()).is_some() { span } else { 0..0 };
    let mut at = start;
    from_fn(move || {
        while at < end {
            let (from, c) = (at, text[at..].chars().next()?);
            at += c.len_utf8();
            let readings = if is_digit(c) || east_asian::is_numeral(c) {
                let pieces = pieces(text, from, end);
                at = pieces.last()?.end;
                let mut readings = Vec::new();
                if pieces.len() > 1 {
                    readings = numerals(text, from..at, end, &mark);
                }
                readings.extend(pieces.into_iter().flat_map(|piece| numerals(text, piece, end, &mark)));
                readings
            } else if c.is_ascii_alphabetic()
                && !text[..from].ends_with(char::is_alphabetic)
                && let Some((value, rest)) = words::read(&text[from..])
            {
                at = text.len() - rest.len();
                signed(text, from..at, Vec::from_iter(value))
            } else {
                continue;
            };
            let is_cut = || splits_figures(text, from) || east_asian::splits(text, from) || words::splits(text, from);
            if at <= end && !(from == start && is_cut()) {
                return Some(readings);
            }
        }
        None
    })
}

/// The number in digits or numerals that starts at `start`, cut at each joint that is not certain.
/// It is followed no further than the first character past `limit`.
fn pieces(text: &str, start: usize, limit: usize) -> Vec<Range<usize>> {
    let (mut pieces, mut from, mut at) = (Vec::new(), start, start);
    while let Some(c) = text[at..].chars().next() {
        at += c.len_utf8();
        let visible = text[at..].trim_start_matches(is_invisible);
        if at > limit {
            break;
        } else if is_digit(c) && visible.starts_with(is_digit) {
            at = text.len() - visible.len();
        } else if is_digit(c)
            && let Some(joint) = joints::after(text, at).filter(|joint| joint.certain || joint.end < limit)
        {
            if !joint.certain {
                pieces.push(from..at);
                from = joint.end;
            }
            at = text.len() - text[joint.end..].trim_start_matches(is_invisible).len();
        } else if east_asian::splits(text, at) {
            at = text.len() - text[at..].trim_start_matches(is_blank).len();
        } else {
            break;
        }
    }
    pieces.push(from..at);
    pieces
}

/// The readings of the digits or numerals at `span`, whose multiplier must end by `limit`.
fn numerals(text: &str, span: Range<usize>, limit: usize, mark: &dyn Fn() -> Mark) -> Vec<Value> {
    let Range { mut start, mut end } = span;
    if text[start..end].contains(|c| east_asian::is_numeral(c) || east_asian::is_infix(c)) {
        return signed(text, start..end, east_asian::values(&text[start..end], mark));
    }
    start -= usize::from(text[..start].strip_suffix('.').is_some_and(is_leading_point));
    let figures = Figures::new(&text[start..end]);
    let mut values = Vec::from_iter(figures.value(mark));
    values.extend(figures.parts(mark));
    if let Some(multiplier) = units::multiplier(&text[..end], &text[end..]) {
        end += multiplier.len;
        let plain = if multiplier.certain { Vec::new() } else { values.clone() };
        values = values.iter().filter_map(|value| value.scaled(multiplier.power)).chain(plain).collect();
    }
    if end > limit { Vec::new() } else { signed(text, start..end, values) }
}

/// The `magnitudes` of the number at `span`, with the signs and the per cent that stand around it.
fn signed(text: &str, span: Range<usize>, mut magnitudes: Vec<Value>) -> Vec<Value> {
    if let Some(power) = units::share(&text[..span.start], &text[span.end..]) {
        magnitudes.extend(magnitudes.clone().into_iter().filter_map(|value| value.scaled(power)));
    }
    let negated = magnitudes.iter().map(|value| value.negated());
    match sign::of(text, span) {
        sign::Sign::Plus => magnitudes,
        sign::Sign::Minus => negated.collect(),
        sign::Sign::Either => magnitudes.iter().copied().chain(negated).collect(),
    }
}

/// The decimal mark of most numbers that show theirs. Amounts of money and numbers with both marks
/// come first, as `3.1` may be a section and `1,2` a list.
pub(super) fn usual_mark(text: &str) -> Mark {
    let (mut commas, mut points) = ([0usize; 2], [0usize; 2]);
    let mut at = 0;
    while let Some(start) = text[at..].find(is_digit).map(|offset| at + offset) {
        at = pieces(text, start, text.len()).last().map_or(text.len(), |piece| piece.end);
        let (number, after) = (&text[start..at], &text[at..]);
        let votes = match Figures::new(number).mark() {
            Some(Mark::Comma) => &mut commas,
            Some(Mark::Point) => &mut points,
            None => continue,
        };
        let is_clear = number.contains('.') && number.contains(',')
            || units::ends_with_currency(&text[..start])
            || units::strip_currency(after.strip_prefix(joints::is_space).unwrap_or(after))
                .is_some_and(|rest| !rest.starts_with(char::is_alphanumeric));
        votes[usize::from(!is_clear)] += 1;
    }
    if commas > points { Mark::Comma } else { Mark::Point }
}
