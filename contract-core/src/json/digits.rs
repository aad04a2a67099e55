//! Numbers as they are written, before any rounding.

use std::cmp::Ordering;

/// A JSON number in normal form: `0.DIGITS × 10^point`, with no zero at either end of the digits.
#[derive(Clone, Copy, Debug)]
pub struct Digits<'a> {
    pub negative: bool,
    /// The significant digits, which may still have the decimal point among them.
    significant: &'a str,
    pub point: i64,
}

impl<'a> Digits<'a> {
    /// `text` must be a JSON number.
    pub fn new(text: &'a str) -> Self {
        let unsigned = text.trim_start_matches('-');
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let overflow = if exponent.starts_with('-') { i64::MIN } else { i64::MAX };
        let exponent = exponent.parse().unwrap_or(overflow);

        let whole = mantissa.find('.').unwrap_or(mantissa.len());
        let trimmed = mantissa.trim_start_matches(['0', '.']);
        let first = mantissa.len() - trimmed.len();
        let significant = trimmed.trim_end_matches(['0', '.']);
        if significant.is_empty() {
            return Self { negative: false, significant, point: 0 };
        }
        let shift = whole as i64 - first as i64 + i64::from(first > whole);
        Self { negative: unsigned.len() < text.len(), significant, point: shift.saturating_add(exponent) }
    }

    pub fn digits(&self) -> impl Iterator<Item = u8> + use<'a> {
        self.significant.bytes().filter(u8::is_ascii_digit)
    }

    /// How many digits the value has after its decimal point.
    pub fn scale(&self) -> u64 {
        u64::try_from((self.digits().count() as i64).saturating_sub(self.point)).unwrap_or(0)
    }

    /// The magnitude times `10^scale`, which is a whole number, if it fits.
    pub fn mantissa(&self) -> Option<u128> {
        let zeros = self.point.saturating_sub(self.digits().count() as i64).max(0);
        self.digits()
            .try_fold(0u128, |sum, digit| sum.checked_mul(10)?.checked_add(u128::from(digit - b'0')))?
            .checked_mul(10u128.checked_pow(zeros.try_into().ok()?)?)
    }

    pub fn compare(&self, other: &Digits<'_>) -> Ordering {
        self.sign().cmp(&other.sign()).then_with(|| {
            let magnitude = self.point.cmp(&other.point).then_with(|| self.digits().cmp(other.digits()));
            if self.negative { magnitude.reverse() } else { magnitude }
        })
    }

    fn sign(&self) -> i8 {
        if self.negative { -1 } else { i8::from(!self.significant.is_empty()) }
    }
}
