//! Stretches of a text that are shown as something else, and those of them that any text may have.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::char::decompose_compatible;

use super::chars::{Blanks, SOFT_HYPHEN, is_digit, is_invisible};
use super::scan::unedited_len;

/// What an edit undoes.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Layer {
    /// An entity, or another stand-in for a character.
    Character,
    /// Emphasis, links, code spans and escapes.
    Inline,
    /// Bullets, the marks of headings and block quotes, fences, and the rules of tables.
    Block,
    /// What the user says that a quote may leave out.
    Skipped,
}

#[derive(Clone)]
pub(super) struct Edit {
    pub(super) range: Range<usize>,
    /// Above [`Layer::Character`] this is nothing, a tab or a line break. A tab parts two numbers,
    /// where a space could group their digits.
    pub(super) with: Cow<'static, str>,
    pub(super) layer: Layer,
}

const TATWEEL: char = '\u{640}';
/// `&CounterClockwiseContourIntegral;`
const LONGEST_ENTITY: usize = 33;
/// HTML reads `&#128;` to `&#159;` as Windows-1252, which `html_escape` does not.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";
/// Radicals that are whole characters but have no decomposition, each before its Equivalent_Unified_Ideograph.
const RADICALS: &str = "⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食\
    ⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻲亀";

/// The edits of [`Layer::Character`], in order.
///
/// These are not left to the fold, because boundaries and the readers of numbers must see them too.
pub(super) fn characters(text: &str) -> Vec<Edit> {
    let (mut edits, mut at) = (Vec::new(), 0);
    loop {
        at += unedited_len(&text.as_bytes()[at..]);
        if at == text.len() {
            return edits;
        }
        let edit = character(text, at);
        at = edit.as_ref().map_or(at + 1, |edit| edit.range.end);
        edits.extend(edit);
    }
}

fn character(text: &str, at: usize) -> Option<Edit> {
    let (before, rest) = text.split_at(at);
    let (len, with) = match rest.chars().next()? {
        '&' => {
            let (len, value) = entity(rest)?;
            (len, value.parse().ok().and_then(|c| stand_in(before, c, &rest[len..])).unwrap_or(value.into()))
        }
        // It stretches the letter before it. Elsewhere it serves as a dash.
        TATWEEL if before.ends_with(|c: char| c.is_alphabetic() && c != TATWEEL) => {
            (rest.len() - rest.trim_start_matches(TATWEEL).len(), "".into())
        }
        c => (c.len_utf8(), stand_in(before, c, &rest[c.len_utf8()..])?),
    };
    Some(Edit { range: at..at + len, with, layer: Layer::Character })
}

/// The length and value of the entity that starts `text`.
fn entity(text: &str) -> Option<(usize, String)> {
    let name = text[1..].bytes().take(LONGEST_ENTITY).take_while(|&b| b.is_ascii_alphanumeric() || b == b'#').count();
    let written = text.get(..name + 2).filter(|written| written.ends_with(';'))?;
    let value = html_escape::decode_html_entities(written);
    (value != written).then(|| (written.len(), value.chars().map(windows_1252).collect()))
}

fn windows_1252(c: char) -> char {
    match c {
        '\u{80}'..='\u{9F}' => WINDOWS_1252.chars().nth(c as usize - 0x80).unwrap_or(c),
        _ => c,
    }
}

/// What `c` stands for at this place, if not for itself.
fn stand_in(before: &str, c: char, after: &str) -> Option<Cow<'static, str>> {
    let continuation = || {
        let blanks = Blanks::leading(after);
        after[blanks.len..].chars().next().filter(|_| blanks.wrapped || !blanks.spaced)
    };
    match c {
        // PDFium writes one of these for a hyphen and the line break after it.
        '\u{2}' | '\u{FFFE}' => {
            (before.ends_with(|c: char| !c.is_whitespace()) && continuation().is_some()).then_some("-\n".into())
        }
        // No typesetter breaks a number, so this hyphen was printed.
        SOFT_HYPHEN => {
            let before = before.trim_end_matches(|c| is_invisible(c) && c != SOFT_HYPHEN);
            (before.ends_with(is_digit) && continuation().is_some_and(is_digit)).then_some("-".into())
        }
        '\u{2E80}'..='\u{2FD5}' => {
            let mut ideograph = c;
            decompose_compatible(c, |part| ideograph = part);
            if ideograph == c {
                ideograph = RADICALS.split_once(c)?.1.chars().next()?;
            }
            Some(ideograph.to_string().into())
        }
        _ => None,
    }
}
