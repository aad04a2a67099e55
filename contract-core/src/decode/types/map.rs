//! Maps.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use schemars::{Schema, json_schema};

use super::list::{Collection, Gather, collection};
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::reader::{Plain, Reader};
use crate::decode::rules::{Length, Unit};
use crate::decode::shape::{Hosts, skip_claimed};
use crate::decode::{Decode, Root};
use crate::json::KeySet;
use crate::report::Code;
use crate::schema::Walk;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the key of a map in JSON",
    label = "not a string, integer, date, UUID, unit enum or a newtype of one",
    note = "use a list of pairs"
)]
pub trait MapKey: Sized {
    /// For an integer, the pattern of its keys. Any other key is read as the string that it is.
    const DIGITS: Option<&'static str> = None;

    fn from_digits(_digits: &str) -> Option<Self> {
        None
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_key<K: MapKey + Decode<C>, C: ?Sized>(cursor: &mut Cursor<'_>, ctx: &C, at: usize) -> Option<K> {
    if K::DIGITS.is_none() {
        return Plain::NEW.read_clean(cursor, ctx);
    }
    let text = cursor.string("a string")?;
    // One spelling for each number, so that the schema's pattern accepts exactly the same keys.
    let plain = match text.strip_prefix('-').unwrap_or(&text).as_bytes() {
        [b'1'..=b'9', rest @ ..] => rest.iter().all(u8::is_ascii_digit),
        _ => text == "0",
    };
    match plain.then(|| K::from_digits(&text)) {
        Some(Some(key)) => return cursor.validating(at.into(), |cursor| key.hold_to_rules(cursor, ctx)).then_some(key),
        Some(None) => cursor.expected(at, Code::OutOfRange, "a key within the range of its integer type"),
        None => cursor.expected(at, Code::Format, "a key that is an integer in plain digits"),
    }
    None
}

/// `insert` tells whether the key was new. A key whose value failed, or that is past the `most`, is given `None`.
#[inline]
pub(super) fn read_entries<K: MapKey + Decode<C>, C: ?Sized, R: Reader<C>>(
    item: &R,
    cursor: &mut Cursor<'_>,
    ctx: &C,
    most: usize,
    mut insert: impl FnMut(K, Option<R::Value>) -> bool,
) -> Option<()> {
    let mark = cursor.mark();
    let object = cursor.open(b'{')?;
    let is_flattened = !Hosts::of(cursor, object).is_empty();
    // The map itself remembers every other key.
    let mut failed = KeySet::default();
    let mut count = 0;
    cursor.until(b'}', |cursor| {
        if is_flattened && skip_claimed(cursor, object) {
            return;
        }
        let Some(at) = cursor.json.at_key() else { return };
        let key = read_key::<K, C>(cursor, ctx, at);
        cursor.json.colon();
        count += 1;
        let heap_left = cursor.memory.heap_left;
        let value = item.read(cursor, ctx).filter(|_| count <= most && cursor.allocate(size_of::<(K, R::Value)>()));
        if value.is_none() {
            cursor.memory.heap_left = heap_left;
        }
        let whole = key.is_some() && value.is_some();
        let mut new = key.is_none_or(|key| insert(key, value));
        if (!whole || !failed.is_empty())
            && let Some((_, text)) = cursor.json.fork(at).key()
        {
            new &= if whole { !failed.contains(&text) } else { failed.insert(text) };
        }
        if !new {
            cursor.duplicate_key(at);
        }
    });
    (failed.is_empty() && cursor.clean_since(mark)).then_some(())
}

pub(super) fn describe<K: MapKey + Decode<C>, C: ?Sized>(item: Schema, walk: &mut Walk, ctx: &C) -> Schema {
    let mut schema = json_schema!({ "type": "object", "additionalProperties": item });
    let names = match K::DIGITS {
        Some(pattern) => json_schema!({ "type": "string", "pattern": pattern }),
        None => K::describe(walk, ctx),
    };
    if names != json_schema!({ "type": "string" }) {
        schema.insert("propertyNames".into(), names.into());
    }
    schema
}

macro_rules! maps {
    ($([$($param:tt)*] $ty:ty, [$($bound:tt)*];)*) => {$(
        collection!([$($param)*] $ty, "map", Unit::ENTRIES);

        impl<T, $($param)*> crate::decode::shape::Flatten for $ty {
            const SHAPE: &'static crate::decode::shape::Shape = &crate::decode::shape::Shape::REST;
        }

        impl<C: ?Sized, T, $($param)*> Gather<C> for $ty where K: MapKey + Decode<C>, $($bound)* {
            #[inline]
            fn gather<R: Reader<C, Value = T>>(item: &R, cursor: &mut Cursor<'_>, ctx: &C, most: usize) -> Option<Self> {
                let mut map = Self::default();
                read_entries(item, cursor, ctx, most, |key, value| match value {
                    Some(value) => map.insert(key, value).is_none(),
                    None => !map.contains_key(&key),
                })?;
                Some(map)
            }

            fn identify_all(&self, identity: &mut Identity, ctx: &C, item: impl Fn(&T, &mut Identity)) {
                identity.add_unordered(self.iter(), |identity, (key, value)| {
                    key.identify(identity, ctx);
                    item(value, identity);
                });
            }

            fn describe_all(item: Schema, walk: &mut Walk, ctx: &C) -> Schema {
                describe::<K, C>(item, walk, ctx)
            }

            fn validate_all<R: Reader<C, Value = T>>(&self, item: &R, cursor: &mut Cursor<'_>, ctx: &C) {
                for (key, value) in self {
                    key.hold_to_rules(cursor, ctx);
                    item.validate(value, cursor, ctx);
                }
            }
        }
    )*};
}
#[cfg(feature = "indexmap")]
pub(super) use maps;

maps! {
    [K] BTreeMap<K, T>, [K: Ord];
    [K, S] HashMap<K, T, S>, [K: Hash + Eq, S: BuildHasher + Default];
}
