//! Where a quote must be, or a value stated: a source, the document that a sibling names, or a sibling's quote.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use smallvec::SmallVec;

use crate::decode::cursor::Cursor;
use crate::decode::rules::Id;
use crate::decode::rules::membership::unknown_id;
use crate::decode::shape::{Object, missing_key};
use crate::grounding::Source;

/// Documents by id.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a collection of `Source`s that a `{K}` can choose from",
    note = "use a map whose keys have the sibling field's type, or a slice with an integer sibling"
)]
pub trait Library<K: ?Sized> {
    fn document(&self, id: &K) -> Option<&Source>;

    /// The id of a document that has `quote`, in the words of `name`.
    fn holder(&self, quote: &str, name: Namer<K>) -> Option<String>;
}

/// An id as the model writes it, if its type can tell.
type Namer<K> = fn(&K) -> Option<serde_json::Value>;

const ANOTHER: &str = "another document";

macro_rules! libraries {
    ($([$($param:tt)*] $ty:ty, [$($bound:tt)*];)*) => {$(
        impl<K: ?Sized, Q: Borrow<K>, V: Borrow<Source>, $($param)*> Library<K> for $ty where $($bound)* {
            fn document(&self, id: &K) -> Option<&Source> {
                self.get(id).map(Borrow::borrow)
            }

            fn holder(&self, quote: &str, name: Namer<K>) -> Option<String> {
                let holders = self.iter().filter(|&(_, source)| source.borrow().find(quote).is_some());
                // The least, so that the message does not depend on a hash map's order.
                holders.map(|(id, _)| name(id.borrow()).map_or(ANOTHER.into(), |id| format!("document {id}"))).min()
            }
        }
    )*};
}

libraries! {
    [] BTreeMap<Q, V>, [K: Ord, Q: Ord];
    [S] HashMap<Q, V, S>, [K: Hash + Eq, Q: Hash + Eq, S: BuildHasher];
}

impl<V: Borrow<Source>, K: Copy + TryInto<usize>> Library<K> for [V] {
    fn document(&self, id: &K) -> Option<&Source> {
        self.get((*id).try_into().ok()?).map(Borrow::borrow)
    }

    fn holder(&self, quote: &str, _: Namer<K>) -> Option<String> {
        let index = self.iter().position(|source| source.borrow().find(quote).is_some())?;
        Some(format!("document {index}"))
    }
}

/// The text that a quote must be in, or a value stated in.
pub enum Passages<'s> {
    Whole(&'s Source),
    /// The spans of a sibling's quotes.
    Quoted(Source, SmallVec<[Range<usize>; 1]>),
    /// The sibling has no quote.
    None,
    /// What would tell has a fault of its own.
    Unknown,
}

impl Passages<'_> {
    pub(super) fn source(&self) -> Option<&Source> {
        match self {
            Self::Whole(source) => Some(source),
            Self::Quoted(source, _) => Some(source),
            Self::None | Self::Unknown => None,
        }
    }
}

pub trait Within {
    fn passages<'s, 'a: 's>(&'s self, cursor: &Cursor<'a>) -> Passages<'s>;

    /// Reports why the passages are unknown, and tells whether `quote` is sure to be invented too.
    fn is_nowhere(&self, _quote: &str, _cursor: &mut Cursor<'_>) -> bool {
        true
    }

    /// Names another document that has `quote`.
    fn holder(&self, _quote: &str) -> Option<String> {
        None
    }

    fn describe(&self) -> String {
        "the source text".to_owned()
    }
}

/// Lets `&&Source` and `&Arc<Source>` coerce.
#[inline]
pub fn source(source: &Source) -> &Source {
    source
}

impl Within for &Source {
    #[inline]
    fn passages<'s, 'a: 's>(&'s self, cursor: &Cursor<'a>) -> Passages<'s> {
        Passages::Whole(cursor.lookups.example.unwrap_or(self))
    }
}

