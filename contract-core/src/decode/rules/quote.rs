//! `quote_from(source)` and `quote_from(documents, by = sibling)`.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use schemars::Schema;

use super::Id;
use super::length::NonEmpty;
use super::membership::unknown_id;
use crate::decode::cursor::{Cursor, NOWHERE};
use crate::decode::function::unreadable;
use crate::decode::reader::{Plain, Reader, Rules};
use crate::decode::rules::Rule;
use crate::decode::shape::{Object, missing_key};
use crate::grounding::{Quote, Source, is_blank};
use crate::report::text::{one_line, quoted};
use crate::report::{Code, Kind};
use crate::schema::{Edit, Measure, Walk};

#[diagnostic::on_unimplemented(
    message = "`quote_from` does not fit `{Self}`",
    label = "not a `Quote` or a `String`",
    note = "for a list of quotes, write `inner(quote_from(...))`"
)]
pub trait Quoted: AsRef<str> {
    fn keep(written: String, found: Quote) -> Self;
}

impl Quoted for Quote {
    fn keep(_: String, found: Quote) -> Self {
        found
    }
}

impl Quoted for String {
    fn keep(written: String, _: Quote) -> Self {
        written
    }
}

/// Documents by id.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a collection of `Source`s that a `{K}` can choose from",
    note = "use a map whose keys have the sibling field's type, or a slice with an integer sibling"
)]
pub trait Library<K: ?Sized>: Documents {
    fn document(&self, id: &K) -> Option<&Source>;
}

pub trait Documents {
    fn any_document(&self, test: &mut dyn FnMut(&Source) -> bool) -> bool;
}

macro_rules! libraries {
    ($([$($param:tt)*] $ty:ty, $all:path, [$($key:tt)*] $id:ty, [$($bound:tt)*];)*) => {$(
        impl<V: Borrow<Source>, $($param)*> Documents for $ty {
            fn any_document(&self, test: &mut dyn FnMut(&Source) -> bool) -> bool {
                $all(self).any(|source| test(source.borrow()))
            }
        }

        impl<V: Borrow<Source>, $($param)* $($key)*> Library<$id> for $ty where $($bound)* {
            fn document(&self, id: &$id) -> Option<&Source> {
                self.get(id).map(Borrow::borrow)
            }
        }
    )*};
}

libraries! {
    [Q,] BTreeMap<Q, V>, BTreeMap::values, [K: ?Sized] K, [K: Ord, Q: Borrow<K> + Ord];
    [Q, S,] HashMap<Q, V, S>, HashMap::values, [K: ?Sized] K, [K: Hash + Eq, Q: Borrow<K> + Hash + Eq, S: BuildHasher];
}

impl<V: Borrow<Source>> Documents for [V] {
    fn any_document(&self, test: &mut dyn FnMut(&Source) -> bool) -> bool {
        self.iter().any(|source| test(source.borrow()))
    }
}

impl<V: Borrow<Source>, K: Copy + TryInto<usize>> Library<K> for [V] {
    fn document(&self, id: &K) -> Option<&Source> {
        self.get((*id).try_into().ok()?).map(Borrow::borrow)
    }
}

/// Where a quote must be.
pub trait Within {
    /// `None` if the reply does not name a document that exists.
    fn source(&self) -> Option<&Source>;

    /// Reports what is wrong when there is no source, and tells whether `quote` is invented too.
    fn is_nowhere(&self, _quote: &str, _cursor: &mut Cursor<'_>) -> bool {
        true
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
    fn source(&self) -> Option<&Source> {
        Some(self)
    }
}

/// The name of the sibling that chooses the document. It serves where no reply is at hand.
pub struct NamedBy(pub &'static str);

impl Within for NamedBy {
    fn source(&self) -> Option<&Source> {
        None
    }

    fn describe(&self) -> String {
        format!("the document that `{}` names", self.0)
    }
}

/// The document that a sibling field names in this reply.
pub struct Chosen<'d, L: ?Sized> {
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
    ) -> Chosen<'d, L> {
        let at = self.offset(sibling);
        let source = match id.as_ref().map(Id::key) {
            Some(Some(id)) => library.document(id).ok_or(NoDocument::Unknown { at }),
            Some(None) => Err(NoDocument::Unnamed { object: self.at() }),
            None => Err(NoDocument::Reported),
        };
        Chosen { library, sibling: self.key(sibling), source }
    }
}

impl<L: ?Sized + Documents> Within for Chosen<'_, L> {
    fn source(&self) -> Option<&Source> {
        self.source.as_ref().ok().copied()
    }

    fn is_nowhere(&self, quote: &str, cursor: &mut Cursor<'_>) -> bool {
        match self.source {
            Err(NoDocument::Unknown { at }) => unknown_id(cursor, at),
            Err(NoDocument::Unnamed { object }) => missing_key(cursor, object, self.sibling),
            _ => {}
        }
        // If only the wrong id were reported, a policy that repairs ids would retry an invented quote.
        !self.library.any_document(&mut |source| source.find(quote).is_some())
    }

    fn describe(&self) -> String {
        NamedBy(self.sibling).describe()
    }
}

