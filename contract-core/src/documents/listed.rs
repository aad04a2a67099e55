//! The reply to one window: its items, and what tells each from those of other windows.

use std::borrow::Cow;
use std::ops::Range;

use schemars::Schema;
use smallvec::SmallVec;

use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::rules::unique::identify_written;
use crate::decode::{Decode, Root};
use crate::exchange::{BoxError, VerifyAsync};
use crate::report::{Fault, Rejection};
use crate::schema::Walk;

pub(super) type WindowReply<T> = Listed<Result<T, Rejection>>;

/// To the model and the journal, this is a `Vec<R>`.
pub(super) struct Listed<R> {
    pub items: Vec<R>,
    pub marks: Vec<Mark>,
}

/// It is taken from the reply's text, so a rejected item has one too.
pub(super) struct Mark {
    /// All that the item says, apart from its quotes.
    pub values: Box<[u8]>,
    /// Where its quotes are in the whole source, in order.
    pub quotes: SmallVec<[Range<usize>; 2]>,
}

impl<T: Root> Root for Listed<Result<T, Rejection>> {
    const NAME: &'static str = <Vec<Result<T, Rejection>>>::NAME;

    fn examples() -> Vec<(&'static str, Cow<'static, str>)> {
        T::examples().into_iter().map(|(input, reply)| (input, format!("[{reply}]").into())).collect()
    }
}

impl<R: Decode<C>, C: ?Sized> Decode<C> for Listed<R> {
    fn decode(cursor: &mut Cursor<'_>, ctx: &C) -> Option<Self> {
        let start = cursor.json.pos();
        let items = Vec::decode(cursor, ctx).filter(|_| !cursor.json.halted())?;
        Some(Self { items, marks: marks(cursor, start) })
    }

    fn identify(&self, identity: &mut Identity, ctx: &C) {
        self.items.identify(identity, ctx);
    }

    fn describe(walk: &mut Walk, ctx: &C) -> Schema {
        Vec::<R>::describe(walk, ctx)
    }
}

/// For the items of the list at `start`, which has been read.
fn marks(cursor: &Cursor<'_>, start: usize) -> Vec<Mark> {
    let quotes_in = |text| cursor.lookups.placed.within(text).iter().filter_map(|it| it.source.in_whole(&it.span));
    let (mut marks, mut scan) = (Vec::new(), cursor.json.fork(start));
    if scan.peek() != b'[' || scan.open().is_none() {
        return marks;
    }
    scan.until(b']', |scan| {
        scan.peek();
        let (start, mut values) = (scan.pos(), Identity::default());
        identify_written(scan, &mut values, &|at| quotes_in(at..at + 1).next().is_some());
        let mut quotes: SmallVec<_> = quotes_in(start..scan.pos()).collect();
        quotes.sort_unstable_by_key(|span: &Range<usize>| (span.start, span.end));
        marks.push(Mark { values: values.bytes().into(), quotes });
    });
    marks
}

/// The user's verify step, which knows only the items.
pub(super) struct OfItems<V>(pub V);

impl<R, V: VerifyAsync<Vec<R>>> VerifyAsync<Listed<R>> for OfItems<V> {
    async fn verify_async(&mut self, listed: &Listed<R>) -> Result<Vec<Fault>, BoxError> {
        self.0.verify_async(&listed.items).await
    }
}
