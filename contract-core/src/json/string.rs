//! Strings and their escapes.

use std::borrow::Cow;

use jiter::Jiter;

use super::Lexer;
use super::scan::{BLOCK, plain_end};

impl<'a> Lexer<'a> {
    /// The string whose opening quote is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        self.plain_string().map(Cow::Borrowed).or_else(|| self.escaped_string().map(Cow::Owned))
    }

    /// As much of the string at `at` as the text has.
    pub fn string_so_far(&self, at: usize) -> String {
        let mut value = String::new();
        unescape(self.text, at + 1, &mut value);
        value
    }

    /// Consumes a string, and checks its escapes without decoding them.
    #[inline]
    pub fn skip_string(&mut self) -> Option<()> {
        self.plain_string().map(drop).or_else(|| self.any_string())
    }

    /// A string without escapes. The lexer is at its opening quote.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_string(&mut self) -> Option<&'a str> {
        let end = plain_end(self.text.as_bytes(), self.pos + 1);
        if self.byte(end) != b'"' {
            return None;
        }
        let text = self.text.get(self.pos + 1..end)?;
        self.pos = end + 1;
        Some(text)
    }

    fn escaped_string(&mut self) -> Option<String> {
        /// Enough for most strings, whose length is not known until they end.
        const ROOM: usize = 2048;
        self.scratch.clear();
        self.scratch.reserve(self.rest().len().min(ROOM));
        let end = unescape(self.text, self.pos + 1, &mut self.scratch);
        if self.byte(end) != b'"' {
            // jiter says what is wrong with it.
            self.any_string();
            return None;
        }
        self.pos = end + 1;
        // Copying a short string is quicker than shrinking its buffer.
        let is_short = self.scratch.len() < ROOM / 8;
        let mut value = if is_short { self.scratch.clone() } else { std::mem::take(&mut self.scratch) };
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
}

/// Decodes a string from `at` up to its closing quote, a bad escape or the end of `text`, and tells
/// where that is. jiter can decode too, but it would check the UTF-8 again.
fn unescape(text: &str, mut at: usize, out: &mut String) -> usize {
    let bytes = text.as_bytes();
    // A local, which can stay in registers.
    let mut value = std::mem::take(out);
    let end = loop {
        let end = plain_end(bytes, at);
        match text.get(at..at + BLOCK) {
            // A copy of fixed size has no branch on the length, which cannot be predicted.
            Some(block) if end - at <= BLOCK => {
                let len = value.len() + end - at;
                value.push_str(block);
                value.truncate(len);
            }
            _ => value.push_str(text.get(at..end).unwrap_or_default()),
        }
        let Some(&[b'\\', letter]) = bytes.get(end..end + 2) else { break end };
        at = end;
        match ESCAPES[usize::from(letter)] {
            0 => {
                while let Some((c, len)) = unicode_escape(bytes, at) {
                    value.push(c);
                    at += len;
                }
                if at == end {
                    break end;
                }
            }
            byte => {
                value.push(char::from(byte & 0x7f));
                at += 2;
            }
        }
    };
    *out = value;
    end
}

/// What a letter stands for after a backslash, or 0.
const ESCAPES: [u8; 256] = {
    let (letters, meanings) = (b"\"\\/bfnrt", b"\"\\/\x08\x0c\n\r\t");
    let (mut table, mut index) = ([0; 256], 0);
    while index < letters.len() {
        table[letters[index] as usize] = meanings[index];
        index += 1;
    }
    table
};

/// The character for the `\u` escape or pair of them at `at`, and the length of that.
#[inline]
fn unicode_escape(bytes: &[u8], at: usize) -> Option<(char, usize)> {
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
        let [b'\\', b'u', digits @ ..] = bytes.get(at..)?.first_chunk::<6>()? else { return None };
        u16::try_from(digits.iter().fold(0, |unit, &digit| unit << 4 | i32::from(HEX[usize::from(digit)]))).ok()
    };
    let first = unit(at)?;
    match char::from_u32(first.into()) {
        Some(c) => Some((c, 6)),
        None => Some((char::decode_utf16([first, unit(at + 6)?]).next()?.ok()?, 12)),
    }
}
