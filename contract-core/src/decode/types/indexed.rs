//! `IndexMap` and `IndexSet`. They keep the order written, but like their `Eq`, `unique` ignores it.

use std::hash::{BuildHasher, Hash};

use indexmap::{IndexMap, IndexSet};
use schemars::{Schema, json_schema};

use super::list::{Collection, Gather, collection, into_set, lists, read_items};
use super::map::{MapKey, describe, maps, read_entries};
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::reader::{Plain, Reader};
use crate::decode::rules::{Length, Unit, unique};
use crate::decode::{Decode, Root};
use crate::schema::Walk;

lists! {
    [S] IndexSet<T, S>, [T: Hash + Eq, S: BuildHasher + Default], into_set, usize::MAX, ordered: false, { "uniqueItems": true };
}

maps! {
    [K, S] IndexMap<K, T, S>, [K: Hash + Eq, S: BuildHasher + Default];
}
