//! Where a match may start and end.
//!
//! The test reads the original text, because the fold loses what tells a thin space from a
//! plain one and a minus from an em dash.

use unicode_normalization::char::{canonical_combining_class, decompose_canonical};

use super::chars::{
    Blanks, ZERO_WIDTH_JOINER, hyphenates, is_blank, is_common_cjk, is_hyphen, is_invisible, is_line_break, is_mark,
    last_base, plain, pop, shift,
};
use super::numbers::{self, sign};

const VIRAMA_CLASS: u8 = 9;
/// French and Italian words that lose their vowel to the next word. The `n'` of a negation is
/// left out, so that it stays with its verb.
const ELIDED: [&str; 20] = [
    "c", "d", "j", "l", "m", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu", "un", "all", "dall", "dell",
    "nell", "sull", "quell", "quest",
];
/// Arabic's conjunctions, then its prepositions and article, which are written as one word with the next.
const ARABIC_CLITICS: ([char; 2], [&str; 8]) = (['و', 'ف'], ["", "ب", "ل", "ك", "ال", "بال", "كال", "لل"]);
/// Hebrew's, in the order in which they combine.
const HEBREW_CLITICS: [&str; 5] = ["ו", "כמ", "ש", "בכלמ", "ה"];
/// How far back the start of a word is sought, in characters.
const MAX_WORD: usize = 40;

/// `signed` is what [`sign::opens`] says of the quote.
pub(super) fn may_start(text: &str, at: usize, signed: bool) -> bool {
    let (before, after) = text.split_at(at);
    // Korean sets spaces between words, but none before a particle, so only a start is held to them.
    let is_hangul = |c| matches!(c, '가'..='힣');
    let in_korean_word = after.starts_with(is_hangul) && pop(before).is_some_and(|(_, c)| is_hangul(c));
    !(in_korean_word || splits(text, at, ends_with_clitic) || sign::is_invented(text, at, signed))
}

pub(super) fn may_end(text: &str, at: usize) -> bool {
    !splits(text, at, starts_with_clitic)
}

/// `is_clitic` says whether the part of a word that the match leaves out is a word in its own right.
fn splits(text: &str, at: usize, is_clitic: fn(&str, &str) -> bool) -> bool {
    let (before, after) = text.split_at(at);
    let (Some((rest, last)), Some((next, _))) = (pop(before), shift(after)) else {
        return false;
    };
    // The commonest cases: a number goes on, or a word does, or it ends at a space.
    if last.is_ascii_digit() && next.is_ascii_digit() {
        return true;
    }
    if last.is_ascii_alphabetic() && (next.is_ascii_alphabetic() || next == ' ') {
        return next != ' ' || numbers::splits_words(text, at);
    }
    // Clusters come first: the other rules look back over marks, of which there can be any number.
    splits_cluster(last, &before[rest.len()..], next, after)
        || (splits_word(before, after) && !is_clitic(before, after))
        || numbers::splits(text, at)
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
    let starts_word = |text| shift(text).is_some_and(|(c, _)| hyphenates(c));
    if ends_word(before) {
        starts_word(after)
            || (shift(after).is_some_and(|(c, _)| c.is_ascii_digit()) && ends_name(before))
            || strip_link_prefix(after).is_some_and(starts_word)
    } else {
        starts_word(after) && strip_link_suffix(before).is_some_and(ends_word) && !is_elision(before, after)
    }
}

/// Whether a digit after `text` is part of a name such as `B12`. It is not after a currency or the `T` of a timestamp.
fn ends_name(text: &str) -> bool {
    let opens_time = text.strip_suffix('T').is_some_and(|rest| rest.ends_with(|c: char| c.is_ascii_digit()));
    let letters = numbers::last_letters(text);
    last_base(text).is_some_and(is_cased) && !opens_time && !(letters.len() > 1 && numbers::is_currency_name(letters))
}

/// The letters of the word that ends `text`, last first.
fn word_backwards(text: &str) -> impl Iterator<Item = char> {
    let bases = text.chars().rev().take(MAX_WORD).filter(|&c| !is_invisible(c) && !is_mark(c));
    bases.take_while(|&c| hyphenates(c))
}

/// Whether the word so far is only the prefixes of Arabic or Hebrew.
fn ends_with_clitic(before: &str, _after: &str) -> bool {
    if !last_base(before).is_some_and(|c| matches!(c, 'א'..='ي')) {
        return false;
    }
    let word: String = word_backwards(before).filter(|&c| c != 'ـ').collect::<Vec<_>>().into_iter().rev().collect();
    let (conjunctions, others) = ARABIC_CLITICS;
    let hebrew =
        HEBREW_CLITICS.iter().fold(&*word, |rest, letters| rest.strip_prefix(|c| letters.contains(c)).unwrap_or(rest));
    hebrew.is_empty() || others.contains(&word.strip_prefix(conjunctions).unwrap_or(&word))
}

/// Whether the word goes on with only `'s`, or is a name with an ending as in `Ankara'ya`. `'t` is a negation.
fn starts_with_clitic(before: &str, after: &str) -> bool {
    let Some(rest) = after.strip_prefix(is_apostrophe) else { return false };
    let mut ending = rest.chars().take_while(|&c| hyphenates(c));
    match (ending.next(), ending.next()) {
        (Some('s' | 'S'), None) => true,
        (Some('t'), None) | (None, _) => false,
        (Some(first), _) => {
            first.is_lowercase() && word_backwards(before).skip(1).last().is_some_and(char::is_uppercase)
        }
    }
}

/// Whether the apostrophe that ends `before` closes a word, as in `l'eau` but not `can't` or `O'Hara`.
fn is_elision(before: &str, after: &str) -> bool {
    let Some((through_word, _)) = pop(before).filter(|&(_, c)| is_apostrophe(c)) else {
        return false;
    };
    let rest = through_word.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    ELIDED.iter().any(|word| word.eq_ignore_ascii_case(&through_word[rest.len()..]))
        && !ends_word(rest)
        && !strip_link_suffix(rest).is_some_and(ends_word)
        && shift(after).is_some_and(|(c, _)| causes_elision(c))
}

/// A vowel with any accent, or `h`.
fn causes_elision(c: char) -> bool {
    let mut found = false;
    decompose_canonical(c, |part| found |= "aeiouyhæœAEIOUYHÆŒ".contains(part));
    found
}

/// Whether `text` ends with a letter of a script that sets spaces between words.
fn ends_word(text: &str) -> bool {
    last_base(text).is_some_and(hyphenates)
}

fn is_cased(c: char) -> bool {
    !is_common_cjk(c) && (c.is_lowercase() || c.is_uppercase() || !c.to_lowercase().eq([c]))
}

/// `text` after a leading link between two parts of a word: an apostrophe or a hyphenated wrap.
fn strip_link_prefix(text: &str) -> Option<&str> {
    let (first, rest) = shift(text)?;
    if is_link(first) {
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
        return pop(text).filter(|&(_, c)| is_link(c)).map(|(rest, _)| rest);
    }
    rest.strip_suffix(is_hyphen).or(blanks.starts_with(is_hyphen).then_some(rest))
}

/// An apostrophe, or a mark that PDFium writes for a hyphen and the line break after it.
fn is_link(c: char) -> bool {
    is_apostrophe(c) || matches!(c, '\u{2}' | '\u{FFFE}')
}

fn is_apostrophe(c: char) -> bool {
    plain(c) == '\''
}
