//! Strings, numbers and the three literals. Each method expects the cursor at the first byte.

use std::borrow::Cow;

use jiter::{Jiter, NumberInt, Peek};

use super::Cursor;

impl<'a> Cursor<'a> {
    /// The text between a string's quotes, with its escapes checked but left in.
    #[inline]
    pub(crate) fn raw_string(&mut self) -> Option<&'a str> {
        match Jiter::new(self.rest()).known_bytes() {
            Ok(bytes) => {
                let start = self.pos + 1;
                self.pos = start + bytes.len() + 1;
                self.text.get(start..self.pos - 1)
            }
            Err(error) => self.unreadable(&error),
        }
    }

    /// The next value, which should be a string.
    #[inline]
    pub(crate) fn string(&mut self, expected: &'static str) -> Option<Cow<'a, str>> {
        if self.peek() != b'"' {
            return self.wrong_type(expected);
        }
        self.raw_string().map(unescape)
    }

    #[inline]
    pub(crate) fn at_number(&mut self) -> bool {
        matches!(self.peek(), b'-' | b'0'..=b'9')
    }

    /// A number as it is written.
    #[inline]
    pub(crate) fn number(&mut self) -> Option<&'a str> {
        let start = self.pos;
        let len = match Jiter::new(self.rest()).known_number_bytes(Peek::new(self.byte(start))) {
            Ok(bytes) => bytes.len(),
            Err(error) => return self.unreadable(&error),
        };
        self.end_number(len)?;
        Some(self.since(start))
    }

    /// A number that is written as a plain integer of up to 18 digits. Any other is left unread.
    #[inline]
    pub(crate) fn small_integer(&mut self) -> Option<i64> {
        let mut jiter = Jiter::new(self.rest());
        let Ok(NumberInt::Int(value)) = jiter.known_int(Peek::new(self.byte(self.pos))) else { return None };
        self.end_number(jiter.current_index())?;
        Some(value)
    }

    /// In a stream, an array or an object, a number that touches the end of the text may have more digits.
    #[inline]
    fn end_number(&mut self, len: usize) -> Option<()> {
        self.pos += len;
        if self.pos == self.text.len() && (self.depth > 0 || self.unfinished) {
            return self.unexpected("");
        }
        Some(())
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

/// The value of a string that jiter has checked.
///
/// jiter can decode too, but it takes bytes: it would check the UTF-8 again, in a buffer that we
/// would then copy.
#[inline]
pub(super) fn unescape(raw: &str) -> Cow<'_, str> {
    match memchr::memchr(b'\\', raw.as_bytes()) {
        None => Cow::Borrowed(raw),
        Some(first) => Cow::Owned(unescape_from(raw, first).unwrap_or_default()),
    }
}

fn unescape_from(raw: &str, first: usize) -> Option<String> {
    let mut value = String::with_capacity(raw.len());
    let (mut rest, mut next) = (raw, Some(first));
    while let Some(at) = next {
        let (plain, escape) = rest.split_at_checked(at)?;
        let (c, len) = escaped(escape)?;
        value.push_str(plain);
        value.push(c);
        rest = escape.get(len..)?;
        next = memchr::memchr(b'\\', rest.as_bytes());
    }
    value.push_str(rest);
    Some(value)
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
#[inline]
fn escaped(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 4)?, 16).ok();
    let c = match text.as_bytes().get(1)? {
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'u' => {
            let units = [2, 8].into_iter().map_while(unit);
            let c = char::decode_utf16(units).next()?.ok()?;
            return Some((c, 6 * c.len_utf16()));
        }
        &other => char::from(other),
    };
    Some((c, 2))
}
