//! Counts, and what can be concluded from them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Verdict;

/// How many cases, or values of a field, got each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// As labelled.
    pub right: usize,
    /// Accepted, but not as labelled.
    pub wrong: usize,
    /// Kept from the program by a check.
    pub refused: usize,
}

impl Counts {
    /// All three together.
    pub fn total(self) -> usize {
        self.right.saturating_add(self.wrong).saturating_add(self.refused)
    }

    /// Right, accepted but wrong, and refused, each as a share of the total.
    pub fn shares(self) -> [Share; 3] {
        [self.right, self.wrong, self.refused].map(|count| Share { count, of: self.total() })
    }

    pub(super) fn add(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Right => self.right += 1,
            Verdict::Wrong => self.wrong += 1,
            Verdict::Refused => self.refused += 1,
            Verdict::Failed => {}
        }
    }
}

/// How the labelled values at one path did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// A list counts once, as a whole.
    pub counts: Counts,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) items: Option<Items>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Items {
    pub expected: usize,
    pub given: usize,
    pub right: usize,
}

impl Field {
    /// For a list, the right items among those that were accepted.
    pub fn precision(&self) -> Option<Share> {
        self.items.map(|items| Share { count: items.right, of: items.given })
    }

    /// For a list, the right items among those that were expected, in refused cases too.
    pub fn recall(&self) -> Option<Share> {
        self.items.map(|items| Share { count: items.right, of: items.expected })
    }
}

/// So many of so many. It displays as `3/4 75% (30-95)`, with its interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// The part.
    pub count: usize,
    /// The whole.
    pub of: usize,
}

impl Share {
    /// From 0 to 1. There is none of nothing.
    pub fn rate(self) -> Option<f64> {
        (self.of > 0).then(|| self.count as f64 / self.of as f64)
    }

    /// The ends of Wilson's 95% interval.
    pub fn interval(self) -> (f64, f64) {
        const Z: f64 = 1.959_963_984_540_054;
        let (Some(rate), n) = (self.rate(), self.of as f64) else { return (0.0, 1.0) };
        let (centre, reach) = (rate * n + Z * Z / 2.0, Z * (rate * (1.0 - rate) * n + Z * Z / 4.0).sqrt());
        (((centre - reach) / (n + Z * Z)).max(0.0), ((centre + reach) / (n + Z * Z)).min(1.0))
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { count, of }, (low, high)) = (self, self.interval());
        let Some(rate) = self.rate() else { return f.pad("0/0") };
        f.pad(&format!("{count}/{of} {:.0}% ({:.0}-{:.0})", rate * 100.0, low * 100.0, high * 100.0))
    }
}

/// The exact two-sided sign test: how often a fair coin splits at least this unevenly.
pub(super) fn sign_test(up: usize, down: usize) -> f64 {
    let n = (up + down) as f64;
    // In logarithms, since 2^-n is zero from about a thousand cases on.
    let mut term = -n * std::f64::consts::LN_2;
    let mut tail = term.exp();
    for k in 1..=up.min(down) {
        term += ((n - k as f64 + 1.0) / k as f64).ln();
        tail += term.exp();
    }
    (2.0 * tail).min(1.0)
}
