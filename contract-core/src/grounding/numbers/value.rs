//! Exact decimal values, which are equal however they were written.

use std::fmt;

/// `digits` times ten to the `exponent`, with no zero at the end of `digits`.
/// Whatever does not fit, or has no end in decimal, is `None`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Value {
    negative: bool,
    digits: u128,
    exponent: i32,
}

impl Value {
    pub(super) const ZERO: Self = Self { negative: false, digits: 0, exponent: 0 };
    pub(super) const ONE: Self = Self { digits: 1, ..Self::ZERO };

    pub(super) fn new(mut digits: u128, mut exponent: i32) -> Option<Self> {
        if digits == 0 {
            return Some(Self::ZERO);
        }
        while digits.is_multiple_of(10) {
            (digits, exponent) = (digits / 10, exponent.checked_add(1)?);
        }
        Some(Self { negative: false, digits, exponent })
    }

    /// Reads JSON's syntax, with leading zeros or a bare point too.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix('-').unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [whole, fraction].concat();
        let significant = digits.trim_end_matches('0');
        if significant.is_empty() {
            return (!digits.is_empty()).then_some(Self::ZERO);
        }
        let shift = i32::try_from(whole.len()).ok()? - i32::try_from(significant.len()).ok()?;
        let value = Self::new(significant.parse().ok()?, shift)?.scaled(exponent.parse().ok()?)?;
        Some(if mantissa.starts_with('-') { value.negated() } else { value })
    }

    pub(super) fn negated(self) -> Self {
        Self { negative: !self.negative && self.digits != 0, ..self }
    }

    /// This times ten to the `power`. Like the other operations, it is for magnitudes.
    pub(super) fn scaled(self, power: i32) -> Option<Self> {
        Self::new(self.digits, self.exponent.checked_add(power)?)
    }

    pub(super) fn plus(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let aligned = |value: Self| value.digits.checked_mul(10u128.checked_pow(value.exponent.abs_diff(exponent))?);
        Self::new(aligned(self)?.checked_add(aligned(other)?)?, exponent)
    }

    pub(super) fn times(self, other: Self) -> Option<Self> {
        Self::new(self.digits.checked_mul(other.digits)?, self.exponent)?.scaled(other.exponent)
    }

    pub(super) fn over(self, other: Self) -> Option<Self> {
        const PLACES: u32 = 12;
        let widened = self.digits.checked_mul(10u128.pow(PLACES))?;
        (widened.checked_rem(other.digits)? == 0).then_some(())?;
        Self::new(widened / other.digits, self.exponent.checked_sub(other.exponent)?)?.scaled(-PLACES.cast_signed())
    }

    pub(super) fn pow(self, power: i32) -> Option<Self> {
        let digits = self.digits.checked_pow(power.unsigned_abs())?;
        let raised = Self::new(digits, self.exponent.checked_mul(power.checked_abs()?)?)?;
        if power < 0 { Self::ONE.over(raised) } else { Some(raised) }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits) = (if self.negative { "-" } else { "" }, self.digits);
        let places = self.exponent.unsigned_abs() as usize;
        match self.exponent {
            0..=30 => write!(f, "{sign}{digits}{:0<places$}", ""),
            -30..0 => {
                let unit = 10u128.pow(self.exponent.unsigned_abs());
                write!(f, "{sign}{}.{:0places$}", digits / unit, digits % unit)
            }
            exponent => write!(f, "{sign}{digits}e{exponent}"),
        }
    }
}
