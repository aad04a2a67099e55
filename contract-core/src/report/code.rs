use std::fmt;

use serde::{Deserialize, Serialize};

/// How grave a fault is. Kinds are ordered, mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The format slipped.
    Malformed,
    /// Well formed, but against a rule or a fact.
    Invalid,
    /// A quote is not in its source, or a value is not stated by its evidence.
    Ungrounded,
    /// The provider refused or filtered the reply.
    Declined,
}

impl Kind {
    /// Every kind, mildest first.
    pub const ALL: [Self; 4] = [Self::Malformed, Self::Invalid, Self::Ungrounded, Self::Declined];

    /// The kind's stable name, such as `"malformed"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::Invalid => "invalid",
            Self::Ungrounded => "ungrounded",
            Self::Declined => "declined",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// The kinds present in a reply, those of faults past the cap included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u8);

impl Kinds {
    pub fn insert(&mut self, kind: Kind) {
        self.0 |= 1 << kind as u8;
    }

    /// Mildest first.
    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(move |&kind| self.0 & (1 << kind as u8) != 0)
    }
}

macro_rules! codes {
    ($($(#[$doc:meta])* $code:ident = $name:literal, $kind:ident;)*) => {
        /// What exactly was wrong. The names that [`Code::as_str`] gives are stable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[$doc])* #[serde(rename = $name)] $code,)*
        }

        impl Code {
            /// The code's stable name, such as `"missing_field"`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$code => $name,)*
                }
            }

            /// How grave a fault with this code is.
            pub fn kind(self) -> Kind {
                match self {
                    $(Self::$code => Kind::$kind,)*
                }
            }
        }
    };
}

codes! {
    /// The reply was cut off.
    Truncated = "truncated", Malformed;
    /// The stop reason is missing, or is not a listed one.
    UnknownStop = "unknown_stop", Malformed;
    /// The text is not exactly one JSON value.
    NotJson = "not_json", Malformed;
    /// The reply passed a limit on size or work.
    TooLarge = "too_large", Malformed;
    /// The reply passed the limit on nesting.
    TooDeep = "too_deep", Malformed;
    /// A value has the wrong JSON type.
    WrongType = "wrong_type", Malformed;
    /// A required key is absent.
    MissingField = "missing_field", Malformed;
    /// A key is not in the contract.
    UnknownField = "unknown_field", Malformed;
    /// A key is written twice.
    DuplicateKey = "duplicate_key", Malformed;
    /// A value is not one of those listed.
    NotAllowed = "not_allowed", Malformed;
    /// A number or date is outside its bounds.
    OutOfRange = "out_of_range", Malformed;
    /// A string or collection is too short or too long.
    Length = "length", Malformed;
    /// A string is blank, or a collection has no items.
    Empty = "empty", Malformed;
    /// A string does not match its pattern.
    Pattern = "pattern", Malformed;
    /// A date, id or foreign value cannot be read.
    Format = "format", Malformed;
    /// A list repeats an item.
    NotUnique = "not_unique", Malformed;
    /// A key came before one that must precede it.
    Order = "order", Invalid;
    /// A cross-field rule, a custom check or a conversion failed.
    Rule = "rule", Invalid;
    /// An id does not exist.
    UnknownId = "unknown_id", Invalid;
    /// A quote is not in its source.
    Ungrounded = "ungrounded", Ungrounded;
    /// A value is not stated by its evidence.
    NotStated = "not_stated", Ungrounded;
    /// The provider refused or filtered the reply.
    Declined = "declined", Declined;
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
