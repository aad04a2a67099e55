//! Whether a dash before an amount makes it negative.
//!
//! A quote may neither drop a sign nor make one of a dash that is something else. Both follow
//! from the one [`Role`] that the dash has in the source.

use std::ops::Range;

use super::chars::{
    Blanks, hyphenates, is_blank, is_currency, is_dash, is_digit, is_invisible, is_letter, is_line_break, is_mark,
    is_no_break_space, last_base, shift,
};
use super::numeral::is_power;

const MINUS: char = '\u{2212}';
/// The most characters, blanks aside, between a sign and its first digit, as in `-US$.5`.
const MAX_PREFIX: usize = 5;
/// The most characters in the unit of a range's first term.
const MAX_UNIT: usize = 8;
/// The common ISO 4217 codes, then other currencies in letters. Any three capitals would take in `VAT` and `SKU`.
const CURRENCIES: &str = "AED ARS AUD BDT BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR \
    ISK JPY KES KRW MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR Fr R RM RMB Rp Rs kr";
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

/// Whether a cut falls between a sign and the first digit of its amount.
pub(super) fn splits(text: &str, at: usize) -> bool {
    let in_prefix = |c: char| c.is_ascii_alphabetic() || c == '.' || is_currency(c);
    let back = text[..at].char_indices().rev().filter(|&(_, c)| !is_blank(c));
    let Some((start, dash)) = back.take(MAX_PREFIX + 1).find(|&(_, c)| !in_prefix(c)) else {
        return false;
    };
    is_minus(dash)
        && Dash::at(text, start).is_some_and(|dash| {
            at <= text.len() - dash.number.len() && matches!(dash.role(), Role::Sign | Role::SignOrLink)
        })
}

/// Whether a match from `at` would show a sign that the text does not have.
/// `signed` is what [`opens`] says of the quote.
pub(super) fn is_invented(text: &str, at: usize, signed: bool) -> bool {
    Dash::at(text, at).is_some_and(|dash| match dash.role() {
        Role::Sign => false,
        Role::Link | Role::SignOrLink => true,
        Role::Punctuation => signed,
    })
}

/// Whether `quote` could start with a negative amount. Its currency is not parsed, as it may be in another case.
pub(super) fn opens(quote: &str) -> bool {
    shift(quote).is_some_and(|(c, after)| is_minus(c) && is_attached("", c, after) && after.contains(is_digit))
}

/// Whether taking out `blanks` could make a sign of the dash before them, or a link of the sign after them.
pub(super) fn changes_by_joining(text: &str, blanks: Range<usize>) -> bool {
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
            // Chinese sets no space between a word and a negative number.
            (Some(c), _) if hyphenates(c) => Role::Link,
            (Some(c), _) if is_minus(c) || matches!(c, '%' | '°') => Role::Link,
            (Some(',' | '.'), _) if self.follows_point_as_link(before) => Role::Link,
            (Some(')' | ']'), _) if before.trim_end_matches([')', ']']).ends_with(is_digit) => Role::Link,
            (Some(')' | ']'), _) => Role::SignOrLink,
            _ => role_after_unit(before, self.number),
        }
    }

    /// The idioms `500,-€`, `01.01.-31.12.` and `Mo.–Fr.`. Any other dash after a point or comma may be a sign.
    fn follows_point_as_link(&self, before: &str) -> bool {
        let Some(term) = before.strip_suffix([',', '.']) else { return false };
        if !term.ends_with(is_digit) {
            return before.ends_with('.') && self.after.starts_with("Fr");
        }
        let is_date = before.ends_with('.') && term.trim_end_matches(is_digit).ends_with('.');
        let ends_price = self.after.strip_prefix(is_currency).is_some_and(|rest| Blanks::leading(rest).spaced);
        ends_price || is_date && self.number.trim_start_matches(is_digit).starts_with('.')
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

/// `text` after a leading currency, such as `€`, `R$`, `CHF` or `Rs.`.
fn strip_currency(text: &str) -> Option<&str> {
    let (letters, rest) = text.split_at(text.bytes().take(3).take_while(u8::is_ascii_alphabetic).count());
    match shift(rest)? {
        (symbol, rest) if is_currency(symbol) => Some(rest),
        _ if letters.is_empty() => None,
        _ => CURRENCIES.split(' ').any(|known| known == letters).then(|| rest.strip_prefix('.').unwrap_or(rest)),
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

fn is_space(c: char) -> bool {
    c == ' ' || is_no_break_space(c)
}
