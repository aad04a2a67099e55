//! The schemas of structs, tuples and enums, from the same tables and readers that check them.

mod default;
mod enums;
mod record;

use std::any::TypeId;
use std::sync::Arc;

pub use default::{FieldDefault, Guess, GuessAsId, NoGuess};
pub(crate) use record::or_no_keys;
pub use record::{Fields, tuple, with_rules};

use super::{Decode, Root};
use crate::schema::Described;

impl Described {
    pub(crate) fn of<T: Root + Decode<C>, C: ?Sized>(ctx: &C) -> Arc<Self> {
        Self::cached(TypeId::of::<T>(), T::NAME, &|walk| T::describe(walk, ctx))
    }
}
