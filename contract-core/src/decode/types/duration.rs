//! `Duration`, in serde's form: `{"secs": 1, "nanos": 0}`.

use std::cmp::Ordering;
use std::fmt;
use std::time::Duration;

use schemars::{Schema, json_schema};

use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::reader::{Plain, Reader};
use crate::decode::rules::range::{IntoBound, Ranged};
use crate::decode::shape::{Object, Shape};
use crate::json::Name;
use crate::report::Code;
use crate::schema::Walk;

const SHAPE: &Shape = &Shape { fields: &[Name::new("secs", &[]), Name::new("nanos", &[])], ..Shape::EMPTY };

impl<C: ?Sized> Decode<C> for Duration {
    fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
        let (mut seen, mut secs, mut nanos) = ([0; 2], None, None);
        let mut object = Object::open(cursor, SHAPE, &mut seen)?;
        while let Some(index) = object.next(cursor, SHAPE) {
            match index {
                0 => secs = Plain::<u64>::NEW.read_clean(cursor, ctx),
                _ => nanos = Plain::<u32>::NEW.read_clean(cursor, ctx),
            }
        }
        let at = object.close(cursor, &[secs.is_some(), nanos.is_some()])?;
        let sum = Self::from_secs(secs?).checked_add(Self::from_nanos(nanos?.into()));
        if sum.is_none() {
            cursor.expected(at, Code::OutOfRange, "a duration of less than 2^64 seconds");
        }
        sum
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add(self);
    }

    fn describe(walk: &mut Walk, ctx: &C) -> Schema {
        json_schema!({
            "type": "object",
            "properties": { "secs": u64::describe(walk, ctx), "nanos": u32::describe(walk, ctx) },
            "required": ["secs", "nanos"],
            "additionalProperties": false,
        })
    }
}

/// A bound, shown with its unit.
#[derive(Clone, Copy)]
pub struct Span(Duration);

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl Ranged for Duration {
    type Bound = Span;
    const NOUN: &'static str = "a duration";

    fn compare(&self, bound: &Span) -> Option<Ordering> {
        self.partial_cmp(&bound.0)
    }
}

impl IntoBound<Span> for Duration {
    fn into_bound(self) -> Span {
        Span(self)
    }
}
