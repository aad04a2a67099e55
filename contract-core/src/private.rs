//! What generated code names. None of it is public API.

pub use std::collections::BTreeMap;
pub use std::convert::{From, Infallible, TryFrom};
pub use std::default::Default;
pub use std::fmt;
pub use std::marker::{PhantomData, Sized};
pub use std::ops::Bound;
pub use std::option::Option::{self, None, Some};
pub use std::primitive::{bool, str, usize};
pub use std::result::Result::{self, Ok};
pub use std::str::FromStr;
pub use std::string::String;
pub use std::vec::Vec;
pub use std::{assert, concat, format_args};

pub use schemars::{JsonSchema, Schema};
pub use serde::de::{Deserialize, DeserializeOwned};

pub use crate::decode::cursor::{Cursor, NOWHERE};
pub use crate::decode::describe::{FieldDefault, Fields, Guess, tuple, with_rules};
pub use crate::decode::function::{DateTimeText, Either, With};
pub use crate::decode::identity::{Hashed, Identity};
pub use crate::decode::partial::{Draft, Partial, Preview, draft};
pub use crate::decode::reader::{Plain, Probe, Reader, reader};
pub use crate::decode::rules::adopted::{LazyRegex, TextRule};
pub use crate::decode::rules::arithmetic::{Op, Operands, Receiver};
pub use crate::decode::rules::index::Keyed;
pub use crate::decode::rules::{
    Claims, Id, InQuote, IntoBound, Literal, NamedBy, Pattern, Peers, StatedValue, Text, ToLiteral, convert, count,
    read_then_check, require, rule, source,
};
pub use crate::decode::shape::{
    Flatten, Object, Shape, Tagging, Tuple, Variant, Variants, occurrences, validate_required_if,
};
pub use crate::decode::types::MapKey;
pub use crate::decode::{Decode, Example, Record, Root};
pub use crate::exchange::{Definition, Payload, SetupError, ToolSet, Toolbox, check_payload};
pub use crate::json::Name;
pub use crate::report::Rejection;
pub use crate::schema::{Doc, Walk, documented};

/// Traits whose methods are found by autoderef, or as the fallback of an inherent method.
pub mod methods {
    pub use crate::decode::describe::{GuessAsId as _, NoGuess as _};
    pub use crate::decode::identity::Unhashed as _;
    pub use crate::decode::reader::{Bare as _, Optional as _};
    pub use crate::decode::rules::arithmetic::{
        AnyIterator as _, NoIterator as _, UnguardedOperands as _, UnguardedReceiver as _, UnguardedTerms as _,
    };
    pub use crate::decode::rules::{IdSet as _, Lookup as _};
}
