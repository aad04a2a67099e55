//! The classes of characters that the fold and the boundary test share.

use unicode_normalization::char::is_combining_mark;

pub(super) const SOFT_HYPHEN: char = '\u{AD}';
pub(super) const ZERO_WIDTH_JOINER: char = '\u{200D}';
const ARMENIAN_HYPHEN: char = '\u{58A}';
/// The Hebrew hyphen.
const MAQAF: char = '\u{5BE}';
const GERESH: char = '\u{5F3}';
const GERSHAYIM: char = '\u{5F4}';

/// The ASCII form of a quotation mark or dash, and mu for the micro sign. Any other character is returned as it is.
#[inline]
pub(super) fn plain(c: char) -> char {
    match c {
        _ if is_basic(c) => c,
        '\u{2018}'..='\u{201B}' | '‹' | '›' | '′' | '´' | '\u{2BC}' | GERESH => '\'',
        '\u{201C}'..='\u{201F}' | '«' | '»' | '″' | GERSHAYIM => '"',
        '\u{B5}' => '\u{3BC}',
        '\u{2010}'..='\u{2015}' | '\u{2212}' | ARMENIAN_HYPHEN | MAQAF => '-',
        _ => c,
    }
}

#[inline]
pub(super) fn is_dash(c: char) -> bool {
    plain(c) == '-'
}

/// The dashes with which a typesetter breaks a word.
pub(super) fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '\u{2010}' | '\u{2011}' | SOFT_HYPHEN | ARMENIAN_HYPHEN | MAQAF)
}

/// Ligatures and shapes of letters, which are folded to the characters that they stand for.
pub(super) fn is_ligature(c: char) -> bool {
    match c {
        ..'\u{FB00}' => matches!(c, '…' | 'Ĳ' | 'ĳ'),
        '\u{FB00}'..='\u{FB06}' | '\u{FB13}'..='\u{FB17}' | '\u{FB4F}' => true,
        // Arabic presentation forms, but for those of lone marks and of whole words and phrases.
        '\u{FB50}'..='\u{FC5D}' | '\u{FC64}'..='\u{FDC7}' | '\u{FE80}'..='\u{FEFC}' => true,
        // The one word that fonts ligate unasked.
        '\u{FDF2}' => true,
        _ => false,
    }
}

/// The soft hyphen, zero-width spaces and joiners, and the controls of text direction.
#[inline]
pub(super) fn is_invisible(c: char) -> bool {
    !is_basic(c)
        && matches!(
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
    if is_basic(c) { matches!(c, ' ' | '\t'..='\r') } else { is_rare_blank(c) }
}

#[inline(never)]
fn is_rare_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// ASCII and the ideographs. They make up most text, and are spared the longer tests.
#[inline]
fn is_basic(c: char) -> bool {
    c.is_ascii() || matches!(c, '\u{4E00}'..='\u{9FFF}')
}

#[inline]
pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The no-break and thin spaces, which hold the parts of an amount together.
pub(super) fn is_no_break_space(c: char) -> bool {
    matches!(c, '\u{A0}' | '\u{2007}' | '\u{2009}' | '\u{200A}' | '\u{202F}')
}

/// A run of whitespace and invisible characters, possibly empty.
pub(super) struct Blanks {
    pub(super) len: usize,
    pub(super) spaced: bool,
    pub(super) wrapped: bool,
}

impl Blanks {
    pub(super) fn leading(text: &str) -> Self {
        let (mut len, mut spaced, mut wrapped) = (0, false, false);
        for c in text.chars().take_while(|&c| is_blank(c)) {
            len += c.len_utf8();
            spaced |= c.is_whitespace();
            wrapped |= is_line_break(c);
        }
        Self { len, spaced, wrapped }
    }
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

/// Whether `c` is a letter of a script that breaks words with a hyphen.
#[inline]
pub(super) fn hyphenates(c: char) -> bool {
    if is_basic(c) { c.is_ascii_alphabetic() } else { !wraps_anywhere(c) && is_letter(c) }
}

/// Digits of any script, fractions, superscripts and subscripts, but not list markers like `①`.
#[inline]
pub(super) fn is_digit(c: char) -> bool {
    match c {
        ..'\u{80}' => c.is_ascii_digit(),
        // Common punctuation, for which Unicode's table is slow to say no.
        '\u{2000}'..='\u{206F}' | '、' | '。' | '！'..='／' | '：'..='？' => false,
        '①'..='⓿' | '❶'..='➓' | '\u{3200}'..='\u{9FFF}' => false,
        _ => c.is_numeric(),
    }
}

pub(super) fn is_superscript(c: char) -> bool {
    matches!(c, '⁰' | '¹' | '²' | '³' | '⁴'..='⁹')
}

/// Unicode's currency symbols. Only `regex` has the table, and a test holds this list to it.
pub(super) fn is_currency(c: char) -> bool {
    match c {
        ..'\u{58F}' => matches!(c, '$' | '¢'..='¥'),
        '\u{58F}' | '\u{60B}' | '\u{7FE}' | '\u{7FF}' | '\u{9F2}' | '\u{9F3}' | '\u{9FB}' | '\u{AF1}' => true,
        '\u{BF9}' | '\u{E3F}' | '\u{17DB}' | '\u{20A0}'..='\u{20CF}' | '\u{A838}' | '\u{FDFC}' => true,
        '﹩' | '＄' | '￠' | '￡' | '￥' | '￦' | '\u{11FDD}'..='\u{11FE0}' | '\u{1E2FF}' | '\u{1ECB0}' => true,
        _ => false,
    }
}

/// The last visible character of `text`, and what precedes it.
#[inline(always)]
pub(super) fn pop(text: &str) -> Option<(&str, char)> {
    let mut chars = text.chars();
    let c = chars.rfind(|&c| !is_invisible(c))?;
    Some((chars.as_str(), c))
}

/// The first visible character of `text`, and what follows it.
#[inline(always)]
pub(super) fn shift(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    let c = chars.find(|&c| !is_invisible(c))?;
    Some((c, chars.as_str()))
}

/// The visible characters of `text`.
pub(super) fn visible(text: &str) -> impl DoubleEndedIterator<Item = char> {
    text.chars().filter(|&c| !is_invisible(c))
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

#[cfg(test)]
mod tests {
    use regex::Regex;

    use super::is_currency;

    #[test]
    fn every_currency_symbol_is_known() {
        let all: String = (char::MIN..'\u{20000}').collect();
        let symbols: String = Regex::new(r"\p{Sc}").unwrap().find_iter(&all).map(|found| found.as_str()).collect();
        assert!(symbols.contains('€'));
        assert_eq!(symbols.replace(is_currency, ""), "");
    }
}
