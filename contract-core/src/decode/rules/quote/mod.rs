//! `quote_from(...)`. `within` says where a quote must be, and `place` which occurrence it is given.

mod place;
mod within;

use std::marker::PhantomData;

pub use place::Peers;
pub(crate) use place::Placed;
use schemars::Schema;
pub use within::{InQuote, NamedBy, Passages, Within, source};

use super::Rule;
use super::length::NonEmpty;
use crate::decode::cursor::{Cursor, NOWHERE};
use crate::decode::function::unreadable;
use crate::decode::reader::{Plain, Reader, Rules};
use crate::decode::types::result::RESULT;
use crate::grounding::{Candidates, Quote, is_blank};
use crate::report::text::{quoted, quoted_up_to};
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

pub struct Grounded<T, W, R, const OPTIONS: u8> {
    within: W,
    peers: Peers,
    /// The other rules judge the text as the model wrote it, as a schema validator would.
    text: R,
    quote: PhantomData<fn() -> T>,
}

impl<T, const OPTIONS: u8> Rules<T, Plain<T>, OPTIONS> {
    #[inline]
    pub fn quote_from<W: Within, R>(
        self,
        within: W,
        peers: Peers,
        text: R,
    ) -> Rules<T, Grounded<T, W, R, OPTIONS>, OPTIONS>
    where
        T: Quoted,
    {
        Rules::new(Grounded { within, peers, text, quote: PhantomData })
    }
}

impl<T, W: Within, R, const OPTIONS: u8> Grounded<T, W, R, OPTIONS> {
    const TAKES_NULL: bool = OPTIONS > 0 && OPTIONS != RESULT;

    fn ground(&self, text: &String, cursor: &mut Cursor<'_>, at: usize) -> Option<Quote> {
        if is_blank(text) {
            NonEmpty.check(text, cursor, at);
            return None;
        }
        // A search is costly, and past the cap on faults it would not change the rejection.
        if cursor.can_omit(at, Kind::Ungrounded) {
            return None;
        }
        let passages = self.within.passages(cursor);
        let found = passages.source().and_then(|source| {
            let mut candidates = Candidates::new(source, text)?;
            if let Passages::Quoted(_, spans) = &passages {
                cursor.charge(spans.len());
                candidates.keep_inside(spans.iter().cloned()).then_some(())?;
            }
            Some(place::place(cursor, at, self.peers, source, candidates))
        });
        if found.is_none() && (!matches!(passages, Passages::Unknown) || self.within.is_nowhere(text, cursor)) {
            cursor.fault(at, Code::Ungrounded, |cursor| self.complaint(text, &passages, cursor.may_search_for_hints()));
        }
        found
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
        let (passages, span) = (self.within.passages(cursor), quote.span());
        let is_inside = |outer: &std::ops::Range<usize>| outer.start <= span.start && span.end <= outer.end;
        let is_outside = matches!(&passages, Passages::Quoted(_, spans) if !spans.iter().any(is_inside));
        if let Some(source) = passages.source().filter(|source| !is_outside && source.has_quote(&quote)) {
            cursor.lookups.placed.note(at, self.peers, source, span);
        } else {
            let source = self.within.describe();
            cursor.fault(at, Code::Ungrounded, |_| format!("{} is not at bytes {span:?} of {source}", quoted(&text)));
        }
        Some(T::keep(text, quote))
    }

    fn complaint(&self, text: &str, passages: &Passages<'_>, with_hint: bool) -> String {
        let mut message = format!("{} is not in {}; copy the words exactly", quoted(text), self.within.describe());
        if text.contains("...") || text.contains('…') {
            message.push_str(", leaving nothing out: separate passages need separate quotes");
        }
        if Self::TAKES_NULL {
            message.push_str(", or give null");
        }
        if !with_hint {
            return message;
        }
        if let Some(holder) = self.within.holder(text) {
            message.push_str(&format!(". It is in {holder}"));
        } else if let Passages::Whole(source) = passages
            && let Some(passage) = source.nearest(text)
        {
            message.push_str(&format!(". The nearest passage is {}", quoted_up_to(passage, 200)));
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
        let way_out = if Self::TAKES_NULL { ", or be null if that has no such words" } else { "" };
        schema.note(&format!("It must be copied exactly from {}{way_out}.", self.within.describe()));
        schema
    }

    fn validate(&self, value: &T, cursor: &mut Cursor<'_>, ctx: &C) {
        let text = value.as_ref().to_owned();
        self.text.validate(&text, cursor, ctx);
        self.ground(&text, cursor, NOWHERE);
    }
}
