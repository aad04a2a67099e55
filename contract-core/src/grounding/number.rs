//! Where a number in figures goes on.

use super::chars::{
    hyphenates, is_dash, is_digit, is_no_break_space, is_superscript, last_base, plain, pop, shift, visible,
};

/// Whether the cut between `before` and `after` falls inside a number. `last` and `next` are
/// the visible characters on its two sides.
pub(super) fn splits(before: &str, last: char, next: char, after: &str) -> bool {
    let before_last = || pop(before).map_or("", |(rest, _)| rest);
    let after_next = || shift(after).map_or("", |(_, rest)| rest);
    match (is_digit(last), is_digit(next)) {
        (true, true) => true,
        (true, false) => is_separator(before, next, after_next()) || is_exponent(next, after_next()),
        (false, true) if is_separator(before_last(), last, after) => true,
        (false, true) if last == '.' => !is_superscript(next) && is_leading_point(before_last()),
        (false, true) => {
            is_exponent_sign(last) && before_last().strip_suffix(['e', 'E']).is_some_and(|r| r.ends_with(is_digit))
        }
        (false, false) => false,
    }
}

/// Whether `c` joins the digits on its two sides into one number.
fn is_separator(before: &str, c: char, after: &str) -> bool {
    let left = || visible(before).rev().take(4).take_while(|&c| is_digit(c)).count();
    let right = || visible(after).take(4).take_while(|&c| is_digit(c)).count();
    let is_grouped = || right() == 3 && (1..=3).contains(&left());
    let is_footnote = || after.starts_with(is_superscript) && !before.ends_with(is_superscript);
    match plain(c) {
        '.' | ',' | '\'' | '/' | ':' | '．' | '＇' | '／' | '：' | '⁄' | '∕' | '∶' | '·' | '\u{66B}' | '\u{66C}' => {
            left() > 0 && right() > 0 && !is_footnote()
        }
        // These also part numbers that have nothing to do with each other.
        c if c == '，' || is_no_break_space(c) => is_grouped(),
        // `2 100` may be two columns of a table, but `000` is no number of its own.
        ' ' => visible(after).next() == Some('0') && is_grouped(),
        _ => false,
    }
}

/// Whether `c`, which follows a digit, opens an exponent as in `1e5` or `1E-5`.
fn is_exponent(c: char, after: &str) -> bool {
    match c {
        'e' | 'E' => after.strip_prefix(is_exponent_sign).unwrap_or(after).starts_with(is_digit),
        '⁻' => after.starts_with(is_digit),
        _ => false,
    }
}

fn is_exponent_sign(c: char) -> bool {
    c == '+' || is_dash(c)
}

/// Whether a point after `before` opens a number, as in `.5` but not `No.5` or `...5`.
fn is_leading_point(before: &str) -> bool {
    let ends_term = |c| is_digit(c) || hyphenates(c) || matches!(c, ')' | ']' | '%' | '°');
    last_base(before).is_none_or(|c| !(ends_term(c) || c == '.'))
}
