//! The caller's own fields for a request's body.

use std::fmt;

use serde_json::{Map, Value};

/// A JSON merge patch, as in RFC 7396.
#[derive(Clone, Default)]
pub(crate) struct Options(pub Map<String, Value>);

impl Options {
    /// Adds to the patch. A null is kept, since it has yet to remove its field.
    pub fn set(&mut self, key: String, value: Value) {
        set(&mut self.0, key, value);
    }

    pub fn apply(&self, fields: &mut Map<String, Value>) {
        apply(&self.0, fields);
    }
}

/// Leaves the values out, as they can name a user or hold a gateway's key.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

fn set(patch: &mut Map<String, Value>, key: String, value: Value) {
    match (patch.get_mut(&key), value) {
        (Some(Value::Object(inner)), Value::Object(more)) => {
            more.into_iter().for_each(|(key, value)| set(inner, key, value))
        }
        (_, value) => drop(patch.insert(key, value)),
    }
}

fn apply(patch: &Map<String, Value>, fields: &mut Map<String, Value>) {
    for (key, value) in patch {
        match (fields.get_mut(key), value) {
            (_, Value::Null) => drop(fields.shift_remove(key)),
            (Some(Value::Object(inner)), Value::Object(patch)) => apply(patch, inner),
            (_, Value::Object(patch)) => {
                let mut inner = Map::new();
                apply(patch, &mut inner);
                fields.insert(key.clone(), inner.into());
            }
            _ => drop(fields.insert(key.clone(), value.clone())),
        }
    }
}
