//! The fold table: what each stretch of a text becomes.
//!
//! A piece depends only on the text and its own offset. The fold can therefore be replayed from
//! any piece, which is how a match is traced back without storing a map of offsets.

use std::iter::once;

use unicode_normalization::char::decompose_compatible;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::chars::{
    Blanks, SOFT_HYPHEN, floor, hyphenates, is_blank, is_common_cjk, is_dash, is_hyphen, is_invisible, is_ligature,
    is_mark, is_regional_indicator, last_base, plain, wraps_anywhere,
};
use super::gap::Gap;
use super::numbers::sign;

/// The longest verbatim piece, in bytes. It bounds the cost of a replay.
const MAX_VERBATIM: usize = 128;
/// Normalisation buffers and sorts a run of marks; UAX #15 finds 30 enough for any real text.
const MAX_MARKS: usize = 30;

/// A text before the fold.
#[derive(Clone, Copy)]
pub(super) struct Original<'a> {
    pub(super) text: &'a str,
    pub(super) ignore_case: bool,
}

/// What a stretch of the original becomes.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    /// Itself, but for the case of ASCII letters.
    Verbatim,
    /// One other character.
    Char(char),
    /// A character with its marks, as [`Original::fold_cluster`] rewrites it.
    Cluster,
    /// No text, only a gap.
    Gap(Gap),
}

impl Original<'_> {
    /// The piece that starts at `at`, and its end. `None` at the end of the text.
    #[inline]
    pub(super) fn piece(self, at: usize) -> Option<(Piece, usize)> {
        match self.verbatim_end(at) {
            end if end > at => Some((Piece::Verbatim, end)),
            _ => self.rewritten(at),
        }
    }

    fn rewritten(self, at: usize) -> Option<(Piece, usize)> {
        // Most of what is rewritten is a bare line break between two ASCII words.
        if let Some(&[last, b'\n', next]) = self.text.as_bytes().get(at.wrapping_sub(1)..at + 2)
            && last.is_ascii_graphic()
            && last != b'-'
            && next.is_ascii_graphic()
        {
            return Some((Piece::Char(' '), at + 1));
        }
        let (before, rest) = self.text.split_at(at);
        let first = rest.chars().next()?;
        let (piece, len) = if is_dash(first) {
            word_break(before, first, rest).unwrap_or((Piece::Char('-'), first.len_utf8()))
        } else if is_blank(first) {
            blank(self.text, at)
        } else {
            match cluster_len(first, rest) {
                len if len == first.len_utf8() && plain(first) != first => (Piece::Char(plain(first)), len),
                len => (Piece::Cluster, len),
            }
        };
        Some((piece, at + len))
    }

    /// Appends the fold of a [`Piece::Cluster`] to `out`.
    pub(super) fn fold_cluster(self, cluster: &str, out: &mut String) {
        let mut chars = cluster.chars().filter(|&c| !is_invisible(c)).map(plain);
        let start = out.len();
        match chars.next() {
            Some(c) if is_ligature(c) => decompose_compatible(c, |part| out.push(part)),
            other => out.extend(other),
        }
        out.extend(chars);

        let written = &out[start..];
        if self.ignore_case && written.chars().any(|c| !caseless(c).eq([c])) {
            let written = out.split_off(start);
            out.extend(written.nfd().flat_map(caseless).nfc());
        } else if is_nfc_quick(written.chars()) != IsNormalized::Yes {
            let written = out.split_off(start);
            out.extend(written.nfc());
        }
    }

    /// How far the text from `start` on can be copied.
    #[inline]
    fn verbatim_end(self, start: usize) -> usize {
        let text = &self.text[..floor(self.text, start + MAX_VERBATIM)];
        let bytes = text.as_bytes();
        let mut end = start;
        // Only between two ASCII characters is a space sure to stay, and `ascii_len` takes those.
        while bytes.get(end).is_some_and(|&byte| byte != b' ') {
            let before = end;
            if bytes[end].is_ascii() {
                end += ascii_len(&bytes[end..]);
            } else {
                end += ideographs_len(&bytes[end..]);
                let kept = text[end..].chars().next().filter(|&c| self.keeps(c));
                end += kept.map_or(0, char::len_utf8);
            }
            if end == before {
                break;
            }
        }
        // The last character belongs with the marks that follow it.
        if end > start && next_mark(&self.text[end..]).is_some() {
            end = floor(text, end - 1);
            end -= usize::from(end > start && bytes[end - 1] == b' ');
        }
        end
    }

    /// Whether `c` is a non-ASCII character that folds to itself.
    #[inline]
    fn keeps(self, c: char) -> bool {
        is_common_cjk(c) || (!c.is_ascii() && self.keeps_uncommon(c))
    }

    fn keeps_uncommon(self, c: char) -> bool {
        plain(c) == c
            && !(is_blank(c) || is_ligature(c) || is_mark(c) || is_regional_indicator(c))
            && (c < '\u{300}' || is_nfc_quick(once(c)) == IsNormalized::Yes)
            && (!self.ignore_case || caseless(c).eq([c]))
    }
}

