//! Strings and their escapes.

use std::borrow::Cow;

use jiter::Jiter;

use super::Lexer;
use super::scan::{BLOCK, PlainEnds, plain_end};

impl<'a> Lexer<'a> {
    /// The string whose opening quote is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        match self.plain_string() {
            Ok(text) => Some(Cow::Borrowed(text)),
            Err(plain_end) => self.escaped_string(plain_end).map(Cow::Owned),
        }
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
        self.plain_string().ok().map(drop).or_else(|| self.any_string())
    }

    /// A string without escapes, or else the end of its plain start. The lexer is at its opening quote.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_string(&mut self) -> Result<&'a str, usize> {
        let end = plain_end(self.text.as_bytes(), self.pos + 1);
        if self.byte(end) != b'"' {
            return Err(end);
        }
        let text = self.text.get(self.pos + 1..end).ok_or(end)?;
        self.pos = end + 1;
        Ok(text)
    }

    fn escaped_string(&mut self, plain_end: usize) -> Option<String> {
        /// Enough for most strings, whose length is not known until they end. Allocators are slower above it.
        const ROOM: usize = 1024;
        self.scratch.clear();
        self.scratch.reserve(self.rest().len().min(ROOM));
        self.scratch.push_str(self.text.get(self.pos + 1..plain_end).unwrap_or_default());
        let end = unescape(self.text, plain_end, &mut self.scratch);
        if self.byte(end) != b'"' {
            // jiter says what is wrong with it.
            self.any_string();
            return None;
        }
        self.pos = end + 1;
        // A copy is quicker than shrinking the buffer, and leaves it for the next string.
        if self.scratch.len() < self.rest().len().clamp(ROOM / 4, 4 * ROOM) {
            return Some(self.scratch.clone());
        }
        let mut value = std::mem::take(&mut self.scratch);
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
    let mut ends = PlainEnds::default();
    let end = loop {
        let end = ends.next(bytes, at);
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
        match ESCAPES[usize::from(letter)] {
            0 => {
                (value, at) = unicode_escapes(bytes, end, value);
                if at == end {
                    break end;
                }
            }
            byte => {
                value.push(char::from(byte & 0x7f));
                at = end + 2;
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

/// `value` with the run of `\u` escapes at `at` appended, and the end of that run.
#[inline(never)]
fn unicode_escapes(bytes: &[u8], at: usize, mut value: String) -> (String, usize) {
    let mut escapes = bytes.get(at..).unwrap_or_default().as_chunks().0;
    let count = escapes.len();
    while let [first, rest @ ..] = escapes
        && let Some(first) = code_unit(first)
    {
        if let Some(c) = char::from_u32(first.into()) {
            value.push(c);
            escapes = rest;
        } else if let [second, rest @ ..] = rest
            && let Some(Ok(c)) = code_unit(second).and_then(|second| char::decode_utf16([first, second]).next())
        {
            value.push(c);
            escapes = rest;
        } else {
            break;
        }
    }
    (value, at + 6 * (count - escapes.len()))
}

#[inline]
fn code_unit(escape: &[u8; 6]) -> Option<u16> {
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
    let digits = escape.strip_prefix(b"\\u")?;
    u16::try_from(digits.iter().fold(0, |unit, &digit| unit << 4 | i32::from(HEX[usize::from(digit)]))).ok()
}
