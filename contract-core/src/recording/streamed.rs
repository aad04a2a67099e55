//! Streams, from the file or on their way into it.
//!
//! A stream that is dropped early is kept piece by piece, since its repair depends on where it was cut. If a replay
//! reads past those pieces, the driver is told to send the request again, and gets the next entry or the model.

use std::borrow::{Borrow, Cow};
use std::iter;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures_core::Stream;

use super::line::{Line, Outcome, Piece};
use super::lookup::{Lookup, Unwritten};
use super::store::Slot;
use crate::exchange::Unfinished;
use crate::model::{BoxError, Delta, Reply, Request, Resend, Wanted, in_pieces};
use crate::stream::assemble;

type Item = Result<Delta, BoxError>;
type Replayed = Box<dyn Iterator<Item = Item> + Send>;

/// A whole reply is shown in about this many pieces at most.
const PIECES: usize = 256;

/// The pieces of a recorded model's reply.
pub struct Deltas<S>(Source<S>);

enum Source<S> {
    File(Replayed),
    Model(S, Box<Tape>),
}

impl<S> Deltas<S> {
    pub(super) fn new<R: Borrow<Request>>(lookup: Lookup, request: R, ask: impl FnOnce(R) -> S) -> Self {
        Self(match replay(&lookup, request.borrow()) {
            Ok(Some(deltas)) => Source::File(deltas),
            Err(error) => Source::File(Box::new(iter::once(Err(error)))),
            Ok(None) => {
                let Request { wanted, sent, .. } = request.borrow();
                let is_turn = matches!(wanted, Wanted::Turn { .. });
                let tape = Box::new(Tape { lookup, is_turn, cuts: sent.cuts, pieces: Vec::new() });
                Source::Model(ask(request), tape)
            }
        })
    }

    /// Passes on what the model sent. After its last item, the model's stream is dropped.
    fn pass<E: Into<BoxError>>(&mut self, next: Option<Result<Delta, E>>) -> Option<Item> {
        let Source::Model(_, tape) = &mut self.0 else { return None };
        let item = tape.take(next.map(|next| next.map_err(Into::into)));
        if matches!(item, None | Some(Err(_) | Ok(Delta::Done(_)))) {
            tape.pieces.clear();
            self.0 = Source::File(Box::new(iter::empty()));
        }
        item
    }
}

fn replay(lookup: &Lookup, request: &Request) -> Result<Option<Replayed>, BoxError> {
    let cuts = request.sent.cuts;
    let cut = lookup.track.recording.store().get(lookup.key, Slot::Cut(cuts))?;
    if let Some(Line { outcome: Outcome::Cut(pieces), .. }) = cut {
        let deltas = pieces.into_owned().into_iter().map(Piece::into_delta).map(Ok);
        return Ok(Some(Box::new(deltas.chain([Err(Resend { cuts: cuts + 1 }.into())]))));
    }
    Ok(lookup.find(request)?.map(|reply| -> Replayed {
        // With its stop known, the reply is read to its end, and so is judged as it was when it came.
        let (stop, chars) = (Delta::Stop(reply.stop.clone()), (reply.raw().len() + reply.text().len()) / PIECES);
        Box::new(iter::once(Ok(stop)).chain(in_pieces(request, Ok(reply), chars.max(4))))
    }))
}

/// What a model has sent of a reply that has not ended.
struct Tape {
    lookup: Lookup,
    is_turn: bool,
    cuts: usize,
    pieces: Vec<Piece>,
}

impl Tape {
    fn take(&mut self, next: Option<Item>) -> Option<Item> {
        if self.is_overtaken() {
            return Some(Err(Resend { cuts: self.cuts }.into()));
        }
        match next {
            Some(Ok(Delta::Done(reply))) => Some(self.finish(reply)),
            Some(Ok(delta)) => {
                self.pieces.extend(Piece::of(&delta));
                Some(Ok(delta))
            }
            Some(Err(error)) => {
                self.lookup.note(&*error);
                Some(Err(error))
            }
            None => {
                assemble(self.pieces.iter().cloned().map(Piece::into_delta), self.is_turn).map(|all| self.finish(all))
            }
        }
    }

    /// Whether another call has recorded this request meanwhile. A later run will see that one's reply.
    fn is_overtaken(&self) -> bool {
        let store = self.lookup.track.recording.store();
        [Slot::Reply, Slot::Cut(self.cuts)].into_iter().any(|slot| store.has(self.lookup.key, slot))
    }

    fn finish(&self, reply: Reply) -> Item {
        match self.lookup.keep_first(&reply) {
            Ok(None) => Ok(Delta::Done(reply)),
            Ok(Some(_)) => Err(Resend { cuts: self.cuts }.into()),
            // What came in pieces, the driver keeps as evidence by itself.
            Err(error) => Err(Unwritten { error, reply: self.pieces.is_empty().then_some(Unfinished(reply)) }.into()),
        }
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        if !self.pieces.is_empty() {
            self.lookup.keep_aside(Slot::Cut(self.cuts), &Outcome::Cut(Cow::Borrowed(&self.pieces)));
        }
    }
}

impl<S: Iterator<Item = Result<Delta, E>>, E: Into<BoxError>> Iterator for Deltas<S> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        let next = match &mut self.0 {
            Source::File(deltas) => return deltas.next(),
            Source::Model(deltas, _) => deltas.next(),
        };
        self.pass(next)
    }
}

impl<S: Stream<Item = Result<Delta, E>>, E: Into<BoxError>> Stream for Deltas<Pin<Box<S>>> {
    type Item = Item;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Item>> {
        let next = match &mut self.0 {
            Source::File(deltas) => return Poll::Ready(deltas.next()),
            Source::Model(deltas, _) => ready!(deltas.as_mut().poll_next(context)),
        };
        Poll::Ready(self.pass(next))
    }
}
