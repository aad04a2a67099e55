//! Numbers and the three literals.

use jiter::{Jiter, Peek};

use super::Lexer;

impl<'a> Lexer<'a> {
    /// The number that is next, as it is written.
    pub fn number(&mut self) -> Option<&'a str> {
        let start = self.pos;
        let len = match Jiter::new(self.rest()).known_number_bytes(Peek::new(self.byte(start))) {
            Ok(bytes) => bytes.len(),
            Err(error) => return self.unreadable(&error),
        };
        self.pos += len;
        // In a prefix, an array or an object, a number that touches the end of the text may go on.
        if self.pos == self.text.len() && (self.depth > 0 || self.is_prefix) {
            return self.unexpected("");
        }
        Some(self.since(start))
    }

    /// Consumes `true`, `false` or `null`.
    #[inline]
    pub fn literal(&mut self, word: &'static str) -> Option<()> {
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
    pub fn eat_null(&mut self) -> bool {
        let null = self.peek() == b'n';
        if null {
            self.literal("null");
        }
        null
    }
}
