//! Finding out which variant of an enum a value is, in each of serde's four representations.

use std::any::TypeId;
use std::fmt::Display;
use std::num::NonZeroUsize;

use super::{Entry, Hosts, Object, Shape, at_close, skip_claimed};
use crate::decode::cursor::{Cursor, Place};
use crate::decode::hints;
use crate::json::{KeySet, Name};
use crate::report::Code;
use crate::report::text::quoted;
use crate::schema::Doc;

/// The variants of an enum.
#[derive(Debug)]
pub struct Variants {
    pub tagging: Tagging,
    pub tagged: &'static [Variant],
    /// Tried in order, after the tagged ones. Their indices go on from those.
    pub untagged: &'static [Variant],
    pub ignore_case: bool,
    /// Whether unknown keys may stand beside the tag of a unit variant.
    pub open: bool,
}

#[derive(Debug)]
pub struct Variant {
    pub name: Name,
    pub doc: Doc,
    pub unit: bool,
}

#[derive(Debug)]
pub enum Tagging {
    External,
    Internal(Name),
    /// An object of the tag and the content, which waits for it.
    Adjacent(&'static Shape),
}

const NO_VARIANT: &str = "expected one key, to name the variant";
const ONE_VARIANT: &str = "only one variant may be given";

/// Reads the data of the variant with the given index. For a unit variant it reads nothing.
type Body<'f, 'a> = &'f mut dyn FnMut(&mut Cursor<'a>, usize);

impl Variants {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read<'a, T: 'static>(
        &'static self,
        cursor: &mut Cursor<'a>,
        mut body: impl FnMut(&mut Cursor<'a>, usize) -> Option<T>,
    ) -> Option<T> {
        let mut value = None;
        let body: Body<'_, 'a> = &mut |cursor, index| value = body(cursor, index);
        if self.untagged.is_empty() {
            self.read_tagged(cursor, body);
        } else {
            self.read_untagged(cursor, TypeId::of::<T>(), body);
        }
        value
    }

    /// Reads a string that names a variant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_name(&self, cursor: &mut Cursor<'_>) -> Option<usize> {
        cursor.json.eat_any(self.tagged.iter().map(|variant| &variant.name)).or_else(|| self.look_up(cursor))
    }

    fn look_up(&self, cursor: &mut Cursor<'_>) -> Option<usize> {
        let at = cursor.json.pos();
        if cursor.json.peek() != b'"' && !cursor.backtracking.on_trial {
            cursor.reject_value(Code::WrongType, |cursor| self.choices(hints::wrong_type(cursor, at, "a string"), ""));
            return None;
        }
        let text = cursor.string("a string")?;
        let index = self.position(&text);
        if index.is_none() {
            cursor
                .fault(at, Code::NotAllowed, |_| self.choices(format_args!("{} is not allowed", quoted(&text)), &text));
        }
        index
    }

    fn position(&self, text: &str) -> Option<usize> {
        let exact = self.tagged.iter().position(|variant| variant.name.is(text));
        exact.or_else(|| {
            let folded = self.ignore_case.then(|| text.to_lowercase())?;
            self.tagged.iter().position(|variant| variant.name.spellings().any(|name| name.to_lowercase() == folded))
        })
    }

    fn choices(&self, lead: impl Display, found: &str) -> String {
        hints::choices(lead, found, "values", self.tagged.iter().map(|variant| variant.name.text))
    }

    /// The object at `at`, which the cursor is just past, lacks its tag.
    #[cold]
    fn missing_tag(&self, cursor: &mut Cursor<'_>, at: usize, tag: &Name) {
        cursor.fault(Place { key: Some(tag.text), ..at_close(cursor, at) }, Code::MissingField, |cursor| {
            let inside = hints::first_member(cursor, at).and_then(|(_, value)| hints::first_member(cursor, value));
            let wrapped = inside.is_some_and(|(key, _)| key == tag.text);
            let advice = if wrapped { " at the top level of this object, which takes no wrapper key" } else { "" };
            self.choices(format_args!("the required key {} is missing{advice}", quoted(tag.text)), "")
        });
    }

