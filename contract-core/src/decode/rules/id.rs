//! Values that can be looked up in a set, or named in a schema.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::Value;

use super::Number;
use crate::decode::identity::Identity;
use crate::report::text::quoted;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be compared with ids or listed values",
    label = "not a string, integer, `bool`, UUID, newtype or unit enum",
    note = "for the items of a list, write the rule inside `inner(...)`"
)]
pub trait Id {
    /// What a set must be able to look up. Any kind of string is a `str`.
    type Key: ?Sized;

    /// `None` only for an absent `Option`.
    fn key(&self) -> Option<&Self::Key>;
}

#[diagnostic::on_unimplemented(
    message = "values of `{Self}` cannot be listed in a schema",
    label = "not a string, integer, `bool`, UUID, unit enum or a newtype of one"
)]
pub trait ToLiteral {
    fn to_literal(&self) -> Literal<'_>;
}

#[inline]
pub(crate) fn equals<S: Id<Key: ToLiteral>>(value: &S, wanted: &S::Key) -> bool {
    value.key().is_some_and(|key| key.to_literal() == wanted.to_literal())
}

/// A value as the model writes it.
#[derive(Debug, PartialEq, PartialOrd)]
pub enum Literal<'a> {
    Bool(bool),
    Number(Number),
    Text(Cow<'a, str>),
}

impl Literal<'_> {
    #[inline]
    pub fn text(text: &str) -> Literal<'_> {
        Literal::Text(Cow::Borrowed(text))
    }

    pub(super) fn identify(&self, identity: &mut Identity) {
        match self {
            Self::Text(text) => identity.add(text),
            Self::Number(Number::Int(whole)) => identity.add(whole),
            other => identity.add(&other.to_string()),
        }
    }

    pub(crate) fn to_value(&self) -> Value {
        match self {
            Self::Bool(value) => Value::from(*value),
            Self::Number(number) => number.to_value().unwrap_or_default(),
            Self::Text(text) => Value::from(&**text),
        }
    }
}

impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => quoted(text).fmt(f),
        }
    }
}

impl<T: Id> Id for Option<T> {
    type Key = T::Key;

    #[inline]
    fn key(&self) -> Option<&T::Key> {
        self.as_ref()?.key()
    }
}

impl ToLiteral for str {
    #[inline]
    fn to_literal(&self) -> Literal<'_> {
        Literal::text(self)
    }
}

macro_rules! strings {
    ($($ty:ty),*) => {$(
        impl Id for $ty {
            type Key = str;

            #[inline]
            fn key(&self) -> Option<&str> {
                Some(self)
            }
        }

        impl ToLiteral for $ty {
            fn to_literal(&self) -> Literal<'_> {
                Literal::text(self)
            }
        }
    )*};
}

strings!(String, Box<str>, Rc<str>, Arc<str>, Cow<'_, str>);

macro_rules! own_keys {
    ($($($ty:ty),* => $wire:expr;)*) => {$($(
        impl Id for $ty {
            type Key = Self;

            #[inline]
            fn key(&self) -> Option<&Self> {
                Some(self)
            }
        }

        impl ToLiteral for $ty {
            #[inline]
            fn to_literal(&self) -> Literal<'_> {
                $wire(*self)
            }
        }
    )*)*};
}

fn displayed(value: impl ToString) -> Literal<'static> {
    Literal::Text(value.to_string().into())
}

fn number(value: impl Into<Number>) -> Literal<'static> {
    Literal::Number(value.into())
}

own_keys! {
    bool => Literal::Bool;
    char => displayed;
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => number;
    std::num::NonZeroU8, std::num::NonZeroU16, std::num::NonZeroU32, std::num::NonZeroU64, std::num::NonZeroUsize => number;
}

#[cfg(feature = "uuid")]
own_keys! {
    uuid::Uuid => displayed;
}
