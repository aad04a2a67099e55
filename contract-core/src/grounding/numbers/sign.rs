//! Whether a dash before an amount makes it negative.
//!
//! A quote may neither drop a sign nor make one of a dash that is something else. Both follow
//! from the one [`Role`] that the dash has in the source.

use std::ops::Range;

use super::east_asian::is_power;
use super::joints::is_space;
use super::units::{is_currency_name, last_letters, strip_currency};
use crate::grounding::chars::{
    Blanks, hyphenates, is_blank, is_currency, is_dash, is_digit, is_invisible, is_letter, is_line_break, is_mark,
    is_no_break_space, last_base, shift,
};

const MINUS: char = '\u{2212}';
/// The most characters, blanks aside, between a sign and its first digit, as in `-US$.5`.
const MAX_PREFIX: usize = 5;
/// The most characters in the unit of a range's first term.
const MAX_UNIT: usize = 8;
/// The two ends of a span of time need not have the same unit.
const TIME_UNITS: [&str; 13] = ["年", "月", "日", "时", "時", "년", "월", "일", "시", "a.m.", "p.m.", "A.M.", "P.M."];

/// What a dash is to the amount after it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// `-5`. The amount is only quoted with it.
    Sign,
    /// `10-20`, `COVID-19`, `----5`. No quote starts with it.
    Link,
    /// `3天-1周`, which could be either, and is held to the terms of both.
    SignOrLink,
    /// `- 5`, `"Stop"—5`. A quote may start with it, but not by writing it as a sign.
    Punctuation,
}

/// What the text around a number says of its sign.
pub(super) enum Sign {
    Plus,
    Minus,
    /// `(500)` and `500-` are negative in accounts, and not in prose.
    Either,
}

/// The sign of the number at `span`.
pub(super) fn of(text: &str, span: Range<usize>) -> Sign {
    match role_before(text, span.start) {
        Some(Role::Sign) => return Sign::Minus,
        Some(Role::SignOrLink) => return Sign::Either,
        _ => {}
    }
    let (before, after) = (strip_currency_before(&text[..span.start]), &text[span.end..]);
    let word = |name: &str| {
        let (rest, end) = before.split_at_checked(before.len().checked_sub(name.len())?)?;
        (end.eq_ignore_ascii_case(name) && !rest.ends_with(hyphenates)).then(|| rest.trim_end())
    };
    if let Some(rest) = ["minus", "negative", "负", "負", "零下", "マイナス"].into_iter().find_map(word) {
        // Not so in `10 minus 5` or `plus or minus 5`.
        return if rest.ends_with(is_digit) || rest.ends_with(" or") { Sign::Either } else { Sign::Minus };
    }
    let unit = after.strip_prefix(is_space).unwrap_or(after);
    let closing = strip_currency(unit).or(unit.strip_prefix('%')).unwrap_or(unit);
    let is_bracketed = before.ends_with(['(', '（']) && closing.starts_with([')', '）']);
    let is_trailed = (after.strip_prefix(|c| is_minus(c) && c != '—'))
        .is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || is_minus(c) || is_currency(c)));
    if is_bracketed || is_trailed || before.ends_with(['▲', '△']) { Sign::Either } else { Sign::Plus }
}

/// `text` without a currency and spaces at its end.
fn strip_currency_before(text: &str) -> &str {
    let text = text.trim_end_matches(is_space);
    let rest = text.strip_suffix(is_currency).unwrap_or(text);
    let letters = last_letters(rest);
    let is_part = is_currency_name(letters) || rest.len() < text.len() && letters.len() <= 3;
    if is_part { &rest[..rest.len() - letters.len()] } else { rest }.trim_end_matches(is_space)
}

/// Whether a cut falls between a sign and the first digit of its amount.
pub(super) fn splits(text: &str, at: usize) -> bool {
    matches!(role_before(text, at), Some(Role::Sign | Role::SignOrLink))
}

/// The role of a dash before `at` whose amount has its first digit at or after it.
fn role_before(text: &str, at: usize) -> Option<Role> {
    let in_prefix = |c: char| c.is_ascii_alphabetic() || c == '.' || is_currency(c);
    let back = text[..at].char_indices().rev().filter(|&(_, c)| !is_blank(c));
    let (start, _) = back.take(MAX_PREFIX + 1).find(|&(_, c)| !in_prefix(c)).filter(|&(_, c)| is_minus(c))?;
    Dash::at(text, start).filter(|dash| at <= text.len() - dash.number.len()).map(|dash| dash.role())
}

/// Whether a match from `at` would show a sign that the text does not have.
/// `signed` is what [`opens`] says of the quote.
pub(in crate::grounding) fn is_invented(text: &str, at: usize, signed: bool) -> bool {
    Dash::at(text, at).is_some_and(|dash| match dash.role() {
        Role::Sign => false,
        Role::Link | Role::SignOrLink => true,
        Role::Punctuation => signed,
    })
}

/// Whether `quote` could start with a negative amount. Its currency is not parsed, as it may be in another case.
pub(in crate::grounding) fn opens(quote: &str) -> bool {
    shift(quote).is_some_and(|(c, after)| is_minus(c) && is_attached("", c, after) && after.contains(is_digit))
}

