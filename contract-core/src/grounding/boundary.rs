//! Where a match may start and end.
//!
//! The test reads the original text, because the fold loses what tells a thin space from a
//! plain one and a minus from an em dash.

use unicode_normalization::char::{canonical_combining_class, decompose_canonical};

use super::chars::{
    Blanks, ZERO_WIDTH_JOINER, is_blank, is_common_cjk, is_hyphen, is_invisible, is_line_break, is_mark, last_base,
    plain, pop, shift,
};
use super::{number, numeral, sign};

const VIRAMA_CLASS: u8 = 9;
/// French and Italian words that lose their vowel to the next word. The `n'` of a negation is
/// left out, so that it stays with its verb.
const ELIDED: [&str; 20] = [
    "c", "d", "j", "l", "m", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu", "un", "all", "dall", "dell",
    "nell", "sull", "quell", "quest",
];

/// `signed` is what [`sign::opens`] says of the quote.
pub(super) fn may_start(text: &str, at: usize, signed: bool) -> bool {
    !splits(text, at) && !sign::is_invented(text, at, signed)
}

pub(super) fn may_end(text: &str, at: usize) -> bool {
    !splits(text, at)
}

fn splits(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    let (Some((rest, last)), Some((next, _))) = (pop(before), shift(after)) else {
        return false;
    };
    // The commonest cases: a word goes on, or ends at a space.
    if last.is_ascii_alphabetic() && (next.is_ascii_alphanumeric() || next == ' ') {
        return next != ' ';
    }
    // Clusters come first: the other rules look back over marks, of which there can be any number.
    splits_cluster(last, &before[rest.len()..], next, after)
        || number::splits(before, last, next, after)
        || splits_word(before, after)
        || numeral::splits(text, at)
        || sign::splits(text, at)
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
    let starts_cased = |text| shift(text).is_some_and(|(c, _)| is_cased(c));
    if ends_cased(before) {
        starts_cased(after)
            // A name such as `B12`. The other way round is a unit, as in `500mg`.
            || shift(after).is_some_and(|(c, _)| c.is_ascii_digit())
            || strip_link_prefix(after).is_some_and(starts_cased)
    } else {
        starts_cased(after) && strip_link_suffix(before).is_some_and(ends_cased) && !is_elision(before, after)
    }
}

/// Whether the apostrophe that ends `before` closes a word, as in `l'eau` but not `can't` or `O'Hara`.
fn is_elision(before: &str, after: &str) -> bool {
    let Some((through_word, _)) = pop(before).filter(|&(_, c)| is_apostrophe(c)) else {
        return false;
    };
    let rest = through_word.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    ELIDED.iter().any(|word| word.eq_ignore_ascii_case(&through_word[rest.len()..]))
        && !ends_cased(rest)
        && !strip_link_suffix(rest).is_some_and(ends_cased)
        && shift(after).is_some_and(|(c, _)| causes_elision(c))
}

/// A vowel with any accent, or `h`.
fn causes_elision(c: char) -> bool {
    let mut found = false;
    decompose_canonical(c, |part| found |= "aeiouyhæœAEIOUYHÆŒ".contains(part));
    found
}

fn ends_cased(text: &str) -> bool {
    last_base(text).is_some_and(is_cased)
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
