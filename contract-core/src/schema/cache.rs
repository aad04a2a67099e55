//! A process-wide cache, for schemas and their dialects.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError, RwLock};

/// Values that are built once for each type in the program. A `static` in a generic function would
/// be shared by all its instances, hence the key.
pub(crate) struct Cache<K, V>(RwLock<BTreeMap<K, Arc<V>>>);

impl<K: Ord, V> Cache<K, V> {
    pub const fn new() -> Self {
        Self(RwLock::new(BTreeMap::new()))
    }

    pub fn get(&self, key: &K) -> Option<Arc<V>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    pub fn insert(&self, key: K, value: &Arc<V>) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(key, Arc::clone(value));
    }
}
