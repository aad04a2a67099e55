//! The guess at a key or an enum value: one comparison against the text as it should be written.

use super::Cursor;

/// A key or a variant's name, as it is on the wire.
#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub(crate) text: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// The first 16 bytes of the name in its quotes, and which of them count.
    head: u128,
    mask: u128,
}

impl Name {
    pub const fn new(text: &'static str, aliases: &'static [&'static str]) -> Self {
        let bytes = text.as_bytes();
        let (mut head, mut mask) = ([b'"'; 16], u128::MAX);
        if bytes.len() < 14 {
            mask >>= 8 * (14 - bytes.len());
        }
        let mut index = 0;
        while index < bytes.len() {
            if matches!(bytes[index], b'"' | b'\\' | ..b' ') {
                // It has to be escaped, so the guess must never match.
                return Self { text, aliases, head: 1, mask: 0 };
            }
            if index < 15 {
                head[index + 1] = bytes[index];
            }
            index += 1;
        }
        Self { text, aliases, head: u128::from_le_bytes(head) & mask, mask }
    }

    /// The name, then its aliases.
    pub(crate) fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.text).chain(self.aliases.iter().copied())
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        self.spellings().any(|spelling| spelling == text)
    }
}

impl Cursor<'_> {
    /// The next 16 bytes, padded with NUL.
    #[inline]
    pub(crate) fn window(&self) -> u128 {
        let rest = self.rest();
        if let Some(bytes) = rest.first_chunk() {
            return u128::from_le_bytes(*bytes);
        }
        match self.text.as_bytes().last_chunk() {
            Some(tail) => u128::from_le_bytes(*tail).unbounded_shr(8 * (16 - rest.len() as u32)),
            None => rest.iter().rev().fold(0, |window, &byte| window << 8 | u128::from(byte)),
        }
    }

    /// Consumes `name` if it is next, unescaped and in its quotes.
    #[inline]
    pub(crate) fn eat_name(&mut self, window: u128, name: &Name) -> bool {
        let len = name.text.len();
        let found = window & name.mask == name.head && (len <= 14 || self.at_long_name(name.text));
        if found {
            self.pos += len + 2;
        }
        found
    }

    fn at_long_name(&self, name: &str) -> bool {
        self.rest().get(1..=name.len()) == Some(name.as_bytes()) && self.byte(self.pos + name.len() + 1) == b'"'
    }
}
