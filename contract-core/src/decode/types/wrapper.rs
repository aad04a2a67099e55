//! `Option`, smart pointers and tuples.

use std::rc::Rc;
use std::sync::Arc;

use schemars::Schema;

use crate::decode::check::read_alone;
use crate::decode::cursor::Cursor;
use crate::decode::describe::{or_no_keys, tuple};
use crate::decode::identity::Identity;
use crate::decode::reader::{Nullable, Plain, Reader};
use crate::decode::shape::{Shape, Tuple};
use crate::decode::{Decode, Example, Record, Root};
use crate::schema::Walk;

impl<T: Decode<C>, C: ?Sized> Decode<C> for Option<T> {
    const NULLABLE: bool = true;
    const OPTIONS: u8 = T::OPTIONS + 1;

    #[inline]
    fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
        // In an `Option<Option<T>>` null is the inner `None`. Only an absent key is the outer.
        if T::OPTIONS == 0 && cursor.json.eat_null() { Some(None) } else { T::decode(cursor, ctx).map(Some) }
    }

    /// As with serde, a value that can do without any key is `Some`.
    fn decode_flattened(cursor: &mut Cursor<'_>, ctx: &C, has_keys: &dyn Fn(&Cursor<'_>) -> bool) -> Option<Self> {
        if has_keys(cursor) {
            return T::decode(cursor, ctx).map(Some);
        }
        Some(read_alone("{}", |cursor| T::decode(cursor, ctx)))
    }

    fn describe_flattened(walk: &mut Walk, ctx: &C) -> Schema {
        or_no_keys(T::describe_flattened(walk, ctx))
    }

    fn identify(&self, identity: &mut Identity, ctx: &C) {
        identity.add(&self.is_some());
        self.iter().for_each(|value| value.identify(identity, ctx));
    }

    fn describe(walk: &mut Walk, ctx: &C) -> Schema {
        Nullable(Plain::<T>::NEW).describe(walk, ctx)
    }

    fn hold_to_rules(&self, cursor: &mut Cursor<'_>, ctx: &C) {
        Nullable(Plain::NEW).validate(self, cursor, ctx);
    }

    fn from_text_so_far(text: String) -> Option<Self> {
        T::from_text_so_far(text).map(Some)
    }

    #[inline]
    fn absent() -> Option<Self> {
        Some(None)
    }
}

#[inline]
fn behind_pointer<T: Decode<C>, C: ?Sized>(cursor: &mut Cursor<'_>, ctx: &C) -> Option<T> {
    // A type that holds itself directly would recur without ever opening a bracket.
    if cursor.memory.pointers > 32 + 4 * cursor.json.position().depth || cursor.memory.is_out_of_stack() {
        cursor.json.halt(crate::json::Error::TooDeep);
        return None;
    }
    cursor.memory.pointers += 1;
    let value = T::decode(cursor, ctx);
    cursor.memory.pointers -= 1;
    value.filter(|_| cursor.allocate(size_of::<T>()))
}

macro_rules! pointers {
    ($($pointer:ident)*) => {$(
        impl<T: Decode<C>, C: ?Sized> Decode<C> for $pointer<T> {
            const NULLABLE: bool = T::NULLABLE;

            #[inline]
            fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
                behind_pointer(cursor, ctx).map(Self::new)
            }

            fn identify(&self, identity: &mut Identity, ctx: &C) {
                T::identify(self, identity, ctx);
            }

            fn describe(walk: &mut Walk, ctx: &C) -> Schema {
                T::describe(walk, ctx)
            }

            fn hold_to_rules(&self, cursor: &mut Cursor<'_>, ctx: &C) {
                T::hold_to_rules(self, cursor, ctx);
            }

            fn from_text_so_far(text: String) -> Option<Self> {
                T::from_text_so_far(text).map(Self::new)
            }

            fn absent() -> Option<Self> {
                T::absent().map(Self::new)
            }
        }

        impl<T: Root> Root for $pointer<T> {
            const NAME: &'static str = T::NAME;
            const EXAMPLES: &'static [Example] = T::EXAMPLES;
        }

        impl<T: Record> Record for $pointer<T> {
            const SHAPE: &'static Shape = T::SHAPE;
        }
    )*};
}

pointers!(Box Rc Arc);

macro_rules! tuples {
    ($($len:literal: $($T:ident $index:tt)*;)*) => {$(
        impl<$($T: Decode<C>,)* C: ?Sized> Decode<C> for ($($T,)*) {
            #[inline]
            fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
                let mut tuple = Tuple::open(cursor)?;
                let items = ($(tuple.read(cursor, ctx, &Plain::<$T>::NEW),)*);
                tuple.close(cursor, $len)?;
                Some(($(items.$index?,)*))
            }

            fn identify(&self, identity: &mut Identity, ctx: &C) {
                $(self.$index.identify(identity, ctx);)*
            }

            fn describe(walk: &mut Walk, ctx: &C) -> Schema {
                tuple([$($T::describe(walk, ctx)),*])
            }

            fn hold_to_rules(&self, cursor: &mut Cursor<'_>, ctx: &C) {
                $(self.$index.hold_to_rules(cursor, ctx);)*
            }
        }
    )*};
}

tuples! {
    1: T0 0;
    2: T0 0 T1 1;
    3: T0 0 T1 1 T2 2;
    4: T0 0 T1 1 T2 2 T3 3;
    5: T0 0 T1 1 T2 2 T3 3 T4 4;
    6: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5;
    7: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6;
    8: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7;
    9: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8;
    10: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9;
    11: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9 T10 10;
    12: T0 0 T1 1 T2 2 T3 3 T4 4 T5 5 T6 6 T7 7 T8 8 T9 9 T10 10 T11 11;
}
