//! The traits that the derive implements.

use std::borrow::Cow;

use schemars::Schema;

use super::cursor::Cursor;
use super::identity::Identity;
use super::shape::Shape;
use crate::schema::Walk;

/// A type that can be read from a reply, given the facts `C`.
///
/// `#[derive(Contract)]` implements it: for every `C` if the type declares no context, and
/// otherwise for that context alone. Name it in bounds, as in `T: Contract + Decode`. Its items
/// are not public API.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be read from a reply with the context `{C}`",
    label = "not a contract type here",
    note = "for a type of your own, add `#[derive(Contract)]`; for another crate's, turn on our feature of that name, or mark the field `#[contract(from_str)]` or `#[contract(serde)]`",
    note = "a `Quote` needs `quote_from(...)`, or `inner(quote_from(...))` in a list",
    note = "a type that holds one with `context(...)` must declare that context too, and is used through `check_with`, `schema_with` and `.context(...)`"
)]
pub trait Decode<C: ?Sized = ()>: Sized + 'static {
    /// Whether `null` is a value of this type, and so does not ask for a field's default.
    #[doc(hidden)]
    const NULLABLE: bool = false;

    /// How many `Option`s the type is, one inside the other.
    #[doc(hidden)]
    const OPTIONS: u8 = 0;

    /// Consumes one value, whatever is wrong with it. `Some` does not mean that it passed: only
    /// the cursor knows that.
    #[doc(hidden)]
    fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self>;

    /// [`decode`](Self::decode), except that a collection stores at most so many items, and gives
    /// `None` if it has more.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_up_to(cursor: &mut Cursor<'_>, ctx: &C, _items: usize) -> Option<Self> {
        Self::decode(cursor, ctx)
    }

    /// [`decode`](Self::decode) for a flattened field. `has_keys` tells whether any of its keys is there.
    #[doc(hidden)]
    fn decode_flattened(cursor: &mut Cursor<'_>, ctx: &C, _has_keys: &dyn Fn(&Cursor<'_>) -> bool) -> Option<Self> {
        Self::decode(cursor, ctx)
    }

    #[doc(hidden)]
    fn describe_flattened(walk: &mut Walk, ctx: &C) -> Schema {
        Self::describe(walk, ctx)
    }

    #[doc(hidden)]
    fn identify(&self, identity: &mut Identity, ctx: &C);

    #[doc(hidden)]
    fn describe(walk: &mut Walk, ctx: &C) -> Schema;

    /// Holds a value that was not read from the reply, such as a default, to the type's rules.
    #[doc(hidden)]
    fn hold_to_rules(&self, _cursor: &mut Cursor<'_>, _ctx: &C) {}

    /// What a partial view shows of a string that is still arriving.
    #[doc(hidden)]
    fn from_text_so_far(_text: String) -> Option<Self> {
        None
    }

    /// The value of a field whose key is absent, if it may be.
    #[doc(hidden)]
    #[inline]
    fn absent() -> Option<Self> {
        None
    }
}

/// A type that can be a whole reply.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a contract", note = "add `#[derive(Contract)]` to it")]
pub trait Root: Sized + 'static {
    const NAME: &'static str;
    const EXAMPLES: &'static [Example] = &[];

    /// The input and the reply of each worked example.
    fn examples() -> Vec<(&'static str, Cow<'static, str>)> {
        Self::EXAMPLES.iter().map(|example| (example.input, example.reply.into())).collect()
    }
}

/// A worked example for the prompt.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub input: &'static str,
    pub reply: &'static str,
}

/// A struct with named fields, whose keys can therefore share an object with others.
#[diagnostic::on_unimplemented(
    message = "the keys of `{Self}` cannot be merged into another object",
    label = "not a struct with named fields that derives `Contract`",
    note = "a newtype variant of an enum with `#[serde(tag)]` needs such a struct; give anything else a named field"
)]
pub trait Record {
    const SHAPE: &'static Shape;
}
