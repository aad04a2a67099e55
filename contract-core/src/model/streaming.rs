//! A streaming model is any function from a request to the pieces of a reply.

use std::pin::Pin;
use std::task::{Context, Poll};

use futures_core::Stream;

use super::{BoxError, Call, Model, NoFallback, Reply, Request, Script, Turn, Usage, Wanted};
use crate::report::Stop;

/// One piece of a streamed reply.
///
/// A model of your own sends `Text`, then `Stop` and, if it knows it, `Usage`. The built-in readers
/// send `Begin` and `Done` too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delta {
    /// The answer starts, or starts anew. This is the reply without it.
    Begin(Reply),
    /// More of the answer: its text, or the arguments of its call.
    Text(String),
    /// More of the prose of a [turn](crate::ToolList::turn), which may come between its calls.
    /// Before any call, `Text` means the same.
    Prose(String),
    /// Why the model stopped. A stream that never says is an error. Once it is known, the reply is
    /// read to its end, so send it before any text that came with it.
    Stop(Stop),
    /// The tokens so far.
    Usage(Usage),
    /// The whole reply, in place of all before. Nothing follows.
    Done(Reply),
}

/// A blocking model that streams: a client, a [`Script`], or a closure `|request: &Request|` that
/// returns an iterator of `Result<Delta, _>`. Dropping the iterator should end the generation.
pub trait StreamModel {
    /// The error that ends a stream early.
    type Error: Into<BoxError>;
    /// The reply's pieces.
    type Deltas: Iterator<Item = Result<Delta, Self::Error>>;

    /// Sends one request.
    fn stream(&mut self, request: &Request) -> Self::Deltas;

    /// Fails if no call could answer `request`. A fallback model is asked this before any call.
    fn preflight(&self, _request: &Request) -> Result<(), BoxError> {
        Ok(())
    }
}

/// An async model that streams: a client, a [`Script`], or a closure `|request: Request|` that
/// returns a stream of `Result<Delta, _>`. Dropping the stream should end the generation.
pub trait AsyncStreamModel {
    /// The error that ends a stream early.
    type Error: Into<BoxError>;
    /// The reply's pieces.
    type Deltas: Stream<Item = Result<Delta, Self::Error>>;

    /// Sends one request.
    fn stream_async(&mut self, request: Request) -> Self::Deltas;

    /// Fails if no call could answer `request`. A fallback model is asked this before any call.
    fn preflight(&self, _request: &Request) -> Result<(), BoxError> {
        Ok(())
    }
}

impl<F: FnMut(&Request) -> I, I: IntoIterator<Item = Result<Delta, E>>, E: Into<BoxError>> StreamModel for F {
    type Error = E;
    type Deltas = I::IntoIter;

    fn stream(&mut self, request: &Request) -> I::IntoIter {
        self(request).into_iter()
    }
}

impl<F: FnMut(Request) -> S, S: Stream<Item = Result<Delta, E>>, E: Into<BoxError>> AsyncStreamModel for F {
    type Error = E;
    type Deltas = S;

    fn stream_async(&mut self, request: Request) -> S {
        self(request)
    }
}

/// A blocking model or its deltas as async ones that are always ready, so that one driver serves both.
pub struct Ready<T>(pub(crate) T);

impl<T> Unpin for Ready<T> {}

impl<I: Iterator> Stream for Ready<I> {
    type Item = I::Item;

    fn poll_next(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Option<I::Item>> {
        Poll::Ready(self.0.next())
    }
}

impl<M: StreamModel> AsyncStreamModel for Ready<M> {
    type Error = M::Error;
    type Deltas = Ready<M::Deltas>;

    fn stream_async(&mut self, request: Request) -> Self::Deltas {
        Ready(self.0.stream(&request))
    }

    fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        self.0.preflight(request)
    }
}

type Scripted = std::vec::IntoIter<Result<Delta, BoxError>>;

/// Ends a recorded stream that has no more. The driver drops what came of it, and sends the request again.
#[derive(Debug, thiserror::Error)]
#[error("the recorded stream ends before its reply does")]
#[cfg_attr(not(feature = "recording"), allow(dead_code))]
pub(crate) struct Resend {
    /// For the request's `sent`.
    pub cuts: usize,
}

/// The characters of about one token.
const TOKEN: usize = 4;

/// A whole reply in pieces of `chars` characters.
pub(crate) fn in_pieces(request: &Request, reply: Result<Reply, BoxError>, chars: usize) -> Scripted {
    let mut deltas = Vec::new();
    let pieces = |text: &str| text.chars().collect::<Vec<_>>().chunks(chars).map(String::from_iter).collect::<Vec<_>>();
    if let Ok(reply) = &reply {
        if matches!(request.wanted, Wanted::Turn { .. }) && !reply.calls().is_empty() {
            deltas.extend(pieces(reply.text()).into_iter().map(Delta::Prose).map(Ok));
        }
        let mut begun = Reply { turn: Turn::default(), ..reply.clone() };
        let calls = reply.calls().iter().map(|call| (Some(Call::new(&call.id, &call.name, "")), &*call.arguments));
        for (call, answer) in calls.chain(reply.calls().is_empty().then(|| (None, reply.text()))) {
            begun.turn.calls = Vec::from_iter(call);
            deltas.push(Ok(Delta::Begin(begun.clone())));
            deltas.extend(pieces(answer).into_iter().map(Delta::Text).map(Ok));
        }
    }
    deltas.push(reply.map(Delta::Done));
    deltas.into_iter()
}

macro_rules! streamed_in_pieces {
    ($($model:ty),*) => {$(
        impl StreamModel for $model {
            type Error = BoxError;
            type Deltas = Scripted;

            fn stream(&mut self, request: &Request) -> Scripted {
                in_pieces(request, self.call(request), TOKEN)
            }
        }

        impl AsyncStreamModel for $model {
            type Error = BoxError;
            type Deltas = Ready<Scripted>;

            fn stream_async(&mut self, request: Request) -> Self::Deltas {
                Ready(self.stream(&request))
            }
        }
    )*};
}

streamed_in_pieces!(&Script, NoFallback);
