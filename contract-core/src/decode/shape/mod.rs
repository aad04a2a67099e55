//! Structs and enums. The derive describes each with a table, and the code here does the rest.
//! Start at [`Object`], which reads a struct, and then [`Variants`], which reads an enum.

mod close;
mod flatten;
mod object;
mod order;
mod tuple;
mod unknown_keys;
mod untagged;
mod variants;
pub(crate) mod wrapper;

use crate::json::Name;
pub use close::validate_required_if;
pub(crate) use close::{at_close, missing_key};
pub use flatten::Flatten;
pub(crate) use flatten::{Host, Hosts, skip_claimed};
pub(crate) use object::Entry;
pub use object::Object;
pub use tuple::Tuple;
pub(crate) use tuple::wrong_count;
pub(crate) use untagged::first_fit;
pub use variants::{Tagging, Variant, Variants};

/// The keys of a struct.
#[derive(Debug)]
pub struct Shape {
    /// In the order that the model should write them.
    pub fields: &'static [Name],
    /// The fields named in `order(...)`.
    pub order: &'static [usize],
    /// Pairs of a field and the sibling that must be read before it can be.
    pub waits: &'static [(usize, usize)],
    pub flattened: &'static [&'static Shape],
    /// Whether unknown keys are allowed.
    pub open: bool,
    /// Set for an enum or a map, which when flattened takes every key that no struct claims.
    pub takes_rest: bool,
}

impl Shape {
    pub const EMPTY: Self =
        Self { fields: &[], order: &[], waits: &[], flattened: &[], open: false, takes_rest: false };
    pub const REST: Self = Self { takes_rest: true, ..Self::EMPTY };

    pub(crate) fn empty(open: bool) -> &'static Self {
        if open { &Self { open: true, ..Self::EMPTY } } else { &Self::EMPTY }
    }

    /// How many fields, those of flattened structs included, answer to `key`.
    const fn count(&self, key: &str) -> usize {
        let (mut count, mut index) = (0, 0);
        while index < self.fields.len() {
            let field = &self.fields[index];
            count += same(field.text, key) as usize + occurrences(field.aliases, key);
            index += 1;
        }
        index = 0;
        while index < self.flattened.len() {
            count += self.flattened[index].count(key);
            index += 1;
        }
        count
    }

    /// How many enums and maps are flattened into this, at any depth.
    const fn rest_takers(&self) -> usize {
        let (mut count, mut flattened) = (self.takes_rest as usize, self.flattened);
        while let [first, rest @ ..] = flattened {
            (count, flattened) = (count + first.rest_takers(), rest);
        }
        count
    }

    /// Stops the build if merging has put two fields, or a field and the `tag`, under one key. The
    /// derive cannot see this, since the fields belong to other types.
    pub const fn assert_distinct(&self, tag: Option<&str>) {
        if let Some(tag) = tag {
            assert_at_most(self.count(tag), 0, tag);
        }
        assert!(self.rest_takers() <= 1, "only one enum or map can be flattened into an object; give the other a key");
        self.assert_once_in(self);
    }

    const fn assert_once_in(&self, whole: &Self) {
        let mut index = 0;
        while index < self.fields.len() {
            let Name { text, mut aliases, .. } = self.fields[index];
            assert_at_most(whole.count(text), 1, text);
            while let [alias, rest @ ..] = aliases {
                assert_at_most(whole.count(alias), 1, alias);
                aliases = rest;
            }
            index += 1;
        }
        index = 0;
        while index < self.flattened.len() {
            self.flattened[index].assert_once_in(whole);
            index += 1;
        }
    }

    /// The keys with their aliases.
    fn spellings(&self) -> Vec<&'static str> {
        let own = self.fields.iter().flat_map(Name::spellings);
        own.chain(self.flattened.iter().flat_map(|inner| inner.spellings())).collect()
    }

    fn keys(&self) -> impl Iterator<Item = &'static str> + Clone {
        (0..).map_while(|index| self.key_at(index).ok())
    }

    /// The key at `index`, or how far that is past the last. Those of flattened structs come after our own.
    #[inline]
    fn key_at(&self, index: usize) -> Result<&'static str, usize> {
        self.fields.get(index).map_or_else(|| self.flattened_key_at(index - self.fields.len()), |field| Ok(field.text))
    }

    fn flattened_key_at(&self, mut index: usize) -> Result<&'static str, usize> {
        for inner in self.flattened {
            match inner.key_at(index) {
                Err(past) => index = past,
                key => return key,
            }
        }
        Err(index)
    }
}

/// How many of `names` equal `name`, at compile time.
pub const fn occurrences(mut names: &[&str], name: &str) -> usize {
    let mut count = 0;
    while let [first, rest @ ..] = names {
        count += same(first, name) as usize;
        names = rest;
    }
    count
}

const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}

/// A panic in a constant takes one string, so the message is put together by hand.
const fn assert_at_most(count: usize, most: usize, key: &str) {
    const ADVICE: &[u8] = b"two fields would share a key; give one `#[serde(rename = \"...\")]`. The key is: ";
    if count > most {
        let mut buffer = [0; 256];
        let (advice, rest) = buffer.split_at_mut(ADVICE.len());
        advice.copy_from_slice(ADVICE);
        let len = if key.len() <= rest.len() { key.len() } else { 0 };
        rest.split_at_mut(len).0.copy_from_slice(key.as_bytes().split_at(len).0);
        match str::from_utf8(buffer.split_at(ADVICE.len() + len).0) {
            Ok(message) => panic!("{}", message),
            Err(_) => panic!("two fields would share a key"),
        }
    }
}
