//! `rust_decimal::Decimal`, read from the digits and never rounded.

use std::cmp::Ordering;

use rust_decimal::Decimal;
use schemars::{Schema, json_schema};
use serde_json::Value;

use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::rules::range::{IntoBound, Ranged};
use crate::decode::rules::{Number, Pattern};
use crate::json::Digits;
use crate::report::Code;
use crate::schema::Walk;
use crate::schema::patterns::DECIMAL;

/// The type serializes as a string by default, so that form is read too.
static STRING: Pattern = Pattern::new(DECIMAL, DECIMAL);

impl<C: ?Sized> Decode<C> for Decimal {
    fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
        let at = cursor.json.pos();
        let value = if cursor.json.peek() != b'"' {
            exact(cursor.number("a number")?)
        } else {
            let text = cursor.string("a number")?;
            if !STRING.is_match(&text) {
                cursor.expected(
                    at,
                    Code::Format,
                    "a plain number, with a point for decimals and no currency or separators",
                );
                return None;
            }
            exact(&text)
        };
        if value.is_none() {
            cursor.expected(at, Code::OutOfRange, "a number of at most 28 digits");
        }
        value
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add(self);
    }

    fn describe(_: &mut Walk, _: &C) -> Schema {
        json_schema!({ "type": ["number", "string"], "pattern": DECIMAL })
    }
}

fn exact(text: &str) -> Option<Decimal> {
    // This keeps the scale as written: 12.50 stays 12.50.
    if !text.contains(['e', 'E'])
        && let Ok(value) = Decimal::from_str_exact(text)
    {
        return Some(value);
    }
    let digits = Digits::new(text);
    let magnitude = i128::try_from(digits.mantissa()?).ok()?;
    let mantissa = if digits.negative { -magnitude } else { magnitude };
    Decimal::try_from_i128_with_scale(mantissa, digits.scale().try_into().ok()?).ok()
}

/// A bound on a decimal.
#[derive(Clone, Copy)]
pub enum Amount {
    Exact(Decimal),
    /// No decimal equals it, so a comparison of floats is close enough.
    Other(Number),
}

impl std::fmt::Display for Amount {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exact(bound) => bound.fmt(f),
            Self::Other(bound) => bound.fmt(f),
        }
    }
}

impl Ranged for Decimal {
    type Bound = Amount;
    const NOUN: &'static str = "a number";

    fn compare(&self, bound: &Amount) -> Option<Ordering> {
        match bound {
            Amount::Exact(bound) => Some(self.cmp(bound)),
            Amount::Other(bound) => f64::try_from(*self).ok()?.partial_cmp(&bound.to_f64()),
        }
    }

    fn keyword(bound: &Amount) -> Option<Value> {
        match bound {
            Amount::Exact(bound) => {
                let text = bound.normalize().to_string();
                text.parse().map(Number::Int).or_else(|_| text.parse().map(Number::Double)).ok()?.to_value()
            }
            Amount::Other(bound) => bound.to_value(),
        }
    }
}

impl IntoBound<Amount> for Decimal {
    fn into_bound(self) -> Amount {
        Amount::Exact(self)
    }
}

impl<T: Into<Number>> IntoBound<Amount> for T {
    fn into_bound(self) -> Amount {
        let number = self.into();
        let decimal = match number {
            Number::Int(whole) => Decimal::try_from_i128_with_scale(whole, 0).ok(),
            _ if number.to_f64().is_finite() => exact(&number.to_string()),
            _ => None,
        };
        decimal.map_or(Amount::Other(number), Amount::Exact)
    }
}
