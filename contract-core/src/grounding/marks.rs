//! Single and double quotation marks, which models swap to avoid escapes.
//!
//! The fold makes them alike. After a digit they may be feet and inches, so there the mark's
//! kind is kept as the gap before it.

use memchr::{memchr, memchr_iter, memchr2, memchr2_iter, memrchr_iter};

use super::chars::{hyphenates, is_digit};
use super::gap::{Gap, Gaps};

/// Makes every mark of a folded `text` single.
pub(super) fn unify(text: &mut String, gaps: &mut Gaps) {
    let Some(first) = memchr2(b'"', b'\'', text.as_bytes()) else { return };
    for at in memchr2_iter(b'"', b'\'', &text.as_bytes()[first..]).map(|at| first + at) {
        if text[..at].trim_end_matches(' ').ends_with(is_digit) {
            let kind = if text.as_bytes()[at] == b'"' { Gap::INCHES } else { Gap::FEET };
            gaps.set(at, if is_quotation(text, at) { kind | Gap::QUOTATION } else { kind }, text.len());
        }
    }
    let mut at = first;
    while let Some(ahead) = memchr(b'"', &text.as_bytes()[at..]) {
        at += ahead;
        text.replace_range(at..=at, "'");
    }
}

/// Whether the mark at `at` opens a quotation, or closes one that the next mark of its kind does not.
fn is_quotation(text: &str, at: usize) -> bool {
    let before = |at: usize| text[..at].chars().next_back().unwrap_or(' ');
    let after = |at: usize| text[at + 1..].chars().next().unwrap_or(' ');
    let in_word = |c| hyphenates(c) || is_digit(c);
    let opens = |at| !in_word(before(at)) && after(at) != ' ' && (before(at) == ' ' || after(at).is_alphanumeric());
    let no_apostrophe = |&at: &usize| !(hyphenates(before(at)) && hyphenates(after(at)));

    let (bytes, mark) = (text.as_bytes(), text.as_bytes()[at]);
    let previous = || memrchr_iter(mark, &bytes[..at]).find(no_apostrophe);
    let next = || memchr_iter(mark, &bytes[at + 1..]).map(|ahead| at + 1 + ahead).find(no_apostrophe);
    opens(at) || !in_word(after(at)) && previous().is_some_and(opens) && next().is_none_or(opens)
}
