//! The guess at a key or an enum value: one comparison against the text as it should be written.

use super::Lexer;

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

impl Lexer<'_> {
    /// Consumes the first of `names` that is next, unescaped and in its quotes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn eat_any<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) -> Option<usize> {
        let window = self.window(self.pos);
        for (index, name) in names.into_iter().enumerate() {
            if window & name.mask == name.head && (name.text.len() <= 14 || self.at_long_name(name.text)) {
                self.pos += name.text.len() + 2;
                return Some(index);
            }
        }
        None
    }

    #[inline]
    fn at_long_name(&self, name: &str) -> bool {
        self.rest().get(1..=name.len()) == Some(name.as_bytes()) && self.byte(self.pos + name.len() + 1) == b'"'
    }
}
