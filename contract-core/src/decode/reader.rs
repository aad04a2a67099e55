//! How one field is read: by its type's own decoder, wrapped in the field's rules.
//!
//! The derive writes `<Probe<Option<String>>>::NEW.rules().non_empty().finish()`. The one value
//! that this builds checks the field and describes it, so the two cannot drift apart.

use std::marker::PhantomData;

use schemars::Schema;

use super::Decode;
use super::cursor::{Cursor, NOWHERE};
use super::identity::Identity;
use super::rules::Rule;
use crate::schema::{Edit, Walk};

/// [`Decode`], with the field's rules as `self`.
pub trait Reader<C: ?Sized> {
    type Value;
    const NULLABLE: bool = false;
    /// Whether the value is an `Option<Option<T>>`.
    const IS_PATCH: bool = false;

    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self::Value>;
    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema;
    fn validate(&self, value: &Self::Value, cursor: &mut Cursor<'_>, ctx: &C);

    /// See [`Decode::decode_up_to`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_up_to(&self, cursor: &mut Cursor<'_>, ctx: &C, _items: usize) -> Option<Self::Value> {
        self.read(cursor, ctx)
    }

    /// See [`Decode::from_text_so_far`].
    fn from_text_so_far(_text: String) -> Option<Self::Value> {
        None
    }

    /// See [`Decode::absent`]. Only a reader without rules knows this.
    fn absent(&self, _: &C) -> Option<Self::Value> {
        None
    }

    /// See [`Decode::identify`]. Only a reader without rules knows this.
    fn identify(&self, _value: &Self::Value, identity: &mut Identity, _: &C) {
        identity.add_opaque();
    }

    fn takes_null(&self, _: &C) -> bool {
        Self::NULLABLE
    }

    /// The least length that the rules let pass.
    fn shortest(&self) -> usize {
        0
    }

    /// The value, only if nothing was wrong with it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_clean(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self::Value> {
        let mark = cursor.mark();
        let value = self.read(cursor, ctx);
        if cursor.clean_since(mark) { value } else { None }
    }
}

/// Every use of a field's reader goes through this. If its type cannot be read, they all fail with the
/// same words here, and the compiler shows that error once.
#[inline(always)]
pub fn reader<'r, C: ?Sized, R: Reader<C>>(_: &C, reader: &'r R) -> &'r (impl Reader<C, Value = R::Value> + use<C, R>) {
    reader
}

/// A field without rules.
pub struct Plain<T>(PhantomData<fn() -> T>);

impl<T> Plain<T> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T: Decode<C>, C: ?Sized> Reader<C> for Plain<T> {
    type Value = T;
    const NULLABLE: bool = T::NULLABLE;
    const IS_PATCH: bool = T::OPTIONS > 1;

    #[inline]
    fn absent(&self, _: &C) -> Option<T> {
        T::absent()
    }

