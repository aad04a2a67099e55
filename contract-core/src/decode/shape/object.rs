//! Reading the members of an object into the fields of a struct.

use std::borrow::Cow;
use std::num::NonZeroUsize;

use super::{Hosts, Shape};
use crate::decode::cursor::Cursor;
use crate::decode::hints;
use crate::decode::reader::Reader;
use crate::json::{KeySet, Name, Position};
use crate::report::{Code, Kind};

/// How a struct comes to its object.
#[derive(Clone, Copy, Default)]
pub(crate) enum Entry {
    #[default]
    Fresh,
    /// The object also holds an enum's tag, which has been read. If that came first, the cursor is
    /// past it. If not, the cursor is before the object, and `late` is where the tag's key starts.
    Tagged { start: usize, tag: &'static Name, late: Option<NonZeroUsize> },
    /// The object belongs to another struct, which answers for the keys that are not ours.
    Flattened,
}

/// An object that is being read.
pub struct Object<'s, 'a> {
    pub(crate) shape: &'static Shape,
    /// The offset of each field's first value, or 0 while its key has not been seen.
    pub(super) seen: &'s mut [usize],
    /// Before the opening brace.
    pub(super) start: Position,
    entry: Entry,
    first: bool,
    /// The field that is likely to come next.
    guess: usize,
    /// Whether the current key is a duplicate.
    pub(crate) repeated: bool,
    pub(super) rare: Option<Box<Rare<'a>>>,
}

/// State that a reply written as asked never needs.
#[derive(Default)]
pub(super) struct Rare<'a> {
    pub unknown: KeySet<'a>,
    /// Fields that came before the sibling they wait for.
    postponed: Vec<usize>,
    /// The closing brace, while postponed fields are read.
    end: Option<Position>,
}

