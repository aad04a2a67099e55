//! Strings, numbers and the three literals.

use std::borrow::Cow;

use jiter::{Jiter, Peek};

use super::Cursor;
use super::plain::plain_len;

impl<'a> Cursor<'a> {
    /// The text between a string's quotes, with its escapes checked but left in.
    #[inline]
    pub(crate) fn raw_string(&mut self) -> Option<&'a str> {
        self.plain_string().or_else(|| self.any_string())
    }

    fn escaped_string(&mut self) -> Option<String> {
        let (value, len) = unescape(self.text.get(self.pos + 1..)?);
        if self.byte(self.pos + 1 + len) != b'"' {
            // For what is wrong with it.
            self.any_string();
            return None;
        }
        self.pos += len + 2;
        Some(value)
    }

    fn any_string(&mut self) -> Option<&'a str> {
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

/// The value of the string that `text` starts in, up to its closing quote, a bad escape or the end
/// of `text`, and where that is.
///
/// jiter can decode too, but it takes bytes: it would check the UTF-8 again, in a buffer that we
/// would then copy.
pub(super) fn unescape(text: &str) -> (String, usize) {
    /// The length is not known until the end, so the first allocation is a guess.
    const ROOM: usize = 1024;
    let (mut value, mut rest) = (String::with_capacity(text.len().min(ROOM)), text);
    while let Some((plain, after)) = rest.split_at_checked(plain_len(rest.as_bytes())) {
        value.push_str(plain);
        rest = after;
        let Some((c, after)) = escape(rest) else { break };
        value.push(c);
        rest = after;
    }
    value.shrink_to_fit();
    (value, text.len() - rest.len())
}

/// The character for the escape that `text` starts with, and the text after it.
#[inline]
fn escape(text: &str) -> Option<(char, &str)> {
    let c = match text.as_bytes().first_chunk()? {
        br"\n" => '\n',
        br#"\""# => '"',
        br"\\" => '\\',
        br"\/" => '/',
        br"\t" => '\t',
        br"\r" => '\r',
        br"\b" => '\u{8}',
        br"\f" => '\u{c}',
        _ => {
            let unit = |at: usize| {
                let hex = text.as_bytes().get(at..at + 6)?.strip_prefix(br"\u")?;
                hex.iter().try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
            };
            let c = char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?.ok()?;
            return Some((c, text.get(6 * c.len_utf16()..)?));
        }
    };
    Some((c, text.get(2..)?))
}
