//! `one_of(values)`, which shows the model its choices, and `exists_in(ids)`, which never does.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use schemars::Schema;
use serde_json::Value;

use super::index::Search;
use super::{Id, Literal, Rule, ToLiteral};
use crate::decode::cursor::Cursor;
use crate::decode::hints;
use crate::decode::identity::Identity;
use crate::decode::reader::{Ruled, Rules};
use crate::report::text::with_list;
use crate::report::{Code, Kind};

/// Called as a method, so that references, `Arc`s, `Vec`s and lock guards all deref to one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot tell whether it holds a `{K}`",
    note = "use a set, a map, a slice or a function of the same type as the field"
)]
pub trait Lookup<K: ?Sized> {
    fn holds_id(&self, search: Search<'_, K>) -> bool;
}

impl<K: ?Sized, F: ?Sized + Fn(&K) -> bool> Lookup<K> for F {
    fn holds_id(&self, search: Search<'_, K>) -> bool {
        self(search.key)
    }
}

/// Derefs to a collection, as [`Lookup`] does.
pub trait IdSet {
    #[inline]
    fn as_id_set(&self) -> &Self {
        self
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a collection of `{K}`",
    note = "`one_of` takes a set, a map or a slice of the same type as the field"
)]
pub trait Choices<K: ?Sized>: Lookup<K> {
    /// In an order that does not change from run to run.
    fn choices<'a>(&'a self) -> Vec<Literal<'a>>
    where
        K: ToLiteral + 'a;
}

macro_rules! collections {
    ($([$($param:tt)*] $ty:ty, [$($bound:tt)*], $holds:expr, $keys:expr, hashed: $hashed:literal;)*) => {$(
        impl<$($param)*> IdSet for $ty {}

        impl<K: ?Sized, $($param)*> Lookup<K> for $ty where Q: Borrow<K>, $($bound)* {
            #[inline]
            fn holds_id(&self, search: Search<'_, K>) -> bool {
                let holds: fn(&Self, Search<'_, K>) -> bool = $holds;
                holds(self, search)
            }
        }

        impl<K: ?Sized, $($param)*> Choices<K> for $ty where Q: Borrow<K>, $($bound)* {
            fn choices<'a>(&'a self) -> Vec<Literal<'a>> where K: ToLiteral + 'a {
                let mut choices: Vec<_> = $keys(self).map(|key| key.borrow().to_literal()).collect();
                if $hashed {
                    choices.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
                }
                choices
            }
        }
    )*};
}

collections! {
    [Q] [Q], [K: PartialEq], |items, search| search.in_slice(items), <[Q]>::iter, hashed: false;
    [Q] BTreeSet<Q>, [K: Ord, Q: Ord], |set, search| set.contains(search.key), BTreeSet::iter, hashed: false;
    [Q, V] BTreeMap<Q, V>, [K: Ord, Q: Ord], |map, search| map.contains_key(search.key), BTreeMap::keys, hashed: false;
    [Q, S] HashSet<Q, S>, [K: Hash + Eq, Q: Hash + Eq, S: BuildHasher], |set, search| set.contains(search.key), HashSet::iter, hashed: true;
    [Q, V, S] HashMap<Q, V, S>, [K: Hash + Eq, Q: Hash + Eq, S: BuildHasher], |map, search| map.contains_key(search.key), HashMap::keys, hashed: true;
}

#[cfg(feature = "indexmap")]
collections! {
    [Q, S] indexmap::IndexSet<Q, S>, [K: Hash + Eq, S: BuildHasher], |set, search| set.contains(search.key), indexmap::IndexSet::iter, hashed: false;
    [Q, V, S] indexmap::IndexMap<Q, V, S>, [K: Hash + Eq, S: BuildHasher], |map, search| map.contains_key(search.key), indexmap::IndexMap::keys, hashed: false;
}

pub struct OneOf<'c, S: ?Sized> {
    choices: &'c S,
    from_context: bool,
}

pub struct ExistsIn<K: ?Sized, F> {
    exists: F,
    identify: fn(&K, &mut Identity),
}

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn one_of<S>(self, choices: &S, from_context: bool) -> Rules<T, Ruled<R, OneOf<'_, S>>, OPTIONS>
    where
        T: Id<Key: ToLiteral>,
        S: ?Sized + Choices<T::Key>,
    {
        self.with(OneOf { choices, from_context })
    }

    #[inline]
    pub fn exists_in<K: ?Sized, F>(
        self,
        identify: fn(&K, &mut Identity),
        exists: F,
    ) -> Rules<T, Ruled<R, ExistsIn<K, F>>, OPTIONS>
    where
        T: Id<Key = K>,
        F: Fn(Search<'_, K>) -> bool,
    {
        self.with(ExistsIn { exists, identify })
    }
}

impl<T: Id<Key: ToLiteral>, S: ?Sized + Choices<T::Key>> Rule<T> for OneOf<'_, S> {
    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        // As for `exists_in`. Values that are written in the code bind an example too.
        if self.from_context && cursor.lookups.example.is_some() {
            return;
        }
        let identify = |key: &T::Key, identity: &mut Identity| key.to_literal().identify(identity);
        if let Some(key) =
            value.key().filter(|key| !self.choices.holds_id(search_for(cursor, key, identify, at, Kind::Malformed)))
        {
            cursor.fault(at, Code::NotAllowed, |_| not_allowed(&key.to_literal(), &self.choices.choices()));
        }
    }

    fn describe(&self, schema: &mut Schema) {
        let mut seen = HashSet::new();
        let mut values: Vec<_> =
            self.choices.choices().iter().map(Literal::to_value).filter(|value| seen.insert(value.clone())).collect();
        // The type may have a list of its own, which still holds.
        if let Some(Value::Array(own)) = schema.get("enum") {
            let own: HashSet<_> = own.iter().collect();
            values.retain(|value| own.contains(value));
        }
        schema.insert("enum".into(), Value::Array(values));
    }
}

fn not_allowed(found: &Literal<'_>, choices: &[Literal<'_>]) -> String {
    let names = choices.iter().filter_map(|choice| if let Literal::Text(name) = choice { Some(&**name) } else { None });
    match found {
        Literal::Text(text) => hints::choices(format_args!("{found} is not allowed"), text, "values", names),
        _ => with_list(format!("{found} is not allowed; the allowed values are "), choices),
    }
}

impl<T: Id, F: Fn(Search<'_, T::Key>) -> bool> Rule<T> for ExistsIn<T::Key, F> {
    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        // A worked example is fixed text, and cannot know the ids of today's context.
        if let Some(key) = value.key().filter(|_| cursor.lookups.example.is_none())
            && !(self.exists)(search_for(cursor, key, self.identify, at, Kind::Invalid))
        {
            unknown_id(cursor, at);
        }
    }
}

/// A search for the id at `at`, which is a fault of `kind` if it is not found.
#[inline]
fn search_for<'s, K: ?Sized>(
    cursor: &'s mut Cursor<'_>,
    key: &'s K,
    identify: fn(&K, &mut Identity),
    at: usize,
    kind: Kind,
) -> Search<'s, K> {
    // On trial, the answer decides which variant is taken.
    let can_omit = !cursor.backtracking.on_trial && cursor.can_omit(at, kind);
    Search { key, identify, can_omit, indexes: &mut cursor.lookups.indexes }
}

#[cold]
pub(super) fn unknown_id(cursor: &mut Cursor<'_>, at: usize) {
    cursor.fault(at, Code::UnknownId, |cursor| {
        format!("{} is not a known id; use one exactly as it was given", cursor.found(at))
    });
}
