//! Lists, arrays and sets, and `inner(...)`.

use std::collections::{BTreeSet, BinaryHeap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use schemars::{Schema, json_schema};

use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::reader::{Plain, Probe, Reader, Rules};
use crate::decode::rules::{Length, Unit, unique};
use crate::decode::shape::wrong_count;
use crate::decode::{Decode, Root};
use crate::report::Code;
use crate::schema::Walk;

#[diagnostic::on_unimplemented(message = "`inner` does not fit `{Self}`", label = "not a list, set or map")]
pub trait Collection {
    /// For a map, the type of its values.
    type Item;
}

/// What [`Collection`]'s implementors can do once it is known how to read an item.
#[diagnostic::on_unimplemented(message = "`inner` does not fit `{Self}`", label = "not a list, set or map")]
pub trait Gather<C: ?Sized>: Collection + Sized {
    fn gather<R: Reader<C, Value = Self::Item>>(
        item: &R,
        cursor: &mut Cursor<'_>,
        ctx: &C,
        most: usize,
    ) -> Option<Self>;
    fn identify_all(&self, identity: &mut Identity, ctx: &C, item: impl Fn(&Self::Item, &mut Identity));
    fn describe_all(item: Schema, walk: &mut Walk, ctx: &C) -> Schema;
    fn validate_all<R: Reader<C, Value = Self::Item>>(&self, item: &R, cursor: &mut Cursor<'_>, ctx: &C);
}

/// A collection `T` whose items `R` reads.
pub struct Each<T, R>(pub(super) R, pub(super) PhantomData<fn() -> T>);

impl<T, const OPTIONS: u8> Rules<T, Plain<T>, OPTIONS> {
    #[inline]
    pub fn item<I>(self) -> Probe<I>
    where
        T: Collection<Item = I>,
    {
        Probe::NEW
    }

    #[inline]
    pub fn inner<R>(self, item: R) -> Rules<T, Each<T, R>, OPTIONS> {
        Rules::new(Each(item, PhantomData))
    }
}

impl<C: ?Sized, T: Gather<C>, R: Reader<C, Value = T::Item>> Reader<C> for Each<T, R> {
    type Value = T;

    #[inline]
    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<T> {
        T::gather(&self.0, cursor, ctx, usize::MAX)
    }

    #[inline]
    fn read_up_to(&self, cursor: &mut Cursor<'_>, ctx: &C, items: usize) -> Option<T> {
        T::gather(&self.0, cursor, ctx, items)
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        T::describe_all(self.0.describe(walk, ctx), walk, ctx)
    }

    fn validate(&self, value: &T, cursor: &mut Cursor<'_>, ctx: &C) {
        value.validate_all(&self.0, cursor, ctx);
    }
}

/// Implements what follows from [`Gather`] for a collection of `T`.
macro_rules! collection {
    ([$($param:tt)*] $ty:ty, $name:literal, $unit:expr) => {
        impl<T, $($param)*> Collection for $ty {
            type Item = T;
        }

        impl<T, $($param)*> Length for $ty {
            const UNIT: Unit = $unit;

            #[inline]
            fn length(&self) -> usize {
                self.len()
            }
        }

        impl<T, $($param)*> Root for $ty where Self: 'static {
            const NAME: &'static str = $name;
        }

        impl<C: ?Sized, T: Decode<C>, $($param)*> Decode<C> for $ty where Self: Gather<C, Item = T> + 'static {
            #[inline]
            fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
                Self::gather(&Plain::NEW, cursor, ctx, usize::MAX)
            }

            #[inline]
            fn decode_up_to(cursor: &mut Cursor<'_>, ctx: &C, items: usize) -> Option<Self> {
                Self::gather(&Plain::NEW, cursor, ctx, items)
            }

            fn identify(&self, identity: &mut Identity, ctx: &C) {
                self.identify_all(identity, ctx, |item, identity| item.identify(identity, ctx));
            }

            fn describe(walk: &mut Walk, ctx: &C) -> Schema {
                Self::describe_all(T::describe(walk, ctx), walk, ctx)
            }

            fn hold_to_rules(&self, cursor: &mut Cursor<'_>, ctx: &C) {
                self.validate_all(&Plain::NEW, cursor, ctx);
            }
        }
    };
}
pub(super) use collection;

