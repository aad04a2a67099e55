//! Where a match may start and end.
//!
//! The test reads the original text, because the fold loses what tells a thin space from a
//! plain one and a minus from an em dash.

use unicode_normalization::char::canonical_combining_class;

use super::chars::{
    ZERO_WIDTH_JOINER, is_blank, is_common_cjk, is_dash, is_hyphen, is_invisible, is_letter, is_line_break, is_mark,
    last_base, plain, wraps_anywhere,
};
use super::piece::Blanks;

const VIRAMA_CLASS: u8 = 9;

pub(super) fn may_start(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    !splits(before, after) && !invents_sign(before, after)
}

pub(super) fn may_end(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    !splits(before, after)
}

fn splits(before: &str, after: &str) -> bool {
    let (Some((rest, last)), Some((next, _))) = (pop(before), shift(after)) else {
        return false;
    };
    // The commonest case, ahead of the rules that would give the same answer.
    if last.is_ascii_alphabetic() && next.is_ascii_alphanumeric() {
        return true;
    }
    // Clusters come first: the other rules look back over marks, of which there can be any number.
    splits_cluster(last, &before[rest.len()..], next, after)
        || splits_number(before, last, next, after)
        || splits_word(before, after)
}

/// The last visible character of `text`, and what precedes it.
#[inline]
fn pop(text: &str) -> Option<(&str, char)> {
    let (at, c) = text.char_indices().rfind(|&(_, c)| !is_invisible(c))?;
    Some((&text[..at], c))
}

/// The first visible character of `text`, and what follows it.
#[inline]
fn shift(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    let c = chars.find(|&c| !is_invisible(c))?;
    Some((c, chars.as_str()))
}

/// The visible characters of `text`.
fn visible(text: &str) -> impl DoubleEndedIterator<Item = char> {
    text.chars().filter(|&c| !is_invisible(c))
}

/// `left` is `last` with the invisible characters after it.
fn splits_cluster(last: char, left: &str, next: char, after: &str) -> bool {
    if last.is_whitespace() || next.is_ascii() {
        return false;
    }
    let right = after.chars().take_while(|&c| is_invisible(c));
    let joined = left.chars().chain(right).any(|c| c == ZERO_WIDTH_JOINER);
    let is_emoji = matches!(next, '\u{2190}'..='\u{2BFF}' | '\u{1F000}'..='\u{1FAFF}');
    let is_initial_jamo = |c| matches!(c, '\u{1100}'..='\u{115F}');
    is_mark(next)
        || (joined && (is_emoji || canonical_combining_class(last) == VIRAMA_CLASS))
        || (is_initial_jamo(last) && (is_initial_jamo(next) || matches!(next, '가'..='힣')))
}

fn splits_word(before: &str, after: &str) -> bool {
    let ends_cased = |text| last_base(text).is_some_and(is_cased);
    let starts_cased = |text| shift(text).is_some_and(|(c, _)| is_cased(c));
    if ends_cased(before) {
        starts_cased(after)
            // A name such as `B12`. The other way round is a unit, as in `500mg`.
            || shift(after).is_some_and(|(c, _)| c.is_ascii_digit())
            || strip_link_prefix(after).is_some_and(starts_cased)
    } else {
        starts_cased(after) && strip_link_suffix(before).is_some_and(ends_cased)
    }
}

fn is_cased(c: char) -> bool {
    !is_common_cjk(c) && (c.is_lowercase() || c.is_uppercase() || !c.to_lowercase().eq([c]))
}

/// `text` after a leading link between two parts of a word: an apostrophe or a hyphenated wrap.
fn strip_link_prefix(text: &str) -> Option<&str> {
    let (first, rest) = shift(text)?;
    if is_apostrophe(first) {
        return Some(rest);
    }
    let rest = if is_hyphen(first) { rest } else { text.strip_prefix(is_hyphen)? };
    let blanks = Blanks::leading(rest);
    blanks.wrapped.then(|| &rest[blanks.len..])
}

/// `text` before a trailing link.
fn strip_link_suffix(text: &str) -> Option<&str> {
    let rest = text.trim_end_matches(is_blank);
    let blanks = &text[rest.len()..];
    if !blanks.contains(is_line_break) {
        return pop(text).filter(|&(_, c)| is_apostrophe(c)).map(|(rest, _)| rest);
    }
    rest.strip_suffix(is_hyphen).or(blanks.starts_with(is_hyphen).then_some(rest))
}

fn is_apostrophe(c: char) -> bool {
    plain(c) == '\''
}