/// Whether taking out `blanks` could make a sign of the dash before them, or a link of the sign after them.
pub(in crate::grounding) fn changes_by_joining(text: &str, blanks: Range<usize>) -> bool {
    let before = &text[..blanks.start];
    match before.strip_suffix(is_minus) {
        Some(rest) => Dash::at(text, rest.len()).is_some_and(|dash| dash.role_by_place() != Role::Link),
        None => Dash::at(text, blanks.end)
            .is_some_and(|dash| dash.role() == Role::Sign && Dash { before, ..dash }.role() == Role::Link),
    }
}

/// A dash that an amount follows.
struct Dash<'a> {
    before: &'a str,
    shape: char,
    after: &'a str,
    /// The text from the amount's first digit on.
    number: &'a str,
}

impl<'a> Dash<'a> {
    fn at(text: &'a str, at: usize) -> Option<Self> {
        let (before, rest) = text.split_at(at);
        let (shape, after) = shift(rest).filter(|&(c, _)| is_minus(c))?;
        let amount = after.trim_start_matches(is_blank);
        let number = strip_currency(amount).unwrap_or(amount).trim_start_matches(is_blank);
        let number = number.strip_prefix('.').unwrap_or(number).trim_start_matches(is_invisible);
        number.starts_with(is_digit).then_some(Self { before, shape, after, number })
    }

    fn role(&self) -> Role {
        match (self.role_by_place(), is_attached(self.before, self.shape, self.after)) {
            (role, true) => role,
            (Role::Sign, false) => Role::Punctuation,
            (_, false) => Role::Link,
        }
    }

    /// The role that the text before the dash gives it.
    fn role_by_place(&self) -> Role {
        let before = self.before.trim_end_matches(is_invisible);
        match (last_base(before), self.shape) {
            (None, _) | (_, '⁻' | '₋') => Role::Sign,
            (Some(c), _) if is_digit(c) => Role::Link,
            // A true minus is no hyphen: it joins nothing but the terms of a range.
            (_, MINUS) => role_after_unit(before, self.number),
            // The Swiss write `CHF-500`, but `PHP-8` is a name.
            _ if last_letters(before).len() == 3
                && is_currency_name(last_letters(before))
                && self.after.starts_with(is_digit) =>
            {
                Role::SignOrLink
            }
            // Chinese sets no space between a word and a negative number.
            (Some(c), _) if hyphenates(c) => Role::Link,
            (Some(c), _) if is_minus(c) || matches!(c, '%' | '°') => Role::Link,
            (Some(')' | ']'), _) if before.trim_end_matches([')', ']']).ends_with(is_digit) => Role::Link,
            (Some(')' | ']'), _) => Role::SignOrLink,
            _ => role_after_unit(before, self.number),
        }
    }
}

/// Whether `c` is written for a minus anywhere.
#[inline]
fn is_minus(c: char) -> bool {
    is_dash(c) || matches!(c, '－' | '﹣' | '˗' | '➖' | '⁻' | '₋')
}

/// Whether a dash is shaped and spaced like the sign of what comes `after` it.
fn is_attached(before: &str, shape: char, after: &str) -> bool {
    let mut spaces = after[..Blanks::leading(after).len].chars().filter(|&c| !is_invisible(c));
    match (shape, spaces.next(), spaces.next()) {
        // Em dashes part clauses.
        ('\u{2014}' | '\u{2015}', ..) => false,
        (_, None, _) | (MINUS, Some(' '), None) => true,
        (_, Some(space), None) if is_no_break_space(space) => {
            let indent = |c| is_blank(c) && !is_line_break(c);
            let is_bullet = before.trim_end_matches(indent).chars().next_back().is_none_or(is_line_break);
            let ends_term = |c: char| c.is_alphanumeric() || is_currency(c) || c == '%';
            let is_range = before.strip_suffix(space).is_some_and(|rest| rest.ends_with(ends_term));
            shape == MINUS || !(is_bullet || is_range)
        }
        _ => false,
    }
}

/// The role of a dash between `before` and `number`. It links the terms of a range if they have the same unit.
fn role_after_unit(before: &str, number: &str) -> Role {
    let Some(unit) = trailing_unit(before) else {
        return Role::Sign;
    };
    let second = strip_number(number);
    let is_time = || TIME_UNITS.contains(&unit) && TIME_UNITS.iter().any(|unit| second.starts_with(unit));
    if second.starts_with(unit) || is_time() {
        Role::Link
    } else if unit.chars().count() == 1 || unit.ends_with('.') {
        Role::SignOrLink
    } else {
        // More than a unit, as in `1月气温-5度`.
        Role::Sign
    }
}

/// What follows the digits and powers of a quantity that ends `text`: `元` for `5万元`, nothing for `5万`.
fn trailing_unit(text: &str) -> Option<&str> {
    let in_unit = |c| is_letter(c) || is_mark(c) || is_currency(c) || ".%％‰°℃℉′″".contains(c);
    let (start, _) = text.char_indices().rev().take(MAX_UNIT).take_while(|&(_, c)| in_unit(c)).last()?;
    let (number, unit) = text.split_at(start);
    number.strip_suffix(is_space).unwrap_or(number).ends_with(is_digit).then(|| unit.trim_start_matches(is_power))
}

/// `text` from the unit of its leading number on.
fn strip_number(mut text: &str) -> &str {
    while text.starts_with(is_digit) {
        text = text.trim_start_matches(is_digit);
        text = text.strip_prefix(['.', ',', ':']).filter(|rest| rest.starts_with(is_digit)).unwrap_or(text);
    }
    text.strip_prefix(is_space).unwrap_or(text).trim_start_matches(is_power)
}
