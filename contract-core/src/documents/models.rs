//! Adapters that let one async loop drive every kind of model.

use std::future;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, Scope};

use futures_channel::oneshot::{self, Canceled, Receiver};
use futures_util::future::{TryFutureExt, UnwrapOrElse};
use tracing::Span;

use crate::model::{AsyncModel, BoxError, Model, Ready, Reply, Request};

type Outcome = Result<Reply, BoxError>;

/// A model that all windows call. It is locked while a call starts, and not while that runs.
pub(super) struct Shared<M>(Mutex<M>);

impl<M> Shared<M> {
    pub fn new(model: M) -> Self {
        Self(Mutex::new(model))
    }

    fn lock(&self) -> MutexGuard<'_, M> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M: AsyncModel> AsyncModel for &Shared<M> {
    type Future = M::Future;

    fn call_async(&mut self, request: Request) -> M::Future {
        self.lock().call_async(request)
    }

    fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        self.lock().preflight(request)
    }
}

/// A blocking model, called on this thread.
impl<M: Model> AsyncModel for Ready<M> {
    type Future = future::Ready<Outcome>;

    fn call_async(&mut self, request: Request) -> Self::Future {
        future::ready(self.0.call(&request))
    }

    fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        self.0.preflight(request)
    }
}

/// A blocking model, of which a clone makes each call on a thread of its own.
pub(super) struct Threaded<'scope, 'env, M>(pub &'scope Scope<'scope, 'env>, pub M);

impl<'scope, M: Model + Clone + Send + 'scope> AsyncModel for Threaded<'scope, '_, M> {
    type Future = UnwrapOrElse<Receiver<Outcome>, fn(Canceled) -> Outcome>;

    fn call_async(&mut self, request: Request) -> Self::Future {
        let ((sender, receiver), mut model, span) = (oneshot::channel(), self.1.clone(), Span::current());
        // A thread that cannot start drops the sender, which the receiver reports.
        drop(Builder::new().spawn_scoped(self.0, move || drop(sender.send(span.in_scope(|| model.call(&request))))));
        receiver.unwrap_or_else(|_| Err("the call's thread did not start, or did not finish".into()))
    }

    fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        self.1.preflight(request)
    }
}
