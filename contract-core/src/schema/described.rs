//! A finished schema, and what is drawn from it. All of it is built once where it cannot change.

use std::any::TypeId;
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, json_schema};

use super::prompt::prompt;
use super::{Edit, Walk};
use crate::decode::shape::WRAPPER_KEY;
use crate::decode::{Decode, Root};
use crate::schema::cache::Cache;

/// Our note of `order(...)`, for the prompt and the dialects. It is in no schema that leaves here.
pub(crate) const ORDER: &str = "x-contract-order";

#[derive(Debug)]
pub(crate) struct Described {
    pub annotated: Schema,
    /// The type, if its schema is the same for every context and at every time.
    pub constant: Option<TypeId>,
    schema: OnceLock<Schema>,
    prompt: OnceLock<String>,
    fingerprint: OnceLock<u64>,
    wrapped: OnceLock<Box<Described>>,
}

impl Described {
    /// [`Self::needs_wrapper`], which no context can change, without building the schema each time.
    pub fn is_wrapped<T: Root + Decode<C>, C: ?Sized>(ctx: &C) -> bool {
        static CACHE: Cache<TypeId, bool> = Cache::new();
        *CACHE.get(&TypeId::of::<T>()).unwrap_or_else(|| {
            let wrapped = Arc::new(Self::of::<T, C>(ctx).needs_wrapper());
            CACHE.insert(TypeId::of::<T>(), &wrapped);
            wrapped
        })
    }

    pub fn cached(id: TypeId, name: &str, describe: &dyn Fn(&mut Walk) -> Schema) -> Arc<Self> {
        static CACHE: Cache<TypeId, Described> = Cache::new();
        CACHE.get(&id).unwrap_or_else(|| {
            let mut walk = Walk::default();
            let root = describe(&mut walk);
            let (annotated, constant) = walk.finish(name, root);
            let described = Arc::new(Self::new(annotated, constant.then_some(id)));
            if constant {
                CACHE.insert(id, &described);
            }
            described
        })
    }

    fn new(annotated: Schema, constant: Option<TypeId>) -> Self {
        Self {
            annotated,
            constant,
            schema: OnceLock::new(),
            prompt: OnceLock::new(),
            fingerprint: OnceLock::new(),
            wrapped: OnceLock::new(),
        }
    }

    pub fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| public(self.annotated.clone()))
    }

    pub fn prompt(&self) -> &str {
        self.prompt.get_or_init(|| prompt(&self.annotated))
    }

    /// A 64-bit FNV-1a hash of the schema's text, which stays the same from build to build.
    pub fn fingerprint(&self) -> u64 {
        *self.fingerprint.get_or_init(|| {
            let text = self.schema().as_value().to_string();
            text.bytes()
                .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
        })
    }

    /// Whether the root is anything but a plain object.
    pub fn needs_wrapper(&self) -> bool {
        self.annotated.get("type").is_none_or(|kind| kind != "object")
    }

    /// A reply as it is written for [`Self::wrapped`].
    pub fn wrap<'r>(&self, reply: &'r str) -> Cow<'r, str> {
        if self.needs_wrapper() { format!("{{\"{WRAPPER_KEY}\": {reply}}}").into() } else { reply.into() }
    }

    /// The same contract with a plain object as its root.
    pub fn wrapped(&self) -> &Self {
        if !self.needs_wrapper() {
            return self;
        }
        self.wrapped.get_or_init(|| {
            let (mut inner, mut outer) = (self.annotated.clone(), Schema::default());
            let defs = inner.take("$defs");
            for keyword in ["$schema", "title", "description"] {
                outer.ensure_object().extend(inner.take(keyword).map(|value| (keyword.to_owned(), value)));
            }
            let mut body = json_schema!({
                "type": "object",
                "properties": { WRAPPER_KEY: inner },
                "required": [WRAPPER_KEY],
                "additionalProperties": false,
            });
            outer.ensure_object().append(body.ensure_object());
            outer.ensure_object().extend(defs.map(|defs| ("$defs".to_owned(), defs)));
            Box::new(Self::new(outer, self.constant))
        })
    }
}

/// A schema without our own annotations.
fn public(mut schema: Schema) -> Schema {
    RecursiveTransform(|schema: &mut Schema| drop(schema.take(ORDER))).transform(&mut schema);
    schema
}
