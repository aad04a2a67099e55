//! A recording, as a model for each of the four drivers.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use super::lookup::{Lookup, OnMiss, Track};
use super::streamed::Deltas;
use super::{Batch, Identity, Recording};
use crate::model::{AsyncModel, AsyncStreamModel, BoxError, IntoReply, Model, NoFallback, Reply, Request, StreamModel};

/// A model behind a [`Recording`], of every kind that `M` is. With no `M`, it only replays.
///
/// A reference to it is a model too, which calls a clone of `M`. Pass a closure that has state by value.
#[derive(Clone)]
#[must_use]
pub struct Recorded<M = NoFallback> {
    pub(super) track: Arc<Track>,
    model: M,
}

impl<M> Recorded<M> {
    pub(super) fn new(recording: &Recording, identity: Identity, on_miss: OnMiss, model: M) -> Self {
        Self { track: Arc::new(Track { recording: recording.clone(), identity, on_miss }), model }
    }
}

impl<M> fmt::Debug for Recorded<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Track { recording, identity, .. } = &*self.track;
        f.debug_struct("Recorded").field("recording", recording).field("identity", identity).finish_non_exhaustive()
    }
}

/// A call to a recorded model. It is `Send` if the model's own is.
pub struct Calling<F>(State<F>);

enum State<F> {
    File(std::future::Ready<Result<Reply, BoxError>>),
    Model(Pin<Box<F>>, Lookup),
}

impl<F: Future<Output: IntoReply>> Future for Calling<F> {
    type Output = Result<Reply, BoxError>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        match &mut self.0 {
            State::File(found) => Pin::new(found).poll(context),
            State::Model(call, lookup) => Poll::Ready(lookup.keep(ready!(call.as_mut().poll(context)).into_reply())),
        }
    }
}

/// Implements the four traits for `$wrapper`. From `$this` it reaches its `Recorded`, and the model to call.
macro_rules! models {
    ($wrapper:ty, $inner:ty, [$($param:ident: $($bound:ident)?)?], |$this:ident| $recorded:expr, $model:expr) => {
        impl<$($param: Model $(+ $bound)?)?> Model for $wrapper {
            fn call(&mut self, request: &Request) -> Result<Reply, BoxError> {
                let $this = self;
                let lookup = Lookup::new(&$recorded.track, request);
                lookup.find(request)?.map_or_else(|| lookup.keep($model.call(request)), Ok)
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                let $this = self;
                $recorded.track.preflight(request).and_then(|()| Model::preflight(&$recorded.model, request))
            }
        }

        impl<$($param: AsyncModel $(+ $bound)?)?> AsyncModel for $wrapper {
            type Future = Calling<<$inner as AsyncModel>::Future>;

            fn call_async(&mut self, request: Request) -> Self::Future {
                let $this = self;
                let lookup = Lookup::new(&$recorded.track, &request);
                Calling(match lookup.find(&request).transpose() {
                    Some(found) => State::File(std::future::ready(found)),
                    None => State::Model(Box::pin($model.call_async(request)), lookup),
                })
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                let $this = self;
                $recorded.track.preflight(request).and_then(|()| AsyncModel::preflight(&$recorded.model, request))
            }
        }

        impl<$($param: StreamModel $(+ $bound)?)?> StreamModel for $wrapper {
            type Error = BoxError;
            type Deltas = Deltas<<$inner as StreamModel>::Deltas>;

            fn stream(&mut self, request: &Request) -> Self::Deltas {
                let $this = self;
                Deltas::new(Lookup::new(&$recorded.track, request), request, |request| $model.stream(request))
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                let $this = self;
                $recorded.track.preflight(request).and_then(|()| StreamModel::preflight(&$recorded.model, request))
            }
        }

        impl<$($param: AsyncStreamModel $(+ $bound)?)?> AsyncStreamModel for $wrapper {
            type Error = BoxError;
            type Deltas = Deltas<Pin<Box<<$inner as AsyncStreamModel>::Deltas>>>;

            fn stream_async(&mut self, request: Request) -> Self::Deltas {
                let $this = self;
                let lookup = Lookup::new(&$recorded.track, &request);
                Deltas::new(lookup, request, |request| Box::pin($model.stream_async(request)))
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                let $this = self;
                $recorded.track.preflight(request).and_then(|()| AsyncStreamModel::preflight(&$recorded.model, request))
            }
        }
    };
}

models!(Recorded<M>, M, [M:], |this| this, this.model);
models!(&Recorded<M>, M, [M: Clone], |this| this, this.model.clone());
models!(Batch, NoFallback, [], |this| this.recorded, NoFallback);
models!(&Batch, NoFallback, [], |this| this.recorded, NoFallback);
