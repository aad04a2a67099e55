//! A finished schema, and what is drawn from it. All of it is built once where it cannot change.

use std::any::TypeId;
use std::sync::{Arc, OnceLock};

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};

use super::prompt::prompt;
use super::{Edit, Walk};
use crate::report::text::stable_hash;
use crate::schema::cache::{Cache, Memo};

/// Our note of `order(...)`, for the prompt and the dialects. It is in no schema that leaves here.
pub(crate) const ORDER: &str = "x-contract-order";

/// Our note on an optional key whose `null` does not mean what its absence does. It leaves here no more than [`ORDER`].
pub(crate) const PATCH: &str = "x-contract-patch";

#[derive(Debug)]
pub(crate) struct Described {
    pub annotated: Schema,
    /// Whether an exchange takes null for an optional key that is absent, although the schema does not say so.
    pub drops_nulls: bool,
    /// The schema in each dialect that has been asked for.
    pub memo: Memo,
    schema: OnceLock<Schema>,
    prompt: OnceLock<String>,
    fingerprint: OnceLock<u64>,
    /// Where [`Self::wrapped`] keeps its result.
    pub as_object: OnceLock<Box<Described>>,
}

impl Described {
    pub fn cached(id: TypeId, name: &str, describe: &dyn Fn(&mut Walk) -> Schema) -> Arc<Self> {
        static CACHE: Cache<TypeId, Described> = Cache::new();
        CACHE.get(&id).unwrap_or_else(|| {
            let mut walk = Walk::default();
            let root = describe(&mut walk);
            let (annotated, constant) = walk.finish(name, root);
            let described = Arc::new(Self::new(annotated));
            if constant {
                CACHE.insert(id, &described);
            }
            described
        })
    }

    pub fn new(annotated: Schema) -> Self {
        Self {
            annotated,
            drops_nulls: false,
            memo: Memo::default(),
            schema: OnceLock::new(),
            prompt: OnceLock::new(),
            fingerprint: OnceLock::new(),
            as_object: OnceLock::new(),
        }
    }

    /// For a schema that was `given` at run time. The prompt and the dialects read `annotated` in its place.
    #[cfg(feature = "jsonschema")]
    pub fn standing_for(given: Schema, annotated: Schema) -> Self {
        Self { schema: given.into(), drops_nulls: true, ..Self::new(annotated) }
    }

    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| public(self.annotated.clone()))
    }

    pub fn prompt(&self) -> &str {
        self.prompt.get_or_init(|| prompt(&self.annotated))
    }

    /// A hash of the schema's text, which stays the same from build to build.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| stable_hash(self.schema().as_value().to_string().bytes()))
    }
}

/// A schema without our own annotations.
fn public(mut schema: Schema) -> Schema {
    RecursiveTransform(|schema: &mut Schema| drop((schema.take(ORDER), schema.take(PATCH)))).transform(&mut schema);
    schema
}
