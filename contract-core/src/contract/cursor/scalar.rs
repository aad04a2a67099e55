//! Strings, numbers and the three literals.

use std::borrow::Cow;

use jiter::{Jiter, Peek};

use super::Cursor;
use super::plain::{is_plain, plain_len};

impl<'a> Cursor<'a> {
    /// Consumes a string, and checks its escapes without decoding them.
    #[inline]
    pub(crate) fn skip_string(&mut self) -> Option<()> {
        self.plain_string().map(drop).or_else(|| self.any_string())
    }

    fn escaped_string(&mut self) -> Option<String> {
        /// Enough for most strings, whose length is not known until they end.
        const ROOM: usize = 2048;
        let rest = self.text.get(self.pos + 1..)?;
        self.scratch.clear();
        self.scratch.reserve(rest.len().min(ROOM));
        let len = unescape(rest, &mut self.scratch);
        if self.byte(self.pos + 1 + len) != b'"' {
            // For what is wrong with it.
            self.any_string();
            return None;
        }
        self.pos += len + 2;
        // Copying a short string is quicker than shrinking its buffer.
        let mut value = if len < ROOM / 8 { self.scratch.clone() } else { std::mem::take(&mut self.scratch) };
        value.shrink_to_fit();
        Some(value)
    }

    fn any_string(&mut self) -> Option<()> {
        match Jiter::new(self.rest()).known_bytes() {
            Ok(bytes) => {
                self.pos += bytes.len() + 2;
                Some(())
            }
            Err(error) => self.unreadable(&error),
        }
    }

    /// The next value, which should be a string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn string(&mut self, expected: &'static str) -> Option<Cow<'a, str>> {
        if self.peek() != b'"' {
            return self.wrong_type(expected);
        }
        self.plain_string().map(Cow::Borrowed).or_else(|| self.escaped_string().map(Cow::Owned))
    }

    /// The next value, which should be a number, as it is written.
    pub(crate) fn number(&mut self, expected: &'static str) -> Option<&'a str> {
        if !matches!(self.peek(), b'-' | b'0'..=b'9') {
            return self.wrong_type(expected);
        }
        let start = self.pos;
        let len = match Jiter::new(self.rest()).known_number_bytes(Peek::new(self.byte(start))) {
            Ok(bytes) => bytes.len(),
            Err(error) => return self.unreadable(&error),
        };
        self.pos += len;
        // In a stream, an array or an object, a number that touches the end of the text may go on.
        if self.pos == self.text.len() && (self.depth > 0 || self.unfinished) {
            return self.unexpected("");
        }
        Some(self.since(start))
    }

    /// Consumes `true`, `false` or `null`.
    #[inline]
    pub(crate) fn literal(&mut self, word: &'static str) -> Option<()> {
        let rest = self.rest();
        if rest.starts_with(word.as_bytes()) {
            self.pos += word.len();
            return Some(());
        }
        if word.as_bytes().starts_with(rest) {
            self.pos = self.text.len();
        }
        self.unexpected("expected a value")
    }

    /// Consumes `null` if the next value starts like it.
    #[inline]
    pub(crate) fn eat_null(&mut self) -> bool {
        let null = self.peek() == b'n';
        if null {
            self.literal("null");
        }
        null
    }
}

/// Decodes the string that `text` starts in, up to its closing quote, a bad escape or the end of
/// `text`, and tells where that is. jiter can decode too, but it would check the UTF-8 again.
pub(super) fn unescape(text: &str, value: &mut String) -> usize {
    let mut rest = text;
    while let Some((plain, after)) = rest.split_at_checked(plain_len(rest.as_bytes())) {
        value.push_str(plain);
        rest = after;
        while let Some((c, after)) = escape(rest) {
            value.push(c);
            rest = after;
        }
        if !rest.bytes().next().is_some_and(is_plain) {
            break;
        }
    }
    text.len() - rest.len()
}

/// The character for the escape that `text` starts with, and the text after it.
#[inline]
fn escape(text: &str) -> Option<(char, &str)> {
    let [b'\\', letter, ..] = text.as_bytes() else { return None };
    let c = match letter {
        b'u' => return unicode_escape(text),
        b'"' | b'\\' | b'/' => *letter,
        b'n' => b'\n',
        b't' => b'\t',
        b'r' => b'\r',
        b'b' => 0x08,
        b'f' => 0x0c,
        _ => return None,
    };
    Some((char::from(c), text.get(2..)?))
}

#[inline]
fn unicode_escape(text: &str) -> Option<(char, &str)> {
    /// A table, since whether a digit is a letter cannot be predicted.
    const HEX: [i8; 256] = {
        let (mut values, mut byte) = ([-1; 256], 0u8);
        while byte < 128 {
            if let Some(value) = (byte as char).to_digit(16) {
                values[byte as usize] = value as i8;
            }
            byte += 1;
        }
        values
    };
    let unit = |at: usize| {
        let [b'\\', b'u', digits @ ..] = text.as_bytes().get(at..)?.first_chunk::<6>()? else { return None };
        u16::try_from(digits.iter().fold(0, |unit, &digit| unit << 4 | i32::from(HEX[usize::from(digit)]))).ok()
    };
    let first = unit(0)?;
    match char::from_u32(first.into()) {
        Some(c) => Some((c, text.get(6..)?)),
        None => Some((char::decode_utf16([first, unit(6)?]).next()?.ok()?, text.get(12..)?)),
    }
}
