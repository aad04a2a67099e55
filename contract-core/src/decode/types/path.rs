//! File paths. Any string is one, and the file system is never asked.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use schemars::Schema;

use super::MapKey;
use crate::decode::Decode;
use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::rules::Text;
use crate::schema::Walk;

macro_rules! paths {
    ($($ty:ty),*) => {$(
        impl<C: ?Sized> Decode<C> for $ty {
            fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
                String::decode(cursor, ctx).map(|text| PathBuf::from(text).into())
            }

            fn from_text_so_far(text: String) -> Option<Self> {
                Some(PathBuf::from(text).into())
            }

            /// By components, as paths are compared.
            fn identify(&self, identity: &mut Identity, _: &C) {
                identity.add(&self.iter().count());
                self.iter().for_each(|component| identity.add(component));
            }

            fn describe(walk: &mut Walk, ctx: &C) -> Schema {
                String::describe(walk, ctx)
            }
        }

        impl MapKey for $ty {}

        /// Only a default can be other than UTF-8.
        impl Text for $ty {
            fn text(&self) -> &str {
                self.to_str().unwrap_or_default()
            }
        }
    )*};
}

paths!(PathBuf, Box<Path>, Rc<Path>, Arc<Path>);