    fn identify(&self, value: &T, identity: &mut Identity, ctx: &C) {
        value.identify(identity, ctx);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<T> {
        T::decode(cursor, ctx)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_up_to(&self, cursor: &mut Cursor<'_>, ctx: &C, items: usize) -> Option<T> {
        T::decode_up_to(cursor, ctx, items)
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        T::describe(walk, ctx)
    }

    fn from_text_so_far(text: String) -> Option<T> {
        T::from_text_so_far(text)
    }

    fn validate(&self, value: &T, cursor: &mut Cursor<'_>, ctx: &C) {
        value.hold_to_rules(cursor, ctx);
    }
}

/// `null`, or what `R` reads.
pub struct Nullable<R>(pub(crate) R);

impl<R: Reader<C>, C: ?Sized> Reader<C> for Nullable<R> {
    type Value = Option<R::Value>;
    const NULLABLE: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self::Value> {
        if cursor.json.eat_null() { Some(None) } else { self.0.read(cursor, ctx).map(Some) }
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        self.0.describe(walk, ctx).or_null()
    }

    fn from_text_so_far(text: String) -> Option<Self::Value> {
        R::from_text_so_far(text).map(Some)
    }

    fn validate(&self, value: &Self::Value, cursor: &mut Cursor<'_>, ctx: &C) {
        if let Some(value) = value {
            self.0.validate(value, cursor, ctx);
        }
    }
}

/// An `Option<Option<T>>` with rules. `R` reads the inner `Option`, as the outer is for an absent key.
pub struct Patch<R>(R);

impl<R: Reader<C>, C: ?Sized> Reader<C> for Patch<R> {
    type Value = Option<R::Value>;
    const NULLABLE: bool = true;
    const IS_PATCH: bool = true;

    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self::Value> {
        self.0.read(cursor, ctx).map(Some)
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        self.0.describe(walk, ctx)
    }

    fn validate(&self, value: &Self::Value, cursor: &mut Cursor<'_>, ctx: &C) {
        value.iter().for_each(|value| self.0.validate(value, cursor, ctx));
    }
}

/// What `R` reads, held to one more rule.
pub struct Ruled<R, U>(R, U);

impl<R: Reader<C>, U: Rule<R::Value>, C: ?Sized> Reader<C> for Ruled<R, U> {
    type Value = R::Value;
    const NULLABLE: bool = R::NULLABLE;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<R::Value> {
        self.read_up_to(cursor, ctx, usize::MAX)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_up_to(&self, cursor: &mut Cursor<'_>, ctx: &C, items: usize) -> Option<R::Value> {
        // A struct may start before the cursor, at its enum's tag. Only `custom` applies to one.
        let (at, mark) = (if U::NEEDS_CLEAN { cursor.value_start() } else { cursor.json.pos() }, cursor.mark());
        let value = self.0.read_up_to(cursor, ctx, items.min(self.1.most_items()));
        match &value {
            Some(value) if cursor.clean_since(mark) => self.1.check(value, cursor, at),
            _ if cursor.json.halted() || U::NEEDS_CLEAN => {}
            Some(value) => self.1.check(value, cursor, at),
            None => self.1.check_unread(cursor, at),
        }
        value
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        let mut schema = self.0.describe(walk, ctx);
        self.1.describe(&mut schema);
        schema
    }

    fn from_text_so_far(text: String) -> Option<R::Value> {
        R::from_text_so_far(text)
    }

    fn validate(&self, value: &R::Value, cursor: &mut Cursor<'_>, ctx: &C) {
        let mark = cursor.mark();
        self.0.validate(value, cursor, ctx);
        if cursor.clean_since(mark) || !U::NEEDS_CLEAN {
            self.1.check(value, cursor, NOWHERE);
        }
    }

    fn shortest(&self) -> usize {
        self.0.shortest().max(self.1.shortest())
    }
}

/// Finds out whether a field's type is an `Option`, through aliases and for foreign types too.
/// An inherent method wins over a trait's, and one that takes `self` over one that takes `&self`,
/// so [`Bare`] serves whatever is not one.
pub struct Probe<T>(PhantomData<fn() -> T>);

impl<T> Probe<T> {
    pub const NEW: Self = Self(PhantomData);
}

impl<T> Probe<Option<T>> {
    pub const IS_OPTION: bool = true;

    pub fn lacks(self, value: &Option<T>) -> bool {
        value.is_none()
    }

    #[inline]
    pub fn when_absent(self) -> Option<Option<T>> {
        Some(None)
    }
}

impl<T> Probe<Option<Option<T>>> {
    #[inline]
    pub fn rules(self) -> Rules<T, Plain<T>, 2> {
        Rules::new(Plain::NEW)
    }
}

pub trait Optional<T, const OPTIONS: u8>: Sized {
    #[inline]
    fn rules(self) -> Rules<T, Plain<T>, OPTIONS> {
        Rules::new(Plain::NEW)
    }
}

impl<T> Optional<T, 1> for Probe<Option<T>> {}

pub trait Bare<T>: Sized {
    const IS_OPTION: bool = false;

    fn lacks(self, _: &T) -> bool {
        false
    }

    #[inline]
    fn rules(&self) -> Rules<T, Plain<T>, 0> {
        Rules::new(Plain::NEW)
    }

    #[inline]
    fn when_absent(self) -> Option<T> {
        None
    }
}

impl<T> Bare<T> for Probe<T> {}

/// A reader of `T` in the making. `OPTIONS` counts the `Option`s around `T` in the field's type;
/// `types::result` has the values for a `Result`. Each rule adds its own method, in its own file.
pub struct Rules<T, R, const OPTIONS: u8>(R, PhantomData<fn() -> T>);

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub(crate) fn new(reader: R) -> Self {
        Self(reader, PhantomData)
    }

    #[inline]
    pub(crate) fn into_reader(self) -> R {
        self.0
    }

    #[inline]
    pub(crate) fn with<U: Rule<T>>(self, rule: U) -> Rules<T, Ruled<R, U>, OPTIONS> {
        Rules::new(Ruled(self.0, rule))
    }
}

impl<T, R> Rules<T, R, 0> {
    #[inline]
    pub fn finish(self) -> R {
        self.0
    }
}

impl<T, R> Rules<T, R, 1> {
    #[inline]
    pub fn finish(self) -> Nullable<R> {
        Nullable(self.0)
    }
}

impl<T, R> Rules<T, R, 2> {
    #[inline]
    pub fn finish(self) -> Patch<Nullable<R>> {
        Patch(Nullable(self.0))
    }
}
