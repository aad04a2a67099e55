//! `#[serde(flatten)]`. Each flattened field is read in a pass of its own over its host's object. A
//! struct takes its own keys. An enum or a map takes all that no struct claims.

use super::{Entry, Object, Shape};
use crate::decode::cursor::Cursor;
use crate::decode::{Decode, Record};

/// A type whose keys can be merged into another object.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be flattened",
    label = "not a struct with named fields, an enum with data, a map, or an `Option` of one",
    note = "a type of your own needs `#[derive(Contract)]`; give any other a key of its own"
)]
pub trait Flatten {
    const SHAPE: &'static Shape;
}

#[diagnostic::do_not_recommend]
impl<T: Record> Flatten for T {
    const SHAPE: &'static Shape = <T as Record>::SHAPE;
}

impl<T: Flatten> Flatten for Option<T> {
    const SHAPE: &'static Shape = T::SHAPE;
}

/// A struct whose object a flattened enum or map is reading.
pub(crate) struct Host {
    /// The offset of the object.
    at: usize,
    shape: &'static Shape,
    tag: Option<&'static str>,
}

/// The hosts of the object at one offset.
#[derive(Clone, Copy)]
pub(crate) struct Hosts<'c>(&'c [Host]);

impl<'c> Hosts<'c> {
    #[inline]
    pub fn of(cursor: &'c Cursor<'_>, object: usize) -> Self {
        let all = &cursor.backtracking.hosts;
        Self(&all[all.partition_point(|host| host.at < object)..])
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    pub fn claim(self, key: &str) -> bool {
        self.0.iter().any(|host| host.tag == Some(key) || host.shape.count(key) > 0)
    }

    pub fn allow_unknown_keys(self) -> bool {
        self.0.iter().any(|host| host.shape.open)
    }
}

/// Consumes the next member of `object` if one of its hosts reads it, and tells whether it did.
pub(crate) fn skip_claimed(cursor: &mut Cursor<'_>, object: usize) -> bool {
    let key = cursor.json.fork(cursor.json.pos()).key();
    let claimed = key.is_some_and(|(_, key)| Hosts::of(cursor, object).claim(&key));
    if claimed {
        cursor.json.skip_member();
    }
    claimed
}

impl<'a> Object<'_, 'a> {
    pub fn read_flattened<T: Flatten + Decode<C>, C: ?Sized>(&self, cursor: &mut Cursor<'a>, ctx: &C) -> Option<T> {
        let (at, takes_rest) = (self.at(), T::SHAPE.rest_takers() > 0);
        let has_keys = |cursor: &Cursor<'_>| {
            let is_own = |key: &str| T::SHAPE.count(key) > 0 || takes_rest && !Hosts::of(cursor, at).claim(key);
            cursor.json.members(at).any(|(key, _)| is_own(&key))
        };
        cursor.ignoring_end(|cursor| {
            let (end, mark, hosts) = (cursor.json.position(), cursor.mark(), cursor.backtracking.hosts.len());
            cursor.backtracking.expect_passes(self.shape.flattened.len());
            cursor.rewind(self.start, end.pos);
            if takes_rest {
                cursor.backtracking.hosts.push(Host { at, shape: self.shape, tag: self.tag() });
            }
            cursor.entry = if T::SHAPE.takes_rest { Entry::Fresh } else { Entry::Flattened };
            let value = T::decode_flattened(cursor, ctx, &has_keys);
            cursor.entry = Entry::Fresh;
            cursor.backtracking.hosts.truncate(hosts);
            cursor.json.seek(end);
            value.filter(|_| cursor.clean_since(mark))
        })
    }
}
