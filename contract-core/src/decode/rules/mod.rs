//! The rules that attributes declare. A rule's schema keyword, its check and its message share one
//! file, which implements [`Rule`] and adds a method to [`Rules`](super::reader::Rules). Start at
//! `pattern.rs`, the shortest.

mod across;
pub(crate) mod adopted;
pub(crate) mod arithmetic;
mod custom;
mod email;
mod id;
pub(crate) mod index;
mod length;
mod membership;
mod min_ok;
mod multiple_of;
mod number;
mod pattern;
pub(crate) mod quote;
pub(crate) mod range;
mod stated;
mod text;
pub(crate) mod unique;

use schemars::Schema;

use super::cursor::Cursor;
pub use across::rule;
pub use custom::{convert, read_then_check, require};
pub(crate) use id::equals;
pub use id::{Id, Literal, ToLiteral};
pub use length::{Length, Unit, count};
pub use membership::{IdSet, Lookup};
pub use number::Number;
pub use pattern::Pattern;
pub use quote::{InQuote, NamedBy, Peers, source};
pub use range::IntoBound;
pub use stated::{Claims, StatedValue};
pub use text::Text;

/// One rule on a value of type `T`.
pub trait Rule<T> {
    /// Whether the rule is only for values that have no other fault.
    const NEEDS_CLEAN: bool = false;

    /// `at` is the offset of the value, which the cursor is just past.
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize);

    /// Judges what it can from the text alone, when faults inside left no value.
    fn check_unread(&self, _cursor: &mut Cursor<'_>, _at: usize) {}

    fn describe(&self, _schema: &mut Schema) {}

    /// The most items that pass.
    #[inline]
    fn most_items(&self) -> usize {
        usize::MAX
    }

    /// The least length that passes.
    fn shortest(&self) -> usize {
        0
    }
}
