//! What carries a number in figures on from one run of digits to the next.
//!
//! Each joint is judged from the few runs around it, so a cut is tested without reading the whole number.

use super::figures::{Figures, digit, is_common_fraction};
use super::units::{ends_with_currency, strip_currency};
use crate::grounding::chars::{
    Blanks, is_dash, is_digit, is_invisible, is_no_break_space, is_superscript, plain, pop, shift, visible,
};

/// How many groups on each side of a comma decide whether the whole is a number.
const MAX_GROUPS: usize = 13;

pub(super) struct Joint {
    /// Where the next digit is.
    pub(super) end: usize,
    /// If not, the two sides may also be two numbers, as in `1 500`.
    pub(super) certain: bool,
}

/// The joint after the digit that ends at `at`.
pub(super) fn after(text: &str, at: usize) -> Option<Joint> {
    let (before, rest) = text.split_at(at);
    let joint = |right: &str, certain| starts(right).then(|| Joint { end: text.len() - right.len(), certain });
    if let Some(exponent) = strip_exponent_mark(rest) {
        return joint(exponent, true);
    }
    let (c, right) = shift(rest)?;
    let is_grouped = |right| (1..=3).contains(&count(before.chars().rev())) && count(str::chars(right)) == 3;
    let is_zero = |right| shift(right).is_some_and(|(c, _)| digit(c) == Some('0'));
    let blanks = Blanks::leading(right);
    match plain(c) {
        // A footnote's mark.
        _ if right.starts_with(is_superscript) && !before.ends_with(is_superscript) && !starts_fraction(right) => None,
        c @ (',' | '.') if blanks.wrapped && is_grouped(&right[blanks.len..]) => {
            let (left, right) = (strip_run(before), &right[blanks.len..]);
            let has_groups = left.strip_suffix(c).is_some_and(ends) && count(before.chars().rev()) == 3;
            let certain = has_groups || is_zero(right) || c == ',' && ends_with_currency(left);
            joint(right, certain).filter(|_| certain || c == ',')
        }
        ',' if starts(right) => {
            joint(right, true).filter(|_| is_grouped(right) && is_zero(right) || is_one_number(text, at))
        }
        '.' | '\'' | '/' | ':' | '．' | '＇' | '／' | '：' | '⁄' | '∕' | '∶' | '·' | '\u{66B}' | '\u{66C}' => {
            joint(right, true)
        }
        ' ' | '-' | '\u{A0}' | '\u{2009}' | '\u{202F}' if starts_fraction(right) && is_whole(before) => {
            joint(right, true)
        }
        c if (c == '，' || is_no_break_space(c)) && is_grouped(right) => joint(right, true),
        // `000` is no number of its own, but `2 100` may be two columns of a table.
        ' ' if is_grouped(right) && is_zero(right) => joint(right, true),
        ' ' if is_grouped(right) && is_whole(before) => joint(right, is_spaced_amount(before, right)),
        _ => None,
    }
}

/// `text` after what leads to an exponent: the `e-` of `1e-5`, the `^` of `10^6`, the ` × ` of `2 × 10⁶`.
fn strip_exponent_mark(text: &str) -> Option<&str> {
    if let Some(rest) = text.strip_prefix(['e', 'E', '^']) {
        return Some(rest.strip_prefix(|c| c == '+' || is_dash(c)).unwrap_or(rest));
    }
    let times = text.strip_prefix(is_space).unwrap_or(text).strip_prefix(['×', 'x', '*']);
    let base = times.map(|rest| rest.strip_prefix(is_space).unwrap_or(rest));
    let is_power =
        |base: &&str| base.strip_prefix("10").is_some_and(|r| r.starts_with(|c| "^⁻".contains(c) || is_superscript(c)));
    base.filter(is_power).or(text.strip_prefix('⁻'))
}

/// Whether the digits, points and commas around the comma `at` make one well-formed number.
fn is_one_number(text: &str, at: usize) -> bool {
    let is_separator = |c| matches!(plain(c), ',' | '.' | '\'');
    let (mut left, mut right) = (strip_run(&text[..at]), &text[at..]);
    if ends_date(&text[..at]) {
        return false;
    }
    for _ in 0..MAX_GROUPS {
        left = left.strip_suffix(is_separator).filter(|rest| ends(rest) && !ends_date(rest)).map_or(left, strip_run);
        right = right.strip_prefix(is_separator).filter(|rest| starts_level(rest)).map_or(right, skip_run);
    }
    Figures::new(&text[left.len()..text.len() - right.len()]).is_well_formed()
}

/// Whether `text` ends like `2027-01-14` or `1/14/2027`, whose last part opens no number.
fn ends_date(text: &str) -> bool {
    ['-', '/'].into_iter().any(|c| {
        let part = |text| strip_run(text).strip_suffix(c).filter(|rest| ends(rest));
        part(text).and_then(part).is_some_and(|first| count(first.chars().rev()).max(count(text.chars().rev())) == 4)
    })
}

/// Whether groups on both sides of a plain space have a third group, a decimal comma or a currency with them.
fn is_spaced_amount(before: &str, right: &str) -> bool {
    let rest = skip_run(right);
    let follows_group = count(before.chars().rev()) == 3
        && (strip_run(before).strip_suffix(is_space))
            .is_some_and(|left| (1..=3).contains(&count(left.chars().rev())) && is_whole(left));
    let spaced = rest.strip_prefix(is_space);
    follows_group
        || spaced.is_some_and(|next| count(next.chars()) == 3)
        || rest
            .strip_prefix(',')
            .is_some_and(|next| starts(next) && !skip_run(next).strip_prefix(['.', ',']).is_some_and(starts))
        || strip_currency(spaced.unwrap_or(rest)).is_some_and(|next| !next.starts_with(char::is_alphanumeric))
}

/// Whether the digits that end `text` are not the end of a decimal, a time, a date or a name.
fn is_whole(text: &str) -> bool {
    let left = strip_run(text);
    let is_name = left.ends_with(|c: char| c.is_ascii_alphabetic()) && !ends_with_currency(left);
    !(is_name || ends_date(text) || left.strip_suffix(['.', ',', ':', '/']).is_some_and(ends))
}

/// `½`, or the `1/2` of `3 1/2`.
fn starts_fraction(text: &str) -> bool {
    let Some(below) = skip_run(text).strip_prefix(['/', '⁄']) else {
        return text.starts_with(|c| matches!(c, '¼'..='¾' | '⅐'..='⅞'));
    };
    let rest = skip_run(below);
    let fraction = Figures::new(&text[..text.len() - rest.len()]);
    is_common_fraction(fraction.as_str().trim_start()) && !rest.strip_prefix(['/', '.']).is_some_and(starts)
}

/// How many digits come first, up to five.
fn count(chars: impl Iterator<Item = char>) -> usize {
    chars.filter(|&c| !is_invisible(c)).take(5).take_while(|&c| digit(c).is_some()).count()
}

fn starts(text: &str) -> bool {
    visible(text).next().is_some_and(is_digit)
}

/// Whether `text` starts with a digit that is not raised or a fraction.
fn starts_level(text: &str) -> bool {
    count(text.chars()) > 0
}

fn ends(text: &str) -> bool {
    pop(text).is_some_and(|(_, c)| is_digit(c))
}

fn skip_run(text: &str) -> &str {
    text.trim_start_matches(|c| is_digit(c) || is_invisible(c))
}

fn strip_run(text: &str) -> &str {
    text.trim_end_matches(|c| is_digit(c) || is_invisible(c))
}

pub(super) fn is_space(c: char) -> bool {
    c == ' ' || is_no_break_space(c)
}