/// The length of the leading ASCII without control characters, hyphens, or a double or final space.
#[inline]
fn ascii_len(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Sets the top bit of the first byte below `limit`; a borrow can only disturb later ones.
    let below = |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word;
    let equal = |word: u64, byte: u8| word ^ (ONES * u64::from(byte));

    let mut len = 0;
    while let Some(&[a, b, c, d, e, f, g, h, next]) = bytes[len..].first_chunk() {
        let word = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        let shifted = word >> 8 | u64::from(next) << 56;
        let double_space = below(equal(word, b' ') | equal(shifted, b' '), 1);
        let stops = (word | below(word, b' ') | below(equal(word, b'-'), 1) | double_space) & ONES << 7;
        if stops != 0 {
            len += stops.trailing_zeros() as usize / 8;
            break;
        }
        len += 8;
    }
    while let [b' '..=b',' | b'.'..=0x7F, ..] = bytes[len..]
        && !bytes[len..].starts_with(b"  ")
    {
        len += 1;
    }
    len - usize::from(bytes[..len].ends_with(b" "))
}

/// The length of the leading run of U+4E00 to U+9FFF, told from the bytes without decoding them.
#[inline]
fn ideographs_len(bytes: &[u8]) -> usize {
    let (triples, _) = bytes.as_chunks::<3>();
    let is_ideograph = |&&[a, b, _]: &&[u8; 3]| matches!(u16::from_be_bytes([a, b]), 0xE4B8..=0xE9BF);
    3 * triples.iter().take_while(is_ideograph).count()
}

/// How the `blanks` at `at` read, when they follow a dash.
pub(super) fn after_dash(text: &str, at: usize, blanks: &Blanks) -> Gap {
    // A line may wrap after the dash of `10-20`, but `5 -⏎3` is not `5 -3`.
    let ends_word = || text[..at].strip_suffix(is_dash).and_then(last_base).is_some_and(|c| !c.is_whitespace());
    let may_wrap = blanks.wrapped && (ends_word() || text[at + blanks.len..].starts_with(wraps_anywhere));
    gap(text, at, blanks, may_wrap)
}

/// How the `blanks` at `at` read. If they are a line's `wrap` they may be nothing, unless that changes a sign.
fn gap(text: &str, at: usize, blanks: &Blanks, wrap: bool) -> Gap {
    if !blanks.spaced {
        Gap::NOTHING
    } else if wrap && !sign::changes_by_joining(text, at..at + blanks.len) {
        Gap::SPACE | Gap::NOTHING
    } else {
        Gap::SPACE
    }
}

/// The `dash` that starts `rest` and the blanks after it, if they stand between two letters of
/// scripts that hyphenate.
fn word_break(before: &str, dash: char, rest: &str) -> Option<(Piece, usize)> {
    last_base(before).filter(|&c| hyphenates(c))?;
    let blanks = Blanks::leading(&rest[dash.len_utf8()..]);
    let len = dash.len_utf8() + blanks.len;
    rest[len..].chars().next().filter(|&c| hyphenates(c))?;
    let gap = if !blanks.spaced {
        Gap::DASH
    } else if !blanks.wrapped {
        Gap::DASH_SPACE
    } else if is_hyphen(dash) {
        Gap::DASH | Gap::DASH_SPACE | Gap::NOTHING
    } else {
        Gap::DASH | Gap::DASH_SPACE
    };
    Some((Piece::Gap(gap), len))
}

/// The run of blanks that starts at `at`.
fn blank(text: &str, at: usize) -> (Piece, usize) {
    let (before, rest) = text.split_at(at);
    let blanks = Blanks::leading(rest);
    if !blanks.spaced {
        return (Piece::Gap(Gap::NOTHING), blanks.len);
    }
    let next = rest[blanks.len..].chars().next();
    let piece = if before.ends_with(is_dash) {
        Piece::Gap(after_dash(text, at, &blanks))
    } else if next.is_some_and(wraps_anywhere) || last_base(before).is_some_and(wraps_anywhere) {
        Piece::Gap(gap(text, at, &blanks, blanks.wrapped))
    } else if blanks.wrapped
        && rest.starts_with(SOFT_HYPHEN)
        && let Some(wrap) = word_break(before, SOFT_HYPHEN, rest)
    {
        return wrap;
    } else {
        Piece::Char(' ')
    };
    (piece, blanks.len)
}

/// The length of the character that starts `rest`, with its marks or the other half of its flag.
fn cluster_len(first: char, rest: &str) -> usize {
    let mut len = first.len_utf8();
    if is_regional_indicator(first) && rest[len..].starts_with(is_regional_indicator) {
        len *= 2;
    }
    for _ in 0..MAX_MARKS {
        let Some(end) = next_mark(&rest[len..]) else {
            break;
        };
        len += end;
    }
    len
}

/// The end of the first visible character of `text`, if that is a mark.
#[inline]
fn next_mark(text: &str) -> Option<usize> {
    let (at, c) = text.char_indices().find(|&(_, c)| !is_invisible(c))?;
    is_mark(c).then_some(at + c.len_utf8())
}

/// Full case folding, from the standard library's mappings: the trip through upper case unites
/// `ß` with `ss` and `ς` with `σ`. The dotless `ı` is spared it, being another letter than `i`.
fn caseless(c: char) -> impl Iterator<Item = char> {
    c.to_lowercase()
        .flat_map(char::to_uppercase)
        .flat_map(char::to_lowercase)
        .map(move |folded| if c == 'ı' { c } else { folded })
}
