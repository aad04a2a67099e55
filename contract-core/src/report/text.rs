//! Putting untrusted text into a message, so that it stays short and on one line.

use std::fmt::{self, Display, Write};

/// Characters of a value or key that a message repeats.
pub const EXCERPT: usize = 60;

/// `text` with control characters escaped, cut after `max` characters.
pub fn one_line(text: impl Display, max: usize) -> impl Display {
    OneLine(text, max)
}

/// `text` as a JSON string, cut to an excerpt.
pub fn quoted(text: &str) -> impl Display {
    Quoted(text)
}

/// [`quoted`], cut after `max` characters. It keeps its closing mark.
pub fn quoted_up_to(text: &str, max: usize) -> String {
    let json = serde_json::Value::from(head(text, 4 * max + 4)).to_string();
    let inside = json.get(1..json.len() - 1).unwrap_or_default();
    format!("\"{}\"", one_line(inside, max))
}

/// Whether [`one_line`] is sure to leave `text` as it is.
pub fn is_one_line(text: &str, max: usize) -> bool {
    text.len() <= max && text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'))
}

/// Whether `text` fits an excerpt, and needs no escape in a line, a JSON string or a JSON Pointer.
pub fn is_plain_name(text: &str) -> bool {
    const PLAIN: [bool; 256] = {
        let (mut plain, mut byte) = ([false; 256], b' ');
        while byte < b'~' {
            plain[byte as usize] = !matches!(byte, b'"' | b'\\' | b'/');
            byte += 1;
        }
        plain
    };
    text.len() <= EXCERPT && text.bytes().all(|byte| PLAIN[usize::from(byte)])
}

/// At most the first `bytes` bytes of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes).rev().find_map(|end| text.get(..end.min(text.len()))).unwrap_or_default()
}

/// `text`, and then `items` joined by commas. A long list ends by saying how many were left out.
pub fn with_list(text: String, items: impl IntoIterator<Item: Display>) -> String {
    append_list(text, items.into_iter(), |text, item| write!(text, "{item}"))
}

/// [`with_list`], with each name [`quoted`].
pub fn with_names<'n>(text: String, names: impl Iterator<Item = &'n str>) -> String {
    append_list(text, names, write_quoted)
}

fn append_list<T>(
    mut text: String,
    mut items: impl Iterator<Item = T>,
    write: impl Fn(&mut String, T) -> fmt::Result,
) -> String {
    let (full, mut is_first) = (text.len() + 600, true);
    text.reserve(100);
    while text.len() < full {
        let Some(item) = items.next() else { return text };
        if !std::mem::take(&mut is_first) {
            text.push_str(", ");
        }
        write(&mut text, item).ok();
    }
    match items.count() {
        0 => text,
        left => format!("{text} and {left} more"),
    }
}

struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_quoted(f, self.0)
    }
}

fn write_quoted(out: &mut impl Write, text: &str) -> fmt::Result {
    if !is_plain_name(text) {
        return out.write_str(&quoted_up_to(text, EXCERPT));
    }
    out.write_char('"')?;
    out.write_str(text)?;
    out.write_char('"')
}

struct OneLine<T>(T, usize);

impl<T: Display> Display for OneLine<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(Line { out: f, room: self.1 }, "{}", self.0).or_else(|_| f.write_char('…'))
    }
}

/// Fails once it is full, which stops the formatter: a huge value costs no more than a short one.
struct Line<'a, 'f> {
    out: &'a mut fmt::Formatter<'f>,
    room: usize,
}

impl Write for Line<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if is_one_line(text, self.room) {
            self.room -= text.len();
            return self.out.write_str(text);
        }
        text.chars().try_for_each(|c| {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            match c {
                '\n' => self.out.write_str("\\n"),
                _ if is_unprintable(c) => write!(self.out, "\\u{:04x}", u32::from(c)),
                _ => self.out.write_char(c),
            }
        })
    }
}

/// Control characters, line separators, the byte order mark and changes of text direction.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// 64-bit FNV-1a, for what files store. The standard library's hash may change between releases.
pub(crate) fn stable_hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
