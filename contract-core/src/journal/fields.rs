//! Telling a contract's own keys, in the path of a fault, from those that a model chose.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::exchange::Wanted;
use crate::report::Segment;

/// The keys that a contract declares at any depth, spelled as in a JSON Pointer.
#[derive(Clone)]
pub(super) struct Keys(BTreeSet<String>);

impl Keys {
    pub(super) fn of(wanted: &Wanted) -> Self {
        let mut keys = BTreeSet::new();
        let mut pending: Vec<_> =
            wanted.definitions().iter().map(|definition| definition.described.wrapped().schema().as_value()).collect();
        while let Some(value) = pending.pop() {
            let declared = value.get("properties").and_then(Value::as_object).into_iter().flatten();
            keys.extend(declared.map(|(key, _)| Segment::Key(key.as_str().into()).to_string()));
            pending.extend(value.as_array().into_iter().flatten());
            pending.extend(value.as_object().into_iter().flat_map(|members| members.values()));
        }
        Self(keys)
    }

    pub(super) fn contains(&self, key: &str) -> bool {
        self.0.contains(key)
    }
}

/// A JSON Pointer with `*` for each step that is not to be kept.
pub(super) fn starred(path: &str, keep: impl Fn(&str) -> bool) -> String {
    path.split('/').skip(1).flat_map(|step| ["/", if keep(step) { step } else { "*" }]).collect()
}
