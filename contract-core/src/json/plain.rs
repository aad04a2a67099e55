//! Guesses at the plainest form of a number or a `bool`, which is how nearly all are written. A guess
//! that misses consumes nothing, and jiter then reads the token or says what is wrong with it.
//! Entering jiter costs more than most tokens take to read.

use super::Lexer;

const fn each_byte(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

const POWERS_OF_TEN: [u64; 20] = {
    let (mut powers, mut index) = ([1; 20], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// A number with no exponent: `digits / 10^scale`.
#[derive(Clone, Copy)]
pub(crate) struct PlainNumber {
    negative: bool,
    digits: u64,
    scale: usize,
}

impl PlainNumber {
    #[inline]
    pub fn integer(self) -> Option<i64> {
        let magnitude = i64::try_from(self.digits).ok().filter(|_| self.scale == 0)?;
        Some(if self.negative { -magnitude } else { magnitude })
    }

    /// The signed digits and their divisor, if a float with a mantissa of `bits` holds both exactly.
    /// One division then gives the nearest float.
    #[inline]
    pub fn ratio(self, bits: u32) -> Option<(f64, f64)> {
        let power = *POWERS_OF_TEN.get(self.scale).filter(|&&power| (power | self.digits) >> bits == 0)?;
        let digits = (self.digits as i64 as f64).to_bits() | u64::from(self.negative) << 63;
        Some((f64::from_bits(digits), power as i64 as f64))
    }
}

impl Lexer<'_> {
    /// Consumes a number of up to 19 digits with no exponent, if one is next and `convert` can take it exactly.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plain_number<T>(&mut self, convert: impl FnOnce(PlainNumber) -> Option<T>) -> Option<T> {
        let negative = self.peek() == b'-';
        let start = self.pos + usize::from(negative);
        let (mut digits, point) = self.digit_run(start, 0)?;
        let (mut end, mut scale) = (point, 0);
        if self.byte(point) == b'.' {
            (digits, end) = self.digit_run(point + 1, digits)?;
            scale = end - point - 1;
        }
        let has_leading_zero = (self.byte(start) == b'0') & (point > start + 1);
        // At the end of the text, anything may follow.
        if has_leading_zero || point - start + scale > 19 || self.text.as_bytes().get(end)? | 0x20 == b'e' {
            return None;
        }
        let value = convert(PlainNumber { negative, digits, scale })?;
        self.pos = end;
        Some(value)
    }

    /// `value` with the one to 24 digits at `start` appended, and their end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn digit_run(&self, start: usize, value: u64) -> Option<(u64, usize)> {
        match append_digits(value, self.word(start)) {
            (_, 0) => None,
            (value, 8) => Some(self.more_digits(start + 8, value)),
            (value, len) => Some((value, start + len)),
        }
    }

    #[inline(never)]
    fn more_digits(&self, start: usize, value: u64) -> (u64, usize) {
        match append_digits(value, self.word(start)) {
            (value, 8) => {
                let (value, len) = append_digits(value, self.word(start + 8));
                (value, start + 8 + len)
            }
            (value, len) => (value, start + len),
        }
    }

    /// `true` or `false`, with no branch on which.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plain_bool(&mut self) -> Option<bool> {
        let (start, word) = (self.pos, self.word(self.pos));
        let is_true = word << 32 == u64::from_le_bytes(*b"\0\0\0\0true");
        let is_false = word << 24 == u64::from_le_bytes(*b"\0\0\0false");
        self.pos += 4 * usize::from(is_true) + 5 * usize::from(is_false);
        (self.pos > start).then_some(is_true)
    }

    /// How many of the eight bytes at `at` are leading spaces.
    #[inline]
    pub(super) fn spaces(&self, at: usize) -> usize {
        (self.word(at) ^ each_byte(b' ')).trailing_zeros() as usize / 8
    }

    /// The eight bytes at `at`, padded with NUL.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn word(&self, at: usize) -> u64 {
        self.window(at) as u64
    }

    /// The sixteen bytes at `at`, padded with NUL.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn window(&self, at: usize) -> u128 {
        let bytes = self.text.as_bytes();
        // No offset has its top bit set, and saying so saves a test for overflow.
        let at = at & usize::MAX >> 1;
        match bytes.get(at..at + 16).and_then(<[u8]>::first_chunk) {
            Some(window) => u128::from_le_bytes(*window),
            None => last_window(bytes, at),
        }
    }
}

#[cold]
#[inline(never)]
fn last_window(bytes: &[u8], at: usize) -> u128 {
    match bytes.last_chunk() {
        Some(tail) => u128::from_le_bytes(*tail).unbounded_shr(8 * (at + 16 - bytes.len()) as u32),
        None => bytes.iter().skip(at).rev().fold(0, |window, &byte| window << 8 | u128::from(byte)),
    }
}

/// `value` with the digits that `word` starts with appended, and their count. No branch depends on the count.
#[inline]
fn append_digits(value: u64, word: u64) -> (u64, usize) {
    let word = word ^ each_byte(b'0');
    // A digit is now below 10. A sum carries only into the bytes above, so the lowest flag is exact.
    let len = ((word.wrapping_add(each_byte(0x80 - 10)) | word) & each_byte(0x80)).trailing_zeros() / 8;
    // Neighbours are merged into numbers of two digits, then of four, then of eight.
    let ones = word.unbounded_shl(64 - 8 * len);
    let pairs = ones.wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    let digits = fours.wrapping_mul(10_000 << 32 | 1) >> 32;
    (value.wrapping_mul(POWERS_OF_TEN[len as usize]).wrapping_add(digits), len as usize)
}
