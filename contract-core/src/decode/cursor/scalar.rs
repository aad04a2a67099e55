//! Numbers and the three literals.

use jiter::{Jiter, Peek};

use super::Cursor;

impl<'a> Cursor<'a> {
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