pub struct Grounded<T, W, R, const OPTIONS: u8> {
    within: W,
    /// The other rules judge the text as the model wrote it, as a schema validator would.
    text: R,
    quote: PhantomData<fn() -> T>,
}

impl<T, const OPTIONS: u8> Rules<T, Plain<T>, OPTIONS> {
    #[inline]
    pub fn quote_from<W: Within, R>(self, within: W, text: R) -> Rules<T, Grounded<T, W, R, OPTIONS>, OPTIONS>
    where
        T: Quoted,
    {
        Rules::new(Grounded { within, text, quote: PhantomData })
    }
}

impl<T, W: Within, R, const OPTIONS: u8> Grounded<T, W, R, OPTIONS> {
    fn ground(&self, text: &String, cursor: &mut Cursor<'_>, at: usize) -> Option<Quote> {
        if is_blank(text) {
            NonEmpty.check(text, cursor, at);
            return None;
        }
        // A search is costly, and past the cap on faults it would not change the rejection.
        if cursor.can_omit(at, Kind::Ungrounded) {
            return None;
        }
        let source = cursor.lookups.example.or(self.within.source());
        let quote = source.and_then(|source| source.quote(text));
        if quote.is_none() && (source.is_some() || self.within.is_nowhere(text, cursor)) {
            cursor.fault(at, Code::Ungrounded, |_| self.complaint(text, source));
        }
        quote
    }

    /// Reads a [`Quote`] as serde wrote it, and holds it to its span.
    fn read_stored<C: ?Sized>(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<T>
    where
        T: Quoted,
        R: Reader<C, Value = String>,
    {
        let at = cursor.json.pos();
        cursor.skip();
        let quote = serde_json::from_str::<Quote>(cursor.json.since(at));
        let quote = quote.map_err(|error| unreadable(cursor, at, &error)).ok()?;
        let text = quote.as_str().to_owned();
        cursor.validating(at.into(), |cursor| self.text.validate(&text, cursor, ctx));
        if !self.within.source().is_some_and(|source| source.has_quote(&quote)) {
            let (span, source) = (quote.span(), self.within.describe());
            cursor.fault(at, Code::Ungrounded, |_| format!("{} is not at bytes {span:?} of {source}", quoted(&text)));
        }
        Some(T::keep(text, quote))
    }

    fn complaint(&self, text: &str, source: Option<&Source>) -> String {
        let mut message = format!("{} is not in {}; copy the words exactly", quoted(text), self.within.describe());
        if text.contains("...") || text.contains('…') {
            message.push_str(", leaving nothing out: separate passages need separate quotes");
        }
        if OPTIONS > 0 {
            message.push_str(", or give null");
        }
        if let Some(passage) = source.and_then(|source| source.nearest(text)) {
            message.push_str(&format!(". The nearest passage is {}", one_line(serde_json::Value::from(passage), 200)));
        }
        message
    }
}

impl<C: ?Sized, T: Quoted, W: Within, R: Reader<C, Value = String>, const OPTIONS: u8> Reader<C>
    for Grounded<T, W, R, OPTIONS>
{
    type Value = T;

    fn read(&self, cursor: &mut Cursor<'_>, ctx: &C) -> Option<T> {
        let at = cursor.json.pos();
        if cursor.lookups.is_stored && cursor.json.peek() == b'{' {
            return self.read_stored(cursor, ctx);
        }
        let text = self.text.read(cursor, ctx).filter(|_| !cursor.json.halted())?;
        let quote = self.ground(&text, cursor, at)?;
        // Matching ignores padding, which must not make up the length either.
        let min = self.text.shortest();
        if quote.chars().take(min).count() < min {
            cursor.fault(at, Code::Length, |_| {
                format!(
                    "expected {}, but the passage is only {}",
                    Measure::CHARACTERS.between(min, usize::MAX),
                    quoted(&quote)
                )
            });
        }
        Some(T::keep(text, quote))
    }

    fn describe(&self, walk: &mut Walk, ctx: &C) -> Schema {
        let mut schema = self.text.describe(walk, ctx);
        Rule::<String>::describe(&NonEmpty, &mut schema);
        let way_out = if OPTIONS > 0 { ", or null if it has no such words" } else { "" };
        schema.note(&format!("Copied exactly from {}{way_out}.", self.within.describe()));
        schema
    }

    fn validate(&self, value: &T, cursor: &mut Cursor<'_>, ctx: &C) {
        let text = value.as_ref().to_owned();
        self.text.validate(&text, cursor, ctx);
        self.ground(&text, cursor, NOWHERE);
    }
}
