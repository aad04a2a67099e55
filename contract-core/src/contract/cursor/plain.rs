//! Guesses at the plainest form of a token, which is how nearly all are written. A guess that
//! misses consumes nothing, and jiter then reads the token or says what is wrong with it. Entering
//! jiter costs more than most tokens take to read.

use super::Cursor;

const fn each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

const POWERS_OF_TEN: [i64; 16] = {
    let (mut powers, mut index) = ([1; 16], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// A number with no exponent: `digits / 10^scale`.
#[derive(Clone, Copy)]
pub(crate) struct Decimal<'a> {
    text: &'a str,
    negative: bool,
    /// Exact for up to 18 digits.
    digits: i64,
    count: usize,
    scale: usize,
}

impl Decimal<'_> {
    #[inline]
    pub fn integer(self) -> Option<i64> {
        (self.scale == 0 && self.count <= 18).then(|| if self.negative { -self.digits } else { self.digits })
    }

    #[inline]
    pub fn float(self) -> Option<f64> {
        match POWERS_OF_TEN.get(self.scale) {
            // Both operands are exact, so the one division rounds correctly.
            Some(&power) if self.count <= 15 => {
                Some(self.digits as f64 / power as f64 * if self.negative { -1.0 } else { 1.0 })
            }
            _ => self.text.parse().ok(),
        }
    }
}

impl<'a> Cursor<'a> {
    /// A string without escapes. The cursor is at its opening quote.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_string(&mut self) -> Option<&'a str> {
        let start = self.pos + 1;
        let end = start + plain_len(self.text.as_bytes().get(start..)?);
        let text = self.text.get(start..end).filter(|_| self.byte(end) == b'"')?;
        self.pos = end + 1;
        Some(text)
    }

    /// Consumes a number of ordinary length with no exponent, if one is next and `convert` can take it exactly.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn plain_number<T>(&mut self, convert: impl FnOnce(Decimal<'a>) -> Option<T>) -> Option<T> {
        let negative = self.peek() == b'-';
        let start = self.pos + usize::from(negative);
        let (mut digits, point) = self.digit_run(start, 0)?;
        let (mut end, mut scale) = (point, 0);
        if self.byte(point) == b'.' {
            (digits, end) = self.digit_run(point + 1, digits)?;
            scale = end - point - 1;
        }
        let count = point - start + scale;
        let has_leading_zero = (self.byte(start) == b'0') & (point > start + 1);
        // At the end of the text, anything may follow.
        if has_leading_zero | (count > 22) | matches!(self.byte(end), b'e' | b'E' | 0) {
            return None;
        }
        let value = convert(Decimal { text: self.text.get(self.pos..end)?, negative, digits, count, scale })?;
        self.pos = end;
        Some(value)
    }

    /// `value` with the one to 24 digits at `start` appended, and their end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn digit_run(&self, start: usize, mut value: i64) -> Option<(i64, usize)> {
        let mut end = start;
        for _ in 0..3 {
            let (digits, len) = leading_digits(self.word(end));
            value = value.wrapping_mul(*POWERS_OF_TEN.get(len)?).wrapping_add(digits);
            end += len;
            if len < 8 {
                break;
            }
        }
        (end > start).then_some((value, end))
    }

    /// `true` or `false`, with no branch on which.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn plain_bool(&mut self) -> Option<bool> {
        let start = self.start();
        let word = self.word(start);
        let is_true = word << 32 == u64::from_le_bytes(*b"\0\0\0\0true");
        let is_false = word << 24 == u64::from_le_bytes(*b"\0\0\0false");
        self.pos += 4 * usize::from(is_true) + 5 * usize::from(is_false);
        (self.pos > start).then_some(is_true)
    }

    /// The eight bytes at `at`, padded with NUL.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn word(&self, at: usize) -> u64 {
        let bytes = self.text.as_bytes();
        match (bytes.get(at..at + 8).and_then(<[u8]>::first_chunk), bytes.last_chunk()) {
            (Some(word), _) => u64::from_le_bytes(*word),
            (None, Some(tail)) => u64::from_le_bytes(*tail).unbounded_shr(8 * (at + 8 - bytes.len()) as u32),
            (None, None) => tiny_word(bytes, at),
        }
    }
}

#[cold]
fn tiny_word(bytes: &[u8], at: usize) -> u64 {
    bytes.iter().skip(at).rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The value and the count of the digits that `word` starts with. No branch depends on the count.
#[inline]
fn leading_digits(word: u64) -> (i64, usize) {
    let word = word ^ each_byte(b'0');
    // A digit is now below 10. A sum carries only into the bytes above, so the lowest flag is exact.
    let len = ((word.wrapping_add(each_byte(0x80 - 10)) | word) & each_byte(0x80)).trailing_zeros() / 8;
    // Neighbours are merged into numbers of two digits, then of four, then of eight.
    let ones = word.unbounded_shl(64 - 8 * len);
    let pairs = ones.wrapping_mul(10).wrapping_add(ones >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100).wrapping_add(pairs >> 16) & 0x0000_ffff_0000_ffff;
    (i64::from(fours.wrapping_mul(10_000).wrapping_add(fours >> 32) as u32), len as usize)
}

/// How many bytes come before the first quote, backslash or control character.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn plain_len(bytes: &[u8]) -> usize {
    /// Text that has been plain for so long is likely to go on.
    const LONG: usize = 64;
    let mut len = 0;
    while let Some(word) = bytes.get(len..).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*word);
        // `is_plain` on eight bytes. A subtraction borrows only from those above, so the lowest flag is exact.
        let below = |word: u64, bound: u8| word.wrapping_sub(each_byte(bound)) & !word;
        let flags = (below(word ^ each_byte(2), b' ' + 1) | below(word ^ each_byte(b'\\'), 1)) & each_byte(0x80);
        if flags != 0 {
            return len + flags.trailing_zeros() as usize / 8;
        }
        len += 8;
        if len == LONG {
            len += plain_blocks(&bytes[LONG..]);
        }
    }
    len + bytes.iter().skip(len).take_while(|&&byte| is_plain(byte)).count()
}

/// How many bytes are in the whole blocks of plain text that `bytes` starts with.
#[inline(never)]
fn plain_blocks(bytes: &[u8]) -> usize {
    // With no early exit inside a block, this compiles to vector code.
    let is_plain = |block: &&[u8; 64]| block.iter().fold(true, |all, &byte| all & is_plain(byte));
    bytes.as_chunks().0.iter().take_while(is_plain).count() * 64
}

/// Flipping one bit turns `"` into a space, and keeps control characters below that.
#[inline]
pub(super) fn is_plain(byte: u8) -> bool {
    (byte ^ 2 > b' ') & (byte != b'\\')
}