impl<'s, 'a> Object<'s, 'a> {
    /// `seen` has a zero for each field of `shape`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open(cursor: &mut Cursor<'a>, shape: &'static Shape, seen: &'s mut [usize]) -> Option<Self> {
        let entry = std::mem::take(&mut cursor.entry);
        let (pos, first) = match entry {
            Entry::Tagged { start, late: None, .. } => (start, false),
            _ => (cursor.open(b'{')?, true),
        };
        let start = Position { pos, depth: cursor.json.position().depth - 1 };
        Some(Self { shape, seen, start, entry, first, guess: 0, repeated: false, rare: None })
    }

    /// The index of the next field, with the cursor at its value. `None` ends the object.
    ///
    /// `shape` is the object's own. As an argument it is a constant, so the keys are compiled in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next(&mut self, cursor: &mut Cursor<'a>, shape: &Shape) -> Option<usize> {
        loop {
            if !shape.waits.is_empty()
                && let Some(index) = self.postponed(cursor)
            {
                return Some(index);
            }
            if !cursor.json.more(std::mem::take(&mut self.first), b'}') {
                return None;
            }
            let at = cursor.json.pos();
            let Some(index) = self.guess(cursor, shape.fields).or_else(|| self.look_up(cursor)) else { continue };
            let seen = self.seen.get_mut(index)?;
            self.repeated = *seen != 0;
            if self.repeated {
                cursor.duplicate_key(at);
                cursor.json.colon();
                return Some(index);
            }
            cursor.json.colon();
            *seen = cursor.json.pos();
            if shape.waits.is_empty() || !self.postpone(cursor, index) {
                return Some(index);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn guess(&mut self, cursor: &mut Cursor<'a>, fields: &[Name]) -> Option<usize> {
        /// Up to this many keys, trying each is quicker than keeping track.
        const FEW: usize = 16;
        if fields.len() <= FEW {
            return cursor.json.eat_any(fields.iter());
        }
        let (before, after) = fields.split_at_checked(self.guess)?;
        let index =
            cursor.json.eat_any(after).map(|offset| self.guess + offset).or_else(|| cursor.json.eat_any(before))?;
        self.guess = index + 1;
        Some(index)
    }

    /// Reads the current field. A field with a fault of its own has no value, so no rule sees it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<C: ?Sized, R: Reader<C>>(&self, cursor: &mut Cursor<'a>, ctx: &C, reader: &R) -> Option<R::Value> {
        let value = reader.read_clean(cursor, ctx);
        if self.repeated { None } else { value }
    }

    /// Reads a field that has a default, which `null` asks for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_or_null<C: ?Sized, R: Reader<C>>(
        &self,
        cursor: &mut Cursor<'a>,
        ctx: &C,
        reader: &R,
    ) -> Option<R::Value> {
        if !R::NULLABLE && cursor.json.eat_null() { None } else { self.read(cursor, ctx, reader) }
    }

    /// The key of the enum's tag that shares this object.
    pub(super) fn tag(&self) -> Option<&'static str> {
        if let Entry::Tagged { tag, .. } = self.entry { Some(tag.text) } else { None }
    }

    /// Finds the field for a key that was not the guess. Any other key is dealt with here, along
    /// with its value.
    fn look_up(&mut self, cursor: &mut Cursor<'a>) -> Option<usize> {
        if matches!(self.entry, Entry::Tagged { late, .. } if late == NonZeroUsize::new(cursor.json.pos())) {
            cursor.json.skip_string();
            cursor.json.colon();
            cursor.json.skip_string();
            return None;
        }
        let (at, key) = cursor.json.key()?;
        let index = self.shape.fields.iter().position(|name| name.is(&key));
        if index.is_none() {
            self.pass_over(cursor, at, key);
        }
        index
    }

    fn pass_over(&mut self, cursor: &mut Cursor<'a>, at: usize, key: Cow<'a, str>) {
        let (is_tag, hosts) = (self.tag() == Some(&key), Hosts::of(cursor, self.at()));
        let is_read_elsewhere = matches!(self.entry, Entry::Flattened)
            || hosts.claim(&key)
            || !is_tag && self.shape.flattened.iter().any(|inner| inner.count(&key) + inner.rest_takers() > 0);
        let is_open = self.shape.open || hosts.allow_unknown_keys();
        if is_read_elsewhere {
            cursor.json.colon();
            return cursor.json.skip();
        }
        // Keys are kept to find duplicates. In a closed object this one is a fault anyway, so past the cap it is not kept.
        let can_omit = !is_open && cursor.can_omit(at, Kind::Malformed);
        if is_tag || !can_omit && !self.rare.get_or_insert_default().unknown.insert(key.clone()) {
            cursor.duplicate_key(at);
        } else if !is_open {
            cursor.fault(at, Code::UnknownField, |cursor| self.unknown_key(cursor, &key));
        }
        cursor.json.colon();
        cursor.skip();
    }

    /// The message for `key`, which the cursor is just past.
    fn unknown_key(&self, cursor: &Cursor<'a>, key: &str) -> String {
        let mut scan = cursor.json.fork(cursor.json.pos());
        scan.colon();
        if hints::first_member(cursor, scan.pos()).is_some_and(|(key, _)| self.shape.count(&key) > 0) {
            return WRAPPER.to_owned();
        }
        hints::choices("unknown key", key, "keys", self.shape.keys())
    }

    /// Skips a field whose sibling has not come yet, to be read at the closing brace.
    fn postpone(&mut self, cursor: &mut Cursor<'a>, index: usize) -> bool {
        let is_postponed = |sibling| self.rare.as_ref().is_some_and(|rare| rare.postponed.contains(&sibling));
        let early =
            |&(field, sibling): &(usize, usize)| field == index && (self.offset(sibling) == 0 || is_postponed(sibling));
        let postpone = self.shape.waits.iter().any(early);
        if postpone {
            self.rare.get_or_insert_default().postponed.push(index);
            let at = cursor.json.pos();
            cursor.json.skip();
            cursor.charge(cursor.json.pos() - at);
        }
        postpone
    }

    fn postponed(&mut self, cursor: &mut Cursor<'a>) -> Option<usize> {
        let rare = self.rare.as_mut()?;
        if let Some(end) = rare.end.take() {
            cursor.json.seek(end);
        }
        cursor.json.skip_whitespace();
        if rare.postponed.is_empty() || cursor.json.peek() != b'}' {
            return None;
        }
        // In the order written, but after any that it waits for. The derive refuses a cycle.
        let waits =
            |index| self.shape.waits.iter().any(|(field, sibling)| field == index && rare.postponed.contains(sibling));
        let next = rare.postponed.iter().position(|index| !waits(index)).unwrap_or(0);
        let (index, end) = (rare.postponed.remove(next), cursor.json.position());
        (rare.end, self.repeated) = (Some(end), false);
        cursor.json.seek(Position { pos: *self.seen.get(index)?, ..end });
        Some(index)
    }
}

pub(super) const WRAPPER: &str =
    "this is a wrapper key; remove it, and move the fields inside it up to the top level of this object";
