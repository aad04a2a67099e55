//! Bounds in words, for the prompt, for descriptions and for the messages of faults.

use std::fmt::{self, Display};
use std::ops::Bound;

/// How a value must compare with a bound.
#[derive(Clone, Copy)]
pub(super) enum Comparison {
    AtLeast,
    AtMost,
    GreaterThan,
    LessThan,
    Exactly,
}

use Comparison::{AtLeast, AtMost, Exactly, GreaterThan, LessThan};

impl Comparison {
    /// Such as `at least 1`.
    pub fn to(self, bound: impl Display) -> String {
        format!("{} {bound}", self.words())
    }

    fn words(self) -> &'static str {
        match self {
            AtLeast => "at least",
            AtMost => "at most",
            GreaterThan => "greater than",
            LessThan => "less than",
            Exactly => "exactly",
        }
    }

    /// The form that can follow a noun, since "a number at least 1" is not English.
    fn words_after_noun(self) -> &'static str {
        match self {
            AtLeast => "no less than",
            AtMost => "no greater than",
            _ => self.words(),
        }
    }
}

/// A lower and an upper bound, displayed to follow a noun: `from 1 to 5`, `no less than 0`.
pub(crate) struct Interval<B>(pub Bound<B>, pub Bound<B>);

impl<B: Display> Display for Interval<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self(Bound::Included(min), Bound::Included(max)) = self {
            return write!(f, "from {min} to {max}");
        }
        let mut separator = "";
        for (end, included, excluded) in [(&self.0, AtLeast, GreaterThan), (&self.1, AtMost, LessThan)] {
            let (comparison, bound) = match end {
                Bound::Included(bound) => (included, bound),
                Bound::Excluded(bound) => (excluded, bound),
                Bound::Unbounded => continue,
            };
            write!(f, "{separator}{} {bound}", comparison.words_after_noun())?;
            separator = " and ";
        }
        Ok(())
    }
}

/// What a length counts, and the keywords that bound it.
pub(crate) struct Measure {
    singular: &'static str,
    plural: &'static str,
    /// For the lower bound, and for the upper.
    pub keywords: [&'static str; 2],
}

impl Measure {
    pub const CHARACTERS: Self =
        Self { singular: "character", plural: "characters", keywords: ["minLength", "maxLength"] };
    pub const UTF8: Self = Self { singular: "byte of UTF-8", plural: "bytes of UTF-8", ..Self::CHARACTERS };
    pub const UTF16: Self = Self { singular: "UTF-16 code unit", plural: "UTF-16 code units", ..Self::CHARACTERS };
    pub const ITEMS: Self = Self { singular: "item", plural: "items", keywords: ["minItems", "maxItems"] };
    pub const ENTRIES: Self =
        Self { singular: "entry", plural: "entries", keywords: ["minProperties", "maxProperties"] };

    /// The measure that `keyword` bounds, if it bounds a length.
    pub(super) fn of(keyword: &str) -> Option<Self> {
        [Self::CHARACTERS, Self::ITEMS, Self::ENTRIES].into_iter().find(|measure| measure.keywords.contains(&keyword))
    }

    /// Such as `1 item` or `3 items`.
    pub(super) fn counted(&self, count: &serde_json::Value) -> String {
        format!("{count} {}", if count == 1 { self.singular } else { self.plural })
    }

    /// The lengths in `min..=max`, such as `2 to 5 items`. A `max` of `usize::MAX` is no bound.
    pub fn between(&self, min: usize, max: usize) -> String {
        let lengths = match (min, max) {
            _ if min == max => Exactly.to(min),
            (0, _) => AtMost.to(max),
            (_, usize::MAX) => AtLeast.to(min),
            _ => format!("{min} to {max}"),
        };
        format!("{lengths} {}", self.plural)
    }
}
