//! Numbers in English words.

use super::value::Value;
use crate::grounding::chars::{is_blank, is_hyphen};

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: [&str; 9] = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"];
const POWERS: [(&str, i32); 9] = [
    ("hundred", 2),
    ("thousand", 3),
    ("lakh", 5),
    ("lakhs", 5),
    ("million", 6),
    ("crore", 7),
    ("crores", 7),
    ("billion", 9),
    ("trillion", 12),
];
const FRACTIONS: [(&str, u128); 5] = [("half", 2), ("third", 3), ("thirds", 3), ("quarter", 4), ("quarters", 4)];
/// The other words that a number may have in it.
const LINKS: [&str; 4] = ["a", "and", "point", "dozen"];
/// The letters in the longest of all these words.
const MAX_LETTERS: usize = 9;
/// The words in the longest number.
const MAX_WORDS: usize = 32;

/// The short word that starts `text`, and the rest.
pub(super) fn split_word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_at(text.bytes().take(MAX_LETTERS).take_while(u8::is_ascii_alphabetic).count());
    (!word.is_empty() && !rest.starts_with(char::is_alphanumeric)).then_some((word, rest))
}

fn position(table: &[&str], word: &str) -> Option<u128> {
    table.iter().position(|known| known.eq_ignore_ascii_case(word)).map(|index| index as u128)
}

fn look_up<T: Copy>(table: &[(&str, T)], word: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
}

pub(super) fn power_of(word: &str) -> Option<i32> {
    look_up(&POWERS, word)
}

fn is_known(word: &str) -> bool {
    [&SMALL[..], &TENS, &LINKS].iter().any(|table| position(table, word).is_some())
        || power_of(word).is_some()
        || look_up(&FRACTIONS, word).is_some()
}

fn is_gap(c: char) -> bool {
    is_blank(c) || is_hyphen(c)
}

/// The next word after the spaces or hyphen that start `text`.
fn next(text: &str) -> Option<(&str, &str)> {
    split_word(text.strip_prefix(is_hyphen).unwrap_or(text).trim_start_matches(is_blank))
}

/// `text` after these words.
fn strip<'a>(text: &'a str, words: &[&str]) -> Option<&'a str> {
    words.iter().try_fold(text, |text, known| Some(next(text).filter(|(word, _)| word.eq_ignore_ascii_case(known))?.1))
}

/// Where the run of number words that ends at `at` starts.
fn run_start(text: &str, mut at: usize) -> usize {
    for _ in 0..MAX_WORDS {
        let before = text[..at].trim_end_matches(is_gap);
        let before = before.strip_suffix(',').unwrap_or(before);
        let start = before.len() - before.bytes().rev().take(MAX_LETTERS).take_while(u8::is_ascii_alphabetic).count();
        let word = &before[start..];
        // Few words make `a` part of a number, and it is common.
        let is_article = || {
            word.eq_ignore_ascii_case("a")
                && read(&text[start..]).is_none()
                && strip(&text[before.len()..], &["half"]).is_none()
        };
        if is_article() || !is_known(word) || before[..start].ends_with(char::is_alphabetic) {
            break;
        }
        at = start;
    }
    at
}

/// Whether a cut falls inside a number in words.
pub(in crate::grounding) fn splits(text: &str, at: usize) -> bool {
    if !text[..at].trim_end_matches(is_blank).ends_with(|c: char| c.is_ascii_alphabetic() || c == ',' || is_hyphen(c)) {
        return false;
    }
    let following = next(text[at..].strip_prefix(',').unwrap_or(&text[at..]));
    if !following.is_some_and(|(word, _)| is_known(word) || position(&ORDINALS, word).is_some()) {
        return false;
    }
    let mut rest = &text[run_start(text, at)..];
    while text.len() - rest.len() < at {
        let Some(after) = read(rest).map(|(_, after)| after).or(split_word(rest).map(|(_, after)| after)) else {
            break;
        };
        if text.len() - after.len() > at {
            return true;
        }
        rest = after.trim_start_matches(|c| is_gap(c) || c == ',');
    }
    false
}