/// The name of the sibling that chooses the document. It serves where no reply is at hand.
pub struct NamedBy(pub &'static str);

impl Within for NamedBy {
    fn passages<'s, 'a: 's>(&'s self, cursor: &Cursor<'a>) -> Passages<'s> {
        cursor.lookups.example.map_or(Passages::Unknown, Passages::Whole)
    }

    fn describe(&self) -> String {
        format!("the document that `{}` names", self.0)
    }
}

/// The document that a sibling field names in this reply.
pub struct Chosen<'d, K: ?Sized, L: ?Sized> {
    name: Namer<K>,
    library: &'d L,
    sibling: &'static str,
    source: Result<&'d Source, NoDocument>,
}

enum NoDocument {
    /// The sibling has a fault of its own.
    Reported,
    Unknown {
        at: usize,
    },
    Unnamed {
        object: usize,
    },
}

impl Object<'_, '_> {
    pub fn document<'d, S: Id, L: ?Sized + Library<S::Key>>(
        &self,
        library: &'d L,
        sibling: usize,
        id: &Option<S>,
        name: Namer<S::Key>,
    ) -> Chosen<'d, S::Key, L> {
        let at = self.offset(sibling);
        let source = match id.as_ref().map(Id::key) {
            Some(Some(id)) => library.document(id).ok_or(NoDocument::Unknown { at }),
            Some(None) => Err(NoDocument::Unnamed { object: self.at() }),
            None => Err(NoDocument::Reported),
        };
        Chosen { name, library, sibling: self.key(sibling), source }
    }
}

impl<K: ?Sized, L: ?Sized + Library<K>> Within for Chosen<'_, K, L> {
    fn passages<'s, 'a: 's>(&'s self, cursor: &Cursor<'a>) -> Passages<'s> {
        cursor.lookups.example.or(self.source.as_ref().ok().copied()).map_or(Passages::Unknown, Passages::Whole)
    }

    fn holder(&self, quote: &str) -> Option<String> {
        self.library.holder(quote, self.name)
    }

    fn is_nowhere(&self, quote: &str, cursor: &mut Cursor<'_>) -> bool {
        match self.source {
            Err(NoDocument::Unknown { at }) => unknown_id(cursor, at),
            Err(NoDocument::Unnamed { object }) => missing_key(cursor, object, self.sibling),
            _ => {}
        }
        // If only the wrong id were reported, a policy that repairs ids would retry an invented quote.
        self.holder(quote).is_none()
    }

    fn describe(&self) -> String {
        NamedBy(self.sibling).describe()
    }
}

/// The quotes of a sibling field.
pub struct InQuote {
    key: &'static str,
    /// The offset of its value, or 0 if it has no key. `None` where no reply is at hand.
    at: Option<usize>,
    /// Whether it was read without a fault.
    is_filled: bool,
    has_default: bool,
}

impl InQuote {
    pub const fn named(key: &'static str) -> Self {
        Self { key, at: None, is_filled: false, has_default: false }
    }
}

impl Object<'_, '_> {
    #[inline]
    pub fn in_quote(&self, sibling: usize, is_filled: bool, has_default: bool) -> InQuote {
        InQuote { key: self.key(sibling), at: Some(self.offset(sibling)), is_filled, has_default }
    }
}

impl Within for InQuote {
    fn passages<'s, 'a: 's>(&'s self, cursor: &Cursor<'a>) -> Passages<'s> {
        let Some(at) = self.at.filter(|&at| self.is_filled || self.has_default && !is_given(cursor, at)) else {
            return Passages::Unknown;
        };
        let mut scan = cursor.json.fork(at);
        if is_given(cursor, at) {
            scan.skip();
        }
        match cursor.lookups.placed.within(at..scan.pos()) {
            [] => Passages::None,
            all @ [first, ..] => Passages::Quoted(first.source.clone(), all.iter().map(|it| it.span.clone()).collect()),
        }
    }

    fn is_nowhere(&self, _: &str, _: &mut Cursor<'_>) -> bool {
        self.at.is_none()
    }

    fn describe(&self) -> String {
        format!("the quote in `{}`", self.key)
    }
}

fn is_given(cursor: &Cursor<'_>, at: usize) -> bool {
    at != 0 && cursor.json.byte(at) != b'n'
}