    #[inline]
    fn is_unit(&self, index: usize) -> bool {
        self.tagged.get(index).is_some_and(|variant| variant.unit)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_tagged<'a>(&'static self, cursor: &mut Cursor<'a>, body: Body<'_, 'a>) -> Option<()> {
        match &self.tagging {
            Tagging::External => self.read_external(cursor, body),
            Tagging::Internal(tag) => self.read_internal(cursor, tag, body),
            Tagging::Adjacent(shape) => self.read_adjacent(cursor, shape, body),
        }
    }

    fn read_untagged<'a>(&'static self, cursor: &mut Cursor<'a>, id: TypeId, body: Body<'_, 'a>) {
        // All tagged variants together make the first try.
        let tagged = usize::from(!self.tagged.is_empty());
        super::untagged::first_fit(cursor, id, tagged + self.untagged.len(), &mut |cursor, index| match index
            .checked_sub(tagged)
        {
            None => drop(self.read_tagged(cursor, body)),
            Some(index) if self.untagged.get(index).is_some_and(|variant| variant.unit) && !cursor.json.eat_null() => {
                cursor.wrong_type::<()>("null");
            }
            Some(index) => body(cursor, self.tagged.len() + index),
        });
    }

    /// `"unit"` or `{"variant": data}`.
    fn read_external<'a>(&self, cursor: &mut Cursor<'a>, body: Body<'_, 'a>) -> Option<()> {
        let at = cursor.json.pos();
        if cursor.json.peek() == b'"' {
            let index = self.read_name(cursor)?;
            if self.is_unit(index) {
                body(cursor, index);
            } else {
                cursor.expected(
                    at,
                    Code::WrongType,
                    "an object with this name as its one key, and the data as its value",
                );
            }
            return None;
        }
        if cursor.json.peek() != b'{' && !cursor.backtracking.on_trial {
            cursor.reject_value(Code::WrongType, |cursor| {
                self.choices(hints::wrong_type(cursor, at, "a name, or an object with a name as its key"), "")
            });
            return None;
        }
        cursor.open(b'{')?;
        if !Hosts::of(cursor, at).is_empty() {
            return self.read_flattened(cursor, at, body);
        }
        if !cursor.json.more(true, b'}') {
            cursor.fault(at, Code::MissingField, |_| self.choices(NO_VARIANT, ""));
            return None;
        }
        let key = cursor.json.at_key()?;
        let index = self.read_name(cursor);
        if index.is_some_and(|index| self.is_unit(index)) {
            cursor.expected(at, Code::WrongType, "this name alone, as a string");
        }
        cursor.json.colon();
        match index {
            Some(index) if !self.is_unit(index) => body(cursor, index),
            _ => cursor.skip(),
        }
        if cursor.json.more(false, b'}') {
            reject_further_keys(cursor, key);
        }
        None
    }

    /// `{..., "variant": data, ...}`, among the keys of the struct whose object at `at` has been opened.
    #[cold]
    fn read_flattened<'a>(&self, cursor: &mut Cursor<'a>, at: usize, body: Body<'_, 'a>) -> Option<()> {
        let (is_open, mut is_named) = (Hosts::of(cursor, at).allow_unknown_keys(), false);
        cursor.until(b'}', |cursor| {
            if skip_claimed(cursor, at) {
                return;
            }
            let Some((key_at, key)) = cursor.json.key() else { return };
            let index = self.position(&key);
            match index {
                Some(_) if std::mem::replace(&mut is_named, true) => {
                    cursor.fault(key_at, Code::UnknownField, |_| ONE_VARIANT.to_owned());
                }
                None if !is_open => cursor.fault(key_at, Code::UnknownField, |_| self.choices("unknown key", &key)),
                _ => {}
            }
            cursor.json.colon();
            match index {
                Some(index) if !self.is_unit(index) || cursor.json.eat_null() => body(cursor, index),
                Some(_) => drop(cursor.wrong_type::<()>("null")),
                None => cursor.skip(),
            }
        });
        if !is_named {
            cursor.fault(at_close(cursor, at), Code::MissingField, |_| self.choices(NO_VARIANT, ""));
        }
        None
    }

    /// `{"tag": "variant", ...fields}`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_internal<'a>(&self, cursor: &mut Cursor<'a>, tag: &'static Name, body: Body<'_, 'a>) -> Option<()> {
        let position = cursor.json.position();
        cursor.open(b'{')?;
        let is_first = cursor.json.eat_any([tag]).is_some();
        let late = if is_first { None } else { skip_to_key(cursor, tag) };
        let index = if is_first || late.is_some() {
            cursor.json.colon();
            self.read_name(cursor)
        } else {
            self.missing_tag(cursor, position.pos, tag);
            None
        };
        let Some(index) = index else {
            cursor.json.seek(position);
            cursor.skip();
            return None;
        };
        if late.is_some() {
            cursor.rewind(position, cursor.json.pos());
        }
        cursor.entry = Entry::Tagged { start: position.pos, tag, late };
        if self.is_unit(index) {
            self.read_no_fields(cursor);
        }
        body(cursor, index);
        None
    }

    fn read_no_fields(&self, cursor: &mut Cursor<'_>) -> Option<usize> {
        let shape = Shape::empty(self.open);
        Object::open(cursor, shape, &mut [])?.next(cursor, shape)
    }

    /// `{"tag": "variant", "content": data}`.
    fn read_adjacent<'a>(&self, cursor: &mut Cursor<'a>, shape: &'static Shape, body: Body<'_, 'a>) -> Option<()> {
        let (mut seen, mut variant) = ([0; 2], None);
        let mut object = Object::open(cursor, shape, &mut seen)?;
        while let Some(field) = object.next(cursor, shape) {
            match (field, variant) {
                (0, _) => variant = self.read_name(cursor),
                (_, None) => cursor.skip(),
                (_, Some(index)) if !self.is_unit(index) => body(cursor, index),
                (_, Some(_)) if cursor.json.eat_null() => {}
                (_, Some(_)) => drop(cursor.wrong_type::<()>("null")),
            }
        }
        if let Some(tag) = shape.fields.first().filter(|_| object.offset(0) == 0) {
            self.missing_tag(cursor, object.at(), tag);
        }
        object.close(cursor, &[true, variant.is_none_or(|index| self.is_unit(index))])?;
        body(cursor, variant.filter(|&index| self.is_unit(index))?);
        None
    }
}

/// Looks through a just opened object for `key`, and gives its offset. It stops after the key, or
/// else after the object.
fn skip_to_key(cursor: &mut Cursor<'_>, key: &Name) -> Option<NonZeroUsize> {
    let mut first = true;
    while cursor.json.more(std::mem::take(&mut first), b'}') {
        let at = cursor.json.at_key()?;
        if cursor.json.eat_any([key]).is_some() || cursor.string("")? == key.text {
            return NonZeroUsize::new(at);
        }
        cursor.json.colon();
        cursor.json.skip();
    }
    None
}

/// Reports the rest of an object that should have had only the key at `first`.
#[cold]
fn reject_further_keys(cursor: &mut Cursor<'_>, first: usize) {
    let mut keys = KeySet::default();
    if let Some((_, key)) = cursor.json.fork(first).key() {
        keys.insert(key);
    }
    while let Some((at, key)) = cursor.json.key() {
        if keys.insert(key) {
            cursor.fault(at, Code::UnknownField, |_| ONE_VARIANT.to_owned());
        } else {
            cursor.duplicate_key(at);
        }
        cursor.json.colon();
        cursor.skip();
        if !cursor.json.more(false, b'}') {
            break;
        }
    }
}
