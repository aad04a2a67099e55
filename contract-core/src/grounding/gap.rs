//! Separators that can be read in more than one way.
//!
//! `well-⏎known` matches both `well-known` and `wellknown`, which do not match each other, so no
//! rewriting of the text can express it. Such separators are left out of the folded text, and
//! each position records the set of ways to read what stood before it.

use std::ops::BitOr;

/// A set of readings. Two gaps agree if they have one in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gap(u8);

impl Gap {
    pub(super) const NOTHING: Self = Self(1);
    pub(super) const SPACE: Self = Self(2);
    pub(super) const DASH: Self = Self(4);
    pub(super) const DASH_SPACE: Self = Self(8);

    // The readings of a quotation mark after a digit. No dash or space is a gap there, so the bits are free.
    pub(super) const FEET: Self = Self(2);
    pub(super) const INCHES: Self = Self(4);
    pub(super) const QUOTATION: Self = Self(8);

    pub(super) fn agrees(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Gap {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

const BITS: usize = 4;
const PER_WORD: usize = 16;
/// A word of [`Gap::NOTHING`], which is also the lowest bit of every gap.
const NOTHINGS: u64 = 0x1111_1111_1111_1111;

/// The gap before each byte of a folded text, packed so that sixteen are compared at once.
/// Past the stored words every gap is [`Gap::NOTHING`].
#[derive(Default)]
pub(super) struct Gaps(Vec<u64>);

impl Gaps {
    /// Records a gap in a text that is expected to reach `len` bytes.
    pub(super) fn set(&mut self, at: usize, gap: Gap, len: usize) {
        let (word, shift) = (at / PER_WORD, at % PER_WORD * BITS);
        if word >= self.0.len() {
            let words = len.max(at) / PER_WORD + 1;
            self.0.reserve_exact(words - self.0.len());
            self.0.resize(words, NOTHINGS);
        }
        self.0[word] = self.0[word] & !(0xF << shift) | u64::from(gap.0) << shift;
    }

    /// The sixteen gaps from `at` on.
    fn window(&self, at: usize) -> u64 {
        let word = |index: usize| u128::from(*self.0.get(index).unwrap_or(&NOTHINGS));
        let pair = word(at / PER_WORD) | word(at / PER_WORD + 1) << 64;
        (pair >> (at % PER_WORD * BITS)) as u64
    }
}

/// Words of gaps that candidates may use up, for each byte of the source. Candidates lie
/// a period of the quote apart, so this is ample for a quote of up to 256 periods.
const BUDGET: usize = 16;

/// Compares the gaps of one quote with those of its candidates.
///
/// A gap with two readings is a wildcard, and no search with wildcards is known that is always
/// linear. So the work spent on candidates is capped.
pub(super) struct Comparer<'a> {
    source: &'a Gaps,
    /// Where the last candidate failed. In repetitive text the next mostly fails there or just before.
    suspect: usize,
    budget: usize,
}

impl<'a> Comparer<'a> {
    /// For a folded source of `len` bytes.
    pub(super) fn new(source: &'a Gaps, len: usize) -> Self {
        Self { source, suspect: 0, budget: len.saturating_mul(BUDGET) }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.budget == 0
    }

    /// Whether the gaps inside a `quote` of `len` bytes agree with the source's from `start` on.
    pub(super) fn agrees(&mut self, start: usize, quote: &Gaps, len: usize) -> bool {
        if self.source.0.is_empty() && quote.0.is_empty() {
            return true;
        }
        let words = (len - 1).div_ceil(PER_WORD);
        let first = words.min(self.suspect + 1);
        let clash = (0..first).rev().chain((first..words).rev()).zip(1..).find(|(word, _)| {
            let at = 1 + word * PER_WORD;
            let common = self.source.window(start + at) & quote.window(at);
            let agreed = common | common >> 1 | common >> 2 | common >> 3;
            let inside = NOTHINGS >> (PER_WORD.saturating_sub(len - at) * BITS);
            agreed & inside != inside
        });
        let (suspect, compared) = clash.unwrap_or((self.suspect, words));
        self.suspect = suspect;
        self.budget = self.budget.saturating_sub(compared);
        clash.is_none()
    }
}
