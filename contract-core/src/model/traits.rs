//! A model is any function from a request to a reply.

use std::future::{Ready, ready};

use super::{Reply, Request};

/// Any error that can cross threads.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// A blocking model: a client, a [`Script`](super::Script), or a closure `|request: &Request|` that
/// returns a [`Reply`] or a `Result` of one. `Box<dyn Model>` and `&mut dyn Model` are models too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a blocking model",
    note = "a closure needs its parameter's type written out: `|request: &Request|`",
    note = "to use one model for many requests, take it as `&mut dyn Model`",
    note = "pass a `Script` by reference, and a client in an `Arc` as `&*client`"
)]
pub trait Model {
    /// Sends one request.
    fn call(&mut self, request: &Request) -> Result<Reply, BoxError>;

    /// Fails if no call could answer `request`. A fallback model is asked this before any call.
    fn preflight(&self, _request: &Request) -> Result<(), BoxError> {
        Ok(())
    }
}

/// An async model: a client, a [`Script`](super::Script), or a closure `|request: Request|` that
/// returns a future. To choose one at run time, use [`BoxAsyncModel`](super::BoxAsyncModel).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an async model",
    note = "a closure takes the request by value: `|request: Request| async move {{ ... }}`",
    note = "pass a `Script` by reference, and a client in an `Arc` as `&*client`"
)]
pub trait AsyncModel {
    /// The call in flight.
    type Future: Future<Output: IntoReply>;

    /// Sends one request.
    fn call_async(&mut self, request: Request) -> Self::Future;

    /// Fails if no call could answer `request`. A fallback model is asked this before any call.
    fn preflight(&self, _request: &Request) -> Result<(), BoxError> {
        Ok(())
    }
}

/// What a model function may return: a [`Reply`], or a `Result` of one.
pub trait IntoReply {
    /// The reply, or the function's error.
    fn into_reply(self) -> Result<Reply, BoxError>;
}

impl IntoReply for Reply {
    fn into_reply(self) -> Result<Reply, BoxError> {
        Ok(self)
    }
}

impl<E: Into<BoxError>> IntoReply for Result<Reply, E> {
    fn into_reply(self) -> Result<Reply, BoxError> {
        self.map_err(Into::into)
    }
}

impl<F: FnMut(&Request) -> R, R: IntoReply> Model for F {
    fn call(&mut self, request: &Request) -> Result<Reply, BoxError> {
        self(request).into_reply()
    }
}

impl<F: FnMut(Request) -> R, R: Future<Output: IntoReply>> AsyncModel for F {
    type Future = R;

    fn call_async(&mut self, request: Request) -> R {
        self(request)
    }
}

/// Stands where a request has no fallback model. It is never called.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct NoFallback;

impl Model for NoFallback {
    fn call(&mut self, _: &Request) -> Result<Reply, BoxError> {
        Err("there is no fallback model".into())
    }
}

impl AsyncModel for NoFallback {
    type Future = Ready<Result<Reply, BoxError>>;

    fn call_async(&mut self, request: Request) -> Self::Future {
        ready(self.call(&request))
    }
}
