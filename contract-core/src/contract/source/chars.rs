//! The classes of characters that the fold and the boundary test share.

use unicode_normalization::char::is_combining_mark;

pub(super) const SOFT_HYPHEN: char = '\u{AD}';
pub(super) const ZERO_WIDTH_JOINER: char = '\u{200D}';

/// The ASCII form of a quotation mark or dash. Any other character is returned as it is.
#[inline]
pub(super) fn plain(c: char) -> char {
    match c {
        '\u{2018}'..='\u{201B}' | '‹' | '›' | '′' | '\u{2BC}' => '\'',
        '\u{201C}'..='\u{201F}' | '«' | '»' | '″' => '"',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        _ => c,
    }
}

#[inline]
pub(super) fn is_dash(c: char) -> bool {
    plain(c) == '-'
}

/// The dashes with which a typesetter breaks a word.
pub(super) fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '\u{2010}' | '\u{2011}' | SOFT_HYPHEN)
}

/// Characters that are folded to the several that they stand for.
pub(super) fn is_ligature(c: char) -> bool {
    matches!(c, '…' | 'Ĳ' | 'ĳ' | '\u{FB00}'..='\u{FB06}' | '\u{FB13}'..='\u{FB17}')
}

/// The soft hyphen, zero-width spaces and joiners, and the controls of text direction.
#[inline]
pub(super) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        SOFT_HYPHEN
            | '\u{61C}'
            | '\u{180E}'
            | '\u{200B}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'
            | '\u{2066}'..='\u{2069}'
            | '\u{FEFF}'
    )
}

#[inline]
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

#[inline]
pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Ideographs, kana, Hangul syllables and their commonest punctuation. They have no case, are
/// no marks and fold to themselves, so they skip every look-up in a Unicode table.
#[inline]
pub(super) fn is_common_cjk(c: char) -> bool {
    matches!(
        c,
        '\u{4E00}'..='\u{9FFF}'
            | '\u{3001}'..='\u{3029}'
            | '\u{3041}'..='\u{3096}'
            | '\u{30A1}'..='\u{30FF}'
            | '\u{AC00}'..='\u{D7A3}'
            | '\u{FF01}'..='\u{FF0F}'
            | '\u{FF1A}'..='\u{FF1F}'
    )
}

/// Whether `c` is drawn as part of the character before it.
#[inline]
pub(super) fn is_mark(c: char) -> bool {
    match c {
        ..'\u{300}' => false,
        _ if is_common_cjk(c) => false,
        // Vowels and finals that Unicode files as letters: Thai, Lao, Hangul and Kirat Rai.
        '\u{E33}' | '\u{EB3}' | '\u{1160}'..='\u{11FF}' | '\u{D7B0}'..='\u{D7FF}' => true,
        '\u{16D67}' | '\u{16D68}' => true,
        // Half-width voicing marks, skin tones, and the tags of a regional flag.
        '\u{FF9E}' | '\u{FF9F}' | '\u{1F3FB}'..='\u{1F3FF}' | '\u{E0020}'..='\u{E007F}' => true,
        _ => is_combining_mark(c),
    }
}

/// Half of a national flag.
pub(super) fn is_regional_indicator(c: char) -> bool {
    matches!(c, '\u{1F1E6}'..='\u{1F1FF}')
}

/// Whether `c` is of a script whose lines may wrap where there is no space.
#[inline]
pub(super) fn wraps_anywhere(c: char) -> bool {
    match c {
        ..'\u{E00}' => false,
        _ if is_common_cjk(c) => true,
        // Full-width Latin letters make words as the ordinary ones do.
        'Ａ'..='Ｚ' | 'ａ'..='ｚ' => false,
        '\u{E00}'..='\u{109F}' // Thai, Lao, Tibetan, Myanmar
        | '\u{1100}'..='\u{11FF}' // Hangul jamo
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{2329}'..='\u{232A}' // canonically equal to CJK angle brackets
        | '\u{2E80}'..='\u{A4CF}' // CJK, Yi
        | '\u{F900}'..='\u{FAFF}' // compatibility ideographs
        | '\u{FE30}'..='\u{FE6F}' // vertical and small forms
        | '\u{FF00}'..='\u{FFEF}' // full-width and half-width forms
        | '\u{20000}'..='\u{3FFFF}' => !c.is_numeric(),
        _ => false,
    }
}

pub(super) fn is_letter(c: char) -> bool {
    // The modifier apostrophe is a letter to Unicode, but is folded to punctuation.
    c.is_alphabetic() && !is_mark(c) && c != '\u{2BC}'
}

/// The last character of `text` that is drawn on its own.
#[inline]
pub(super) fn last_base(text: &str) -> Option<char> {
    text.chars().rfind(|&c| !is_invisible(c) && !is_mark(c))
}

/// The last character boundary of `text` that is not after `index`.
#[inline]
pub(super) fn floor(text: &str, index: usize) -> usize {
    let mut at = index.min(text.len());
    while !text.is_char_boundary(at) {
        at -= 1;
    }
    at
}