/// Reads every item, so that all faults are found, and gives the items only if all passed and there
/// are no more than `most`.
#[inline]
pub(super) fn read_items<C: ?Sized, R: Reader<C>>(
    item: &R,
    cursor: &mut Cursor<'_>,
    ctx: &C,
    most: usize,
) -> Option<Vec<R::Value>> {
    let mark = cursor.mark();
    let at = cursor.open(b'[')?;
    // A view of the first `most` would pass for the whole list.
    let most = if cursor.view.is_some() { usize::MAX } else { most };
    let (mut items, mut whole, mut last) = (Vec::new(), true, at + 1);
    cursor.until(b']', |cursor| {
        let (start, heap_left) = (cursor.json.pos(), cursor.memory.heap_left);
        match item.read(cursor, ctx) {
            Some(value) if cursor.clean_since(mark) && items.len() < most && cursor.allocate(size_of::<R::Value>()) => {
                items.push(value);
                last = start;
            }
            _ => {
                whole = false;
                cursor.memory.heap_left = heap_left;
            }
        }
    });
    let is_shown = cursor
        .view
        .as_mut()
        .is_some_and(|view| !cursor.backtracking.on_trial && view.shows_list(at, last, items.len()));
    (is_shown || whole && cursor.clean_since(mark)).then_some(items)
}

/// A set never drops a repeat silently.
pub(super) fn into_set<T, S: FromIterator<T> + Length>(
    items: Option<Vec<T>>,
    cursor: &mut Cursor<'_>,
    at: usize,
) -> Option<S> {
    let Some(items) = items else {
        if !cursor.json.halted() {
            unique::check_written(cursor, at);
        }
        return None;
    };
    let count = items.len();
    let set: S = items.into_iter().collect();
    if set.length() == count {
        return Some(set);
    }
    if !unique::check_written(cursor, at) {
        cursor.fault(at, Code::NotUnique, |_| "items must not repeat, but two of these mean the same".to_owned());
    }
    None
}

fn into_array<T, const N: usize>(items: Option<Vec<T>>, cursor: &mut Cursor<'_>, at: usize) -> Option<[T; N]> {
    let array = items.and_then(|items| items.try_into().ok());
    if array.is_none()
        && !cursor.json.halted()
        && let Some(count) = Unit::ITEMS.written(cursor, at).filter(|&count| count != N)
    {
        wrong_count(cursor, at, N, count);
    }
    array
}

#[inline]
fn into_list<T, L: From<Vec<T>>>(items: Option<Vec<T>>, _: &mut Cursor<'_>, _: usize) -> Option<L> {
    items.map(L::from)
}

fn into_linked<T>(items: Option<Vec<T>>, _: &mut Cursor<'_>, _: usize) -> Option<LinkedList<T>> {
    items.map(LinkedList::from_iter)
}

macro_rules! lists {
    ($([$($param:tt)*] $ty:ty, [$($bound:tt)*], $build:ident, $most:expr, ordered: $ordered:literal, {$($keywords:tt)*};)*) => {$(
        collection!([$($param)*] $ty, "list", Unit::ITEMS);

        impl<T, $($param)*> unique::List for $ty {
            type Item = T;

            fn items(&self) -> impl Iterator<Item = &T> {
                self.iter()
            }
        }

        impl<C: ?Sized, T, $($param)*> Gather<C> for $ty where $($bound)* {
            #[inline]
            fn gather<R: Reader<C, Value = T>>(item: &R, cursor: &mut Cursor<'_>, ctx: &C, most: usize) -> Option<Self> {
                let at = cursor.json.pos();
                $build(read_items(item, cursor, ctx, most.min($most)), cursor, at)
            }

            fn identify_all(&self, identity: &mut Identity, _: &C, item: impl Fn(&T, &mut Identity)) {
                if $ordered {
                    identity.add(&self.len());
                    self.iter().for_each(|value| item(value, identity));
                } else {
                    identity.add_unordered(self.iter(), |identity, value| item(value, identity));
                }
            }

            fn describe_all(item: Schema, _: &mut Walk, _: &C) -> Schema {
                json_schema!({ "type": "array", "items": item, $($keywords)* })
            }

            fn validate_all<R: Reader<C, Value = T>>(&self, item: &R, cursor: &mut Cursor<'_>, ctx: &C) {
                self.iter().for_each(|value| item.validate(value, cursor, ctx));
            }
        }
    )*};
}
#[cfg(feature = "indexmap")]
pub(super) use lists;

lists! {
    [] Vec<T>, [], into_list, usize::MAX, ordered: true, {};
    [] VecDeque<T>, [], into_list, usize::MAX, ordered: true, {};
    [] LinkedList<T>, [], into_linked, usize::MAX, ordered: true, {};
    [] BinaryHeap<T>, [T: Ord], into_list, usize::MAX, ordered: false, {};
    [] Box<[T]>, [], into_list, usize::MAX, ordered: true, {};
    [] Rc<[T]>, [], into_list, usize::MAX, ordered: true, {};
    [] Arc<[T]>, [], into_list, usize::MAX, ordered: true, {};
    [const N: usize] [T; N], [], into_array, N, ordered: true, { "minItems": N, "maxItems": N };
    [] BTreeSet<T>, [T: Ord], into_set, usize::MAX, ordered: false, { "uniqueItems": true };
    [S] HashSet<T, S>, [T: Hash + Eq, S: BuildHasher + Default], into_set, usize::MAX, ordered: false, { "uniqueItems": true };
}
