//! Looking ids up in a long slice without scanning it for each.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hasher;

use super::ToLiteral;
use crate::decode::identity::{Hashed, Identity};

/// Up to this many items, a scan is as quick as a hash.
const SHORT: usize = 64;

/// Building an index takes about as long as this many scans.
const SCANS: usize = 16;

/// The indexes that one check has built, by the address and length of their slice.
#[derive(Default)]
pub struct Indexes(Option<Box<Built>>);

#[derive(Default)]
struct Built(HashMap<(usize, usize), Index>);

#[derive(Default)]
struct Index {
    scans: usize,
    positions: HashMap<u64, usize>,
}

/// One look-up of an id.
pub struct Search<'s, K: ?Sized> {
    pub(super) key: &'s K,
    pub(super) identify: fn(&K, &mut Identity),
    pub(super) indexes: &'s mut Indexes,
    /// Whether the reply's rejection would be the same whatever the answer.
    pub(super) can_omit: bool,
}

impl<K: ?Sized> Search<'_, K> {
    /// Asks the user's closure. As an argument of this, its parameter's type is inferred.
    #[inline]
    pub fn ask(self, exists: impl Fn(&K) -> bool) -> bool {
        exists(self.key)
    }

    /// An index only says where to look. The type's own `==` decides, and the slice may be a temporary
    /// at the address of another, so a miss is confirmed by a scan.
    pub(super) fn in_slice<Q: Borrow<K>>(self, items: &[Q]) -> bool
    where
        K: PartialEq,
    {
        let is_key = |item: &Q| item.borrow() == self.key;
        if items.len() <= SHORT {
            return items.iter().any(is_key);
        }
        if self.can_omit {
            return true;
        }
        let hash = |key: &K| {
            let mut identity = Identity::default();
            (self.identify)(key, &mut identity);
            identity.finish()
        };
        let index = self.indexes.0.get_or_insert_default().0.entry((items.as_ptr().addr(), items.len())).or_default();
        index.scans += 1;
        if index.scans == SCANS {
            index.positions = items.iter().map(|item| hash(item.borrow())).zip(0..).collect();
        }
        let likely = index.positions.get(&hash(self.key)).and_then(|&position| items.get(position));
        likely.is_some_and(is_key) || items.iter().any(is_key)
    }
}

/// An id, known by its wire form if it has one. An inherent method wins over what `Deref` finds.
pub struct Keyed<'k, K: ?Sized>(pub Hashed<'k, K>);

impl<K: ToLiteral + ?Sized> Keyed<'_, K> {
    pub fn identify(&self, identity: &mut Identity) {
        self.0.0.to_literal().identify(identity);
    }
}

impl<'k, K: ?Sized> std::ops::Deref for Keyed<'k, K> {
    type Target = Hashed<'k, K>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
