//! What a value means, as bytes, so that `unique` can tell one item in two spellings from two items.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

/// Values written one after the other. Two of one type are the same exactly when their bytes are.
#[derive(Default)]
pub struct Identity {
    bytes: SmallVec<[u8; 256]>,
    /// How many parts could not be looked into.
    opaque: usize,
}

impl Identity {
    /// Adds a value whose `Hash` covers all of it.
    #[inline]
    pub fn add(&mut self, value: &(impl Hash + ?Sized)) {
        value.hash(self);
    }

    /// Adds a part that equals no other.
    pub(crate) fn add_opaque(&mut self) {
        self.opaque += 1;
        self.write_usize(self.opaque);
    }

    /// Adds the members of a set or a map, whose order means nothing.
    pub(crate) fn add_unordered<T>(&mut self, members: impl Iterator<Item = T>, mut add: impl FnMut(&mut Self, T)) {
        let start = self.bytes.len();
        let mut ranges: SmallVec<[_; 8]> = members
            .map(|member| {
                let from = self.bytes.len() - start;
                add(self, member);
                from..self.bytes.len() - start
            })
            .collect();
        let unsorted = SmallVec::<[u8; 256]>::from_slice(&self.bytes[start..]);
        self.bytes.truncate(start);
        self.write_usize(ranges.len());
        ranges.sort_unstable_by_key(|range| &unsorted[range.clone()]);
        ranges.into_iter().for_each(|range| self.bytes.extend_from_slice(&unsorted[range]));
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.opaque == 0
    }
}

/// It keeps the bytes, so no two values collide.
impl Hasher for Identity {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        let mut hasher = std::hash::DefaultHasher::new();
        hasher.write(&self.bytes);
        hasher.finish()
    }
}

/// A value that no decoder of ours has built. An inherent method wins over a trait's, so it is known
/// by its `Hash` if it has one.
pub struct Hashed<'v, T: ?Sized>(pub &'v T);

impl<T: Hash + ?Sized> Hashed<'_, T> {
    #[inline]
    pub fn identify(&self, identity: &mut Identity) {
        identity.add(self.0);
    }
}

pub trait Unhashed {
    fn identify(&self, identity: &mut Identity) {
        identity.add_opaque();
    }
}

impl<T: ?Sized> Unhashed for Hashed<'_, T> {}
