//! Putting untrusted text into a message, so that it stays short and on one line.

use std::fmt::{self, Display, Write};

/// Characters of a value or key that a message repeats.
pub const EXCERPT: usize = 60;

/// `text` with control characters escaped, cut after `max` characters.
pub fn one_line(text: impl Display, max: usize) -> String {
    let mut line = Line { text: String::new(), room: max };
    if write!(line, "{text}").is_err() {
        line.text.push('…');
    }
    line.text
}

/// `text` as a JSON string, cut to an excerpt.
pub fn quoted(text: &str) -> String {
    let head = head(text, EXCERPT * 4 + 4);
    one_line(serde_json::Value::from(head), EXCERPT + 2)
}

/// At most the first `bytes` bytes of `text`.
pub fn head(text: &str, bytes: usize) -> &str {
    (0..=bytes).rev().find_map(|end| text.get(..end.min(text.len()))).unwrap_or_default()
}

/// `items` joined by commas. A long list ends by saying how many were left out.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    const ROOM: usize = 600;
    let mut items = items.into_iter();
    let mut text = items.next().unwrap_or_default();
    while text.len() < ROOM {
        let Some(item) = items.next() else { return text };
        text.push_str(", ");
        text.push_str(&item);
    }
    match items.count() {
        0 => text,
        left => format!("{text} and {left} more"),
    }
}

/// Fails once it is full, which stops the formatter: a huge value costs no more than a short one.
struct Line {
    text: String,
    room: usize,
}

impl Write for Line {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for c in text.chars() {
            self.room = self.room.checked_sub(1).ok_or(fmt::Error)?;
            match c {
                '\n' => self.text.push_str("\\n"),
                _ if is_unprintable(c) => write!(self.text, "\\u{:04x}", u32::from(c))?,
                _ => self.text.push(c),
            }
        }
        Ok(())
    }
}

/// Control characters, line separators, the byte order mark and changes of text direction.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}