/// The number that starts `text`, if it has a value in decimal, and the text after it.
pub(super) fn read(text: &str) -> Option<(Option<Value>, &str)> {
    let (first, after) = split_word(text)?;
    let is_scale = |word| power_of(word).is_some() || word.eq_ignore_ascii_case("dozen");
    let (mut group, mut rest) = if first.eq_ignore_ascii_case("half") {
        (
            Value::new(5, -1),
            strip(after, &["a"]).filter(|rest| next(rest).is_some_and(|(word, _)| is_scale(word))).unwrap_or(after),
        )
    } else if first.eq_ignore_ascii_case("a") {
        (Some(Value::ONE), next(after).filter(|&(word, _)| is_scale(word)).map(|_| after)?)
    } else {
        below_hundred(text)?
    };
    // The finished thousands and above, and the hundreds that `group` is added to.
    let (mut total, mut hundreds, mut last_power) = (Some(Value::ZERO), None::<Value>, i32::MAX);
    // The number as far as its last power, for when what follows starts another: `one hundred and two hundred`.
    let mut settled = None;
    let sum = |a: Option<Value>, b: Option<Value>| a?.plus(b?);
    loop {
        let part = sum(hundreds.or(Some(Value::ZERO)), group);
        if let Some(after) = strip(rest, &["dozen"]) {
            return Some((sum(total, part).and_then(|count| count.times(Value::new(12, 0)?)), after));
        }
        let Some((power, after)) = next(rest).and_then(|(word, after)| Some((power_of(word)?, after))) else {
            return Some((sum(total, part), rest));
        };
        match (power, group == Some(Value::ZERO) && hundreds.is_none()) {
            (2, _) if hundreds.is_none() => hundreds = group.and_then(|group| group.scaled(2)),
            (3.., false) if power < last_power => {
                (total, hundreds, last_power) = (sum(total, part.and_then(|part| part.scaled(power))), None, power);
            }
            // As in `two thousand million`.
            (3.., true) if power > last_power => {
                (total, last_power) = (total.and_then(|total| total.scaled(power)), power)
            }
            _ => return settled.or(Some((part, rest))),
        }
        settled = Some((sum(total, hundreds.or(Some(Value::ZERO))), after));
        let more = strip(after, &["and"]).or(after.strip_prefix(',').filter(|_| power > 2)).unwrap_or(after);
        (group, rest) = below_hundred(more).unwrap_or((Some(Value::ZERO), after));
    }
}

/// `twenty-five`, `two point five`, `two and a half` or `three quarters`.
fn below_hundred(text: &str) -> Option<(Option<Value>, &str)> {
    let (word, mut rest) = next(text)?;
    let mut whole = position(&SMALL, word).or_else(|| Some(20 + 10 * position(&TENS, word)?))?;
    if let Some((word, after)) = next(rest) {
        let ordinal = position(&ORDINALS, word).filter(|_| rest.starts_with(is_hyphen));
        if let Some(units) = position(&SMALL[1..10], word).or(ordinal).filter(|_| whole >= 20) {
            (whole, rest) = (whole + units + 1, after);
        } else if let Some(below) = look_up(&FRACTIONS, word).filter(|&below| whole < below) {
            return Some((Value::new(whole, 0)?.over(Value::new(below, 0)?), after));
        }
    }
    if let Some(after) = strip(rest, &["and", "a", "half"]).or_else(|| strip(rest, &["and", "one", "half"])) {
        return Some((Value::new(whole * 10 + 5, -1), after));
    }
    let (mut places, mut decimals) = (0, strip(rest, &["point"]));
    while places < 20
        && let Some((word, after)) = decimals.and_then(next)
        && let Some(digit) = position(&SMALL[..10], word)
    {
        (whole, places, rest, decimals) = (whole * 10 + digit, places + 1, after, Some(after));
    }
    Some((Value::new(whole, -places), rest))
}
