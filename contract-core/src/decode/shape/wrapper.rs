//! The `{"value": ...}` object that a list or a union travels in, for providers that take only an
//! object as the root. This file has all that depends on its form: the schema, writing it, reading
//! it, and choosing a reading when nobody recorded whether it was asked for.

use std::any::TypeId;
use std::borrow::Cow;
use std::sync::Arc;

use jiter::Jiter;
use schemars::{Schema, json_schema};
use serde::{Serialize, Serializer};

use super::{Object, Shape};
use crate::decode::cursor::Cursor;
use crate::decode::{Decode, Root};
use crate::json::Name;
use crate::report::{Kind, Rejection};
use crate::schema::cache::Cache;
use crate::schema::{Described, Edit};

const KEY: &str = "value";

impl Described {
    /// Whether the root is anything but a plain object.
    pub(crate) fn needs_wrapper(&self) -> bool {
        self.annotated.get("type").is_none_or(|kind| kind != "object")
    }

    /// A reply as it is written for [`Self::wrapped`].
    pub(crate) fn wrap<'r>(&self, reply: &'r str) -> Cow<'r, str> {
        if self.needs_wrapper() { format!("{{\"{KEY}\": {reply}}}").into() } else { reply.into() }
    }

    /// The same contract with a plain object as its root.
    pub(crate) fn wrapped(&self) -> &Self {
        if !self.needs_wrapper() {
            return self;
        }
        self.as_object.get_or_init(|| {
            let (mut inner, mut outer) = (self.annotated.clone(), Schema::default());
            let defs = inner.take("$defs");
            for keyword in ["$schema", "title", "description"] {
                outer.ensure_object().extend(inner.take(keyword).map(|value| (keyword.to_owned(), value)));
            }
            let mut body = json_schema!({
                "type": "object",
                "properties": { KEY: inner },
                "required": [KEY],
                "additionalProperties": false,
            });
            outer.ensure_object().append(body.ensure_object());
            outer.ensure_object().extend(defs.map(|defs| ("$defs".to_owned(), defs)));
            Box::new(Self::new(outer))
        })
    }
}

/// [`Described::needs_wrapper`], which no context can change, without building the schema each time.
pub(crate) fn needed_by<T: Root + Decode<C>, C: ?Sized>(ctx: &C) -> bool {
    static CACHE: Cache<TypeId, bool> = Cache::new();
    *CACHE.get(&TypeId::of::<T>()).unwrap_or_else(|| {
        let needed = Arc::new(Described::of::<T, C>(ctx).needs_wrapper());
        CACHE.insert(TypeId::of::<T>(), &needed);
        needed
    })
}

/// Writes `value` inside the wrapper.
pub(crate) fn serialize<S: Serializer>(value: impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([(KEY, value)])
}

/// Reads a whole reply, from inside the wrapper if `wrapped`. The wrapper is as strict as any other
/// object, and shows in paths, since the model wrote it.
pub(crate) fn read_root<'a, T>(
    cursor: &mut Cursor<'a>,
    wrapped: bool,
    mut read: impl FnMut(&mut Cursor<'a>) -> Option<T>,
) -> Option<T> {
    const SHAPE: &Shape = &Shape { fields: &[Name::new(KEY, &[])], ..Shape::EMPTY };
    if !wrapped {
        return read(cursor);
    }
    let (mut seen, mut value) = ([0], None);
    let mut object = Object::open(cursor, SHAPE, &mut seen)?;
    while object.next_or_end_view(cursor).is_some() {
        value = read(cursor);
    }
    object.close(cursor, &[false]);
    value
}

/// Whether `json`, which may be cut short, is an object with the wrapper's key and no other.
pub(crate) fn looks_wrapped(json: &str) -> bool {
    let mut jiter = Jiter::new(json.as_bytes());
    matches!(jiter.next_object(), Ok(Some(KEY)))
        && !(jiter.next_skip().is_ok() && matches!(jiter.next_key(), Ok(Some(_))))
}

/// The result of a check, and which reading gave it.
pub(crate) struct FormOutcome<T> {
    pub result: Result<T, Rejection>,
    pub wrapped: bool,
}

impl<T> FormOutcome<T> {
    /// `check` is told whether to expect the wrapper.
    pub fn new(wrapped: bool, check: impl Fn(bool) -> Result<T, Rejection>) -> Self {
        Self { result: check(wrapped), wrapped }
    }

    /// For a framework's arguments, whose writer most likely saw a dialect's schema. As with an
    /// untagged enum, the first form that is not malformed is taken.
    pub fn wrapped_or_bare(json: &str, check: impl Fn(bool) -> Result<T, Rejection>) -> Self {
        let first = Self::new(looks_wrapped(json), &check);
        let second = (first.wrapped && first.kind() == Some(Kind::Malformed)).then(|| Self::new(false, check));
        second.filter(|second| second.kind() != Some(Kind::Malformed)).unwrap_or(first)
    }

    /// For a reply from a model of the user's own. `Request::schema` has no wrapper, so the bare
    /// reading comes first. If that is malformed and the text looks wrapped, the wrapped reading is
    /// taken, unless the bare one found a graver fault than both it and `Malformed`.
    pub fn bare_or_wrapped(looks_wrapped: impl FnOnce() -> bool, check: impl Fn(bool) -> Result<T, Rejection>) -> Self {
        let bare = Self::new(false, &check);
        let misfits = bare.result.as_ref().is_err_and(|why| why.kinds().any(|kind| kind == Kind::Malformed));
        let wrapped = (misfits && looks_wrapped()).then(|| Self::new(true, check));
        wrapped.filter(|wrapped| wrapped.kind().max(Some(Kind::Malformed)) >= bare.kind()).unwrap_or(bare)
    }

    fn kind(&self) -> Option<Kind> {
        self.result.as_ref().err().map(Rejection::kind)
    }
}
