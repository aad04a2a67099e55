//! Caches for schemas and their dialects.

use std::any::Any;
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

/// A few values of types that only higher layers know.
#[derive(Debug, Default)]
pub(crate) struct Memo(RwLock<Vec<Box<dyn Any + Send + Sync>>>);

impl Memo {
    pub fn get_or_insert<K, V>(&self, key: K, make: impl FnOnce() -> V) -> V
    where
        K: PartialEq + Send + Sync + 'static,
        V: Clone + Send + Sync + 'static,
    {
        let entries = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let known = entries.iter().filter_map(|entry| entry.downcast_ref::<(K, V)>()).find(|entry| entry.0 == key);
        if let Some((_, value)) = known {
            return value.clone();
        }
        drop(entries);
        let value = make();
        self.0.write().unwrap_or_else(PoisonError::into_inner).push(Box::new((key, value.clone())));
        value
    }
}