fn splits_number(before: &str, last: char, next: char, after: &str) -> bool {
    let before_last = || pop(before).map_or("", |(rest, _)| rest);
    let after_next = || shift(after).map_or("", |(_, rest)| rest);
    if is_han_numeral(last) && is_han_numeral(next) {
        return true;
    }
    match (is_digit(last), is_digit(next)) {
        (true, true) => true,
        (true, false) => is_separator(before, next, after_next()) || is_exponent(next, after_next()),
        (false, true) if is_separator(before_last(), last, after) => true,
        (false, true) if last == '.' => is_leading_point(before_last()),
        (false, _) => follows_sign(before) && starts_amount(after),
    }
}

/// Digits of any script, fractions, superscripts and subscripts, but not list markers like `①`.
fn is_digit(c: char) -> bool {
    match c {
        '①'..='⓿' | '❶'..='➓' | '\u{3200}'..='\u{9FFF}' => false,
        _ => c.is_numeric(),
    }
}

fn is_han_numeral(c: char) -> bool {
    c >= '〇' && "〇零一二三四五六七八九十百千万萬亿億".contains(c)
}

/// Whether `c` joins the digits on its two sides into one number.
fn is_separator(before: &str, c: char, after: &str) -> bool {
    let left = || visible(before).rev().take(4).take_while(|&c| is_digit(c)).count();
    let right = || visible(after).take(4).take_while(|&c| is_digit(c)).count();
    let is_grouped = || right() == 3 && (1..=3).contains(&left());
    match plain(c) {
        '.' | ',' | '\'' | '/' | ':' | '⁄' | '·' | '．' | '\u{66B}' | '\u{66C}' => left() > 0 && right() > 0,
        // These also part numbers that have nothing to do with each other.
        '\u{A0}' | '\u{2007}' | '\u{2009}' | '\u{200A}' | '\u{202F}' | '，' => is_grouped(),
        // `2 100` may be two columns of a table, but `000` is no number of its own.
        ' ' => visible(after).next() == Some('0') && is_grouped(),
        _ => false,
    }
}

/// Whether `c`, which follows a digit, opens an exponent as in `1e5` or `1E-5`.
fn is_exponent(c: char, after: &str) -> bool {
    let digits = after.strip_prefix(|c| c == '+' || is_dash(c)).unwrap_or(after);
    match c {
        'e' | 'E' => digits.starts_with(is_digit),
        '⁻' => after.starts_with(is_digit),
        _ => false,
    }
}

/// Whether a point after `before` opens a number, as in `.5` but not `No.5` or `...5`.
fn is_leading_point(before: &str) -> bool {
    last_base(before).is_none_or(|c| !(ends_term(c) || c == '.'))
}

/// Whether `c` can end the term on the left of a range, a compound or a subtraction.
fn ends_term(c: char) -> bool {
    // Chinese sets no space between a word and a negative number.
    is_digit(c) || (is_letter(c) && !wraps_anywhere(c)) || matches!(c, ')' | ']' | '%' | '°')
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '\u{20A0}'..='\u{20CF}' | '￥')
}

/// Whether `text` starts like `5`, `.5` or `$5`.
fn starts_amount(text: &str) -> bool {
    let mut chars = visible(text).peekable();
    chars.next_if(|&c| is_currency(c));
    chars.next_if_eq(&'.');
    chars.next().is_some_and(is_digit)
}

/// Whether an amount after `before` is negative, or is an exponent with a sign.
fn follows_sign(before: &str) -> bool {
    let sign = match pop(before) {
        Some((rest, c)) if is_currency(c) => pop(rest),
        other => other,
    };
    let Some((rest, sign)) = sign else {
        return false;
    };
    let in_exponent = || rest.strip_suffix(['e', 'E']).is_some_and(|r| r.ends_with(is_digit));
    match sign {
        '+' => in_exponent(),
        '⁻' => true,
        // Em dashes part clauses.
        '\u{2014}' | '\u{2015}' => false,
        '\u{2212}' => !last_base(rest).is_some_and(is_digit),
        _ if is_dash(sign) => in_exponent() || !(ends_left_term(rest) || rest.ends_with(is_dash)),
        _ => false,
    }
}

/// Whether a dash after `before` joins two terms, as in `10-20`, `5€-9€` or `5日-9日`.
fn ends_left_term(before: &str) -> bool {
    let is_unit = |c| is_currency(c) || matches!(c, '年' | '月' | '日' | '时' | '時' | '元' | '円');
    last_base(before).is_some_and(ends_term)
        || before.strip_suffix(is_unit).is_some_and(|rest| rest.ends_with(is_digit))
}

/// Whether a match from here would pass off the dash of `10-20` as the sign of `-20`.
fn invents_sign(before: &str, after: &str) -> bool {
    let Some(rest) = after.strip_prefix(is_dash) else {
        return false;
    };
    let joins =
        if after.starts_with('\u{2212}') { last_base(before).is_some_and(is_digit) } else { ends_left_term(before) };
    joins && starts_amount(rest.trim_start_matches(is_blank))
}
