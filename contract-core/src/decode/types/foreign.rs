//! `#[contract(serde)]`: a value that is held to its type's `JsonSchema`, and then read by its `Deserialize`.

use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;

use crate::decode::cursor::Cursor;
use crate::decode::reader::{Plain, Reader, Rules};
use crate::schema::Walk;

/// It holds [`Judged::read`], so that a missing feature is one compile error.
pub struct Foreign<T>(fn(&mut Cursor<'_>) -> Option<T>);

#[cfg_attr(
    not(feature = "jsonschema"),
    diagnostic::on_unimplemented(
        message = "`#[contract(serde)]` needs the feature `jsonschema` of `contract-core`",
        label = "this value is held to its schema by the `jsonschema` crate",
        note = "add `features = [\"jsonschema\"]` to the dependency; a type that parses from a string can take `#[contract(from_str)]` instead"
    )
)]
pub trait Judged: Sized {
    fn read(cursor: &mut Cursor<'_>) -> Option<Self>;
}

impl<T, const OPTIONS: u8> Rules<T, Plain<T>, OPTIONS> {
    #[inline]
    pub fn serde(self) -> Rules<T, Foreign<T>, OPTIONS>
    where
        T: DeserializeOwned + JsonSchema + Judged,
    {
        Rules::new(Foreign(T::read))
    }
}

impl<T: JsonSchema, C: ?Sized> Reader<C> for Foreign<T> {
    type Value = T;

    fn read(&self, cursor: &mut Cursor<'_>, _: &C) -> Option<T> {
        (self.0)(cursor)
    }

    fn describe(&self, walk: &mut Walk, _: &C) -> Schema {
        describe::<T>(walk)
    }

    fn validate(&self, _: &T, _: &mut Cursor<'_>, _: &C) {}
}

fn describe<T: JsonSchema>(walk: &mut Walk) -> Schema {
    walk.foreign(|generator| generator.subschema_for::<T>())
}

#[cfg(feature = "jsonschema")]
mod judged {
    use std::any::TypeId;
    use std::sync::Arc;

    use super::*;
    use crate::decode::function::unreadable;
    use crate::decode::judge::{Judge, PATTERN_BYTES};
    use crate::report::Code;
    use crate::schema::Described;
    use crate::schema::cache::Cache;

    impl<T: DeserializeOwned + JsonSchema + 'static> Judged for T {
        fn read(cursor: &mut Cursor<'_>) -> Option<T> {
            let at = cursor.json.pos();
            hold_to_schema(cursor, TypeId::of::<Foreign<T>>(), describe::<T>)?;
            // From the text, which has every digit of a wide integer or a decimal.
            serde_json::from_str(cursor.json.since(at)).map_err(|error| unreadable(cursor, at, &error)).ok()
        }
    }

    /// Consumes a value, and gives `None` unless it meets the schema that the model is shown.
    fn hold_to_schema(cursor: &mut Cursor<'_>, id: TypeId, describe: fn(&mut Walk) -> Schema) -> Option<()> {
        static CACHE: Cache<TypeId, Result<Judge, String>> = Cache::new();
        let judge = CACHE.get(&id).unwrap_or_else(|| {
            let schema = Described::cached(id, "value", &describe).schema().clone().to_value();
            let judge = Arc::new(Judge::new(schema, PATTERN_BYTES));
            CACHE.insert(id, &judge);
            judge
        });
        match &*judge {
            Ok(judge) => judge.passes(cursor).then_some(()),
            Err(why) => {
                cursor.reject_value(Code::Format, |_| {
                    format!("no value can pass, as the type's schema is unusable: {why}")
                });
                None
            }
        }
    }
}
