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
use super::scan::{ascii_len, ideographs_len};

/// The longest verbatim piece, in bytes. It bounds the cost of a replay.
const MAX_VERBATIM: usize = 256;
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
    #[inline(always)]
    pub(super) fn piece(self, at: usize) -> Option<(Piece, usize)> {
        if let Some(piece) = self.plain_wrap(at) {
            return Some((piece, at + 1));
        }
        match self.verbatim_end(at) {
            end if end > at => Some((Piece::Verbatim, end)),
            _ => self.rewritten(at),
        }
    }

    /// Most of what is rewritten is a bare line break, between two ASCII words or two ideographs.
    #[inline]
    fn plain_wrap(self, at: usize) -> Option<Piece> {
        match self.text.as_bytes().split_at_checked(at)? {
            ([.., b'!'..=b',' | b'.'..=b'~'], [b'\n', b'!'..=b'~', ..]) => Some(Piece::Char(' ')),
            (
                [.., 0xE5..=0xE9, _, _] | [.., 0xE4, 0xB8..=0xBF, _],
                [b'\n', 0xE5..=0xE9, ..] | [b'\n', 0xE4, 0xB8..=0xBF, ..],
            ) => Some(Piece::Gap(Gap::SPACE | Gap::NOTHING)),
            _ => None,
        }
    }

    fn rewritten(self, at: usize) -> Option<(Piece, usize)> {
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
        if !self.ignore_case && written.is_ascii() {
            return;
        }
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
        while let Some(&byte) = bytes.get(end) {
            end += match byte {
                ..=b' ' | b'-' => break,
                ..0x80 => ascii_len(&bytes[end..]),
                0xE5..=0xE9 => ideographs_len(&bytes[end..]),
                _ => match text[end..].chars().next() {
                    Some(c) if self.keeps(c) => c.len_utf8(),
                    _ => break,
                },
            };
        }
        // The last character belongs with the marks that follow it.
        if end > start && next_mark(&self.text[end..]).is_some() {
            end = floor(text, end - 1);
            end -= usize::from(end > start && bytes[end - 1] == b' ');
        }
        end
    }

    /// Whether `c`, which is not ASCII, folds to itself.
    #[inline]
    fn keeps(self, c: char) -> bool {
        is_common_cjk(c) || self.keeps_uncommon(c)
    }

    fn keeps_uncommon(self, c: char) -> bool {
        plain(c) == c
            && !(is_blank(c) || is_ligature(c) || is_mark(c) || is_regional_indicator(c))
            && (c < '\u{300}' || is_nfc_quick(once(c)) == IsNormalized::Yes)
            && (!self.ignore_case || caseless(c).eq([c]))
    }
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
