//! Models that are chosen at run time.
//!
//! The impls name `dyn Model`, since one for every `Box<M>` or `&mut M` would overlap that for
//! closures. The other traits have associated types, which the structs here erase.

use std::fmt;
use std::marker::PhantomData;
use std::pin::Pin;
use std::task::{Context, Poll};

use futures_core::Stream;

use super::{AsyncModel, AsyncStreamModel, BoxError, Delta, IntoReply, Model, Reply, Request, StreamModel};

macro_rules! pointers_to_models {
    ($($pointer:ty),*) => {$(
        impl Model for $pointer {
            fn call(&mut self, request: &Request) -> Result<Reply, BoxError> {
                (**self).call(request)
            }

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                (**self).preflight(request)
            }
        }
    )*};
}

pointers_to_models!(Box<dyn Model + '_>, Box<dyn Model + Send + '_>, Box<dyn Model + Send + Sync + '_>);
pointers_to_models!(&mut (dyn Model + '_), &mut (dyn Model + Send + '_), &mut (dyn Model + Send + Sync + '_));

type BoxFuture<'a> = Pin<Box<dyn Future<Output = Result<Reply, BoxError>> + Send + 'a>>;
type BoxIterator<'a> = Box<dyn Iterator<Item = Result<Delta, BoxError>> + 'a>;
type BoxStream<'a> = Pin<Box<dyn Stream<Item = Result<Delta, BoxError>> + Send + 'a>>;

/// Any [`AsyncModel`] that is `Send`, as one type. A reference `&mut` to it is a model too.
///
/// ```
/// use contract_core::exchange::BoxAsyncModel;
/// use contract_core::{Reply, Request, Script};
///
/// let script = Script::new().say("[1]");
/// let models = [BoxAsyncModel::new(&script), BoxAsyncModel::new(|_: Request| async { Reply::new("[2]", "stop") })];
/// ```
pub struct BoxAsyncModel<'a>(Box<dyn AsyncModel<Future = BoxFuture<'a>> + Send + 'a>);

/// Any [`StreamModel`], as one type. A reference `&mut` to it is a model too.
pub struct BoxStreamModel<'a>(Box<dyn StreamModel<Error = BoxError, Deltas = BoxIterator<'a>> + 'a>);

/// Any [`AsyncStreamModel`] that is `Send`, as one type. A reference `&mut` to it is a model too.
pub struct BoxAsyncStreamModel<'a>(Box<dyn AsyncStreamModel<Error = BoxError, Deltas = BoxStream<'a>> + Send + 'a>);

impl<'a> BoxAsyncModel<'a> {
    /// Boxes `model`, and each of its futures.
    pub fn new(model: impl AsyncModel<Future: Send + 'a> + Send + 'a) -> Self {
        Self(Box::new(Erased(model, PhantomData)))
    }
}

impl<'a> BoxStreamModel<'a> {
    /// Boxes `model`, and each of its iterators.
    pub fn new(model: impl StreamModel<Deltas: 'a> + 'a) -> Self {
        Self(Box::new(Erased(model, PhantomData)))
    }
}

impl<'a> BoxAsyncStreamModel<'a> {
    /// Boxes `model`, and each of its streams.
    pub fn new(model: impl AsyncStreamModel<Deltas: Send + 'a> + Send + 'a) -> Self {
        Self(Box::new(Erased(model, PhantomData)))
    }
}

/// Implements the trait for the box and for `&mut` of it, by passing each call on.
macro_rules! forward {
    ($boxed:ident: $model:ident $items:tt) => {
        impl fmt::Debug for $boxed<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($boxed)).finish_non_exhaustive()
            }
        }

        forward!(@impl $boxed<'a>, $model $items);
        forward!(@impl &mut $boxed<'a>, $model $items);
    };
    (@impl $ty:ty, $model:ident { $($item:tt)* }) => {
        impl<'a> $model for $ty {
            $($item)*

            fn preflight(&self, request: &Request) -> Result<(), BoxError> {
                self.0.preflight(request)
            }
        }
    };
}

forward!(BoxAsyncModel: AsyncModel {
    type Future = BoxFuture<'a>;

    fn call_async(&mut self, request: Request) -> Self::Future {
        self.0.call_async(request)
    }
});

forward!(BoxStreamModel: StreamModel {
    type Error = BoxError;
    type Deltas = BoxIterator<'a>;

    fn stream(&mut self, request: &Request) -> Self::Deltas {
        self.0.stream(request)
    }
});

forward!(BoxAsyncStreamModel: AsyncStreamModel {
    type Error = BoxError;
    type Deltas = BoxStream<'a>;

    fn stream_async(&mut self, request: Request) -> Self::Deltas {
        self.0.stream_async(request)
    }
});

/// A model whose futures, streams and errors are boxed.
struct Erased<'a, M>(M, PhantomData<&'a ()>);

impl<'a, M: AsyncModel<Future: Send + 'a>> AsyncModel for Erased<'a, M> {
    type Future = BoxFuture<'a>;

    fn call_async(&mut self, request: Request) -> Self::Future {
        let call = self.0.call_async(request);
        Box::pin(async move { call.await.into_reply() })
    }

    fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        self.0.preflight(request)
    }
}

impl<'a, M: StreamModel<Deltas: 'a>> StreamModel for Erased<'a, M> {
    type Error = BoxError;
    type Deltas = BoxIterator<'a>;

    fn stream(&mut self, request: &Request) -> Self::Deltas {
        let mut deltas = self.0.stream(request);
        Box::new(std::iter::from_fn(move || Some(deltas.next()?.map_err(Into::into))))
    }

    fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        self.0.preflight(request)
    }
}

impl<'a, M: AsyncStreamModel<Deltas: Send + 'a>> AsyncStreamModel for Erased<'a, M> {
    type Error = BoxError;
    type Deltas = BoxStream<'a>;

    fn stream_async(&mut self, request: Request) -> Self::Deltas {
        Box::pin(BoxErrors(Box::pin(self.0.stream_async(request))))
    }

    fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        self.0.preflight(request)
    }
}

struct BoxErrors<S>(Pin<Box<S>>);

impl<S: Stream<Item = Result<Delta, E>>, E: Into<BoxError>> Stream for BoxErrors<S> {
    type Item = Result<Delta, BoxError>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.0.as_mut().poll_next(cx).map_err(Into::into)
    }
}
