//! A position in a JSON text.

use super::Error;

/// Reads tokens on request: the caller knows what should come next.
///
/// Whitespace is consumed with the punctuation before it, so the lexer rests on a value's first
/// byte. After an [`Error`] it rests at the end of the text, so every loop ends by itself.
pub(crate) struct Lexer<'a> {
    pub(super) text: &'a str,
    pub(super) pos: usize,
    pub(super) depth: u32,
    pub(super) max_depth: u32,
    max_whitespace: usize,
    /// Whether the text is only the start of a document.
    pub is_prefix: bool,
    pub(super) error: Option<Error>,
    /// Where strings with escapes are decoded.
    pub(super) scratch: String,
}

/// A place to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Position {
    pub pos: usize,
    pub depth: u32,
}

impl<'a> Lexer<'a> {
    /// A lexer before any whitespace that the text starts with.
    #[inline]
    pub fn new(text: &'a str, max_depth: u32, max_whitespace: usize) -> Self {
        Self {
            text,
            pos: 0,
            depth: 0,
            max_depth,
            max_whitespace,
            is_prefix: false,
            error: None,
            scratch: String::new(),
        }
    }

    /// A second lexer, for another look at the value at `start`.
    #[inline]
    pub fn fork(&self, start: usize) -> Self {
        Self { pos: start.min(self.text.len()), ..Self::new(self.text, self.max_depth, self.max_whitespace) }
    }

    #[inline]
    pub fn text(&self) -> &'a str {
        self.text
    }

    #[inline]
    pub fn pos(&self) -> usize {
        self.pos
    }

    #[inline]
    pub fn position(&self) -> Position {
        Position { pos: self.pos, depth: self.depth }
    }

    /// Moves to `position`, unless reading has halted.
    pub fn seek(&mut self, position: Position) {
        if !self.halted() {
            (self.pos, self.depth) = (position.pos, position.depth);
        }
    }

    /// The byte at `at`, or NUL past the end. NUL is no JSON token, so it never matches one.
    #[inline]
    pub fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.pos..).unwrap_or_default()
    }

    /// The text from `start` to here. It is empty for a value that was never written.
    #[inline]
    pub fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.pos).unwrap_or_default()
    }

    /// The next byte.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.pos)
    }

    /// Steps over a bracket, comma or colon, to the token after it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn step(&mut self) {
        self.pos += 1;
        self.skip_whitespace();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn skip_whitespace(&mut self) {
        let byte = self.peek();
        if byte <= b' ' {
            let is_one_space = byte == b' ' && self.byte(self.pos + 1) > b' ';
            self.pos = if is_one_space { self.pos + 1 } else { self.end_of_whitespace() };
        }
    }

    /// Most often it is a line break and an indent.
    #[inline(never)]
    pub(super) fn end_of_whitespace(&mut self) -> usize {
        const NEW_LINE: u128 = u128::from_le_bytes(*b"\n               ");
        if let Some(window) = self.rest().first_chunk::<16>() {
            let len = (u128::from_le_bytes(*window) ^ NEW_LINE).trailing_zeros() as usize / 8;
            if window.get(len).is_some_and(|&next| next > b' ') && len <= self.max_whitespace {
                return self.pos + len;
            }
        }
        self.end_of_any_whitespace()
    }

    #[inline(never)]
    fn end_of_any_whitespace(&mut self) -> usize {
        let mut end = self.pos;
        while let b' ' | b'\n' | b'\r' | b'\t' = self.byte(end) {
            end += 1 + self.spaces(end + 1);
        }
        if end - self.pos > self.max_whitespace {
            self.halt(Error::LongWhitespace { to_the_end: end == self.text.len() });
            return self.pos;
        }
        end
    }

    /// Nothing but whitespace may follow the value.
    #[inline]
    pub fn finish(&mut self) {
        if self.pos < self.text.len() {
            self.skip_whitespace();
            if self.pos < self.text.len() {
                self.halt(Error::Trailing { at: self.pos });
            }
        }
    }
}
