//! The verify step. The structs only fill a type parameter of [`Ask`](super::Ask), so they are hidden.

use super::BoxError;
use crate::report::Fault;

/// A verify step that the blocking drivers can run.
#[diagnostic::on_unimplemented(message = "an async verify step needs `run_async` or `stream_async`")]
pub trait Verify<A> {
    /// The faults that `value` has, or why that cannot be told.
    fn verify(&mut self, value: &A) -> Result<Vec<Fault>, BoxError>;
}

/// A verify step that the async drivers can run.
pub trait VerifyAsync<A> {
    /// The faults that `value` has, or why that cannot be told.
    fn verify_async(&mut self, value: &A) -> impl Future<Output = Result<Vec<Fault>, BoxError>>;
}

/// No verify step.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct NoVerify;

/// The closure given to [`Ask::verify`](super::Ask::verify).
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Direct<F>(pub(super) F);

/// The closure given to [`Ask::verify_async`](super::Ask::verify_async).
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Awaited<F>(pub(super) F);

impl<A> Verify<A> for NoVerify {
    fn verify(&mut self, _: &A) -> Result<Vec<Fault>, BoxError> {
        Ok(Vec::new())
    }
}

impl<A, F: FnMut(&A) -> Result<Vec<Fault>, E>, E: Into<BoxError>> Verify<A> for Direct<F> {
    fn verify(&mut self, value: &A) -> Result<Vec<Fault>, BoxError> {
        (self.0)(value).map_err(Into::into)
    }
}

impl<A> VerifyAsync<A> for NoVerify {
    async fn verify_async(&mut self, value: &A) -> Result<Vec<Fault>, BoxError> {
        self.verify(value)
    }
}

impl<A, F: FnMut(&A) -> Result<Vec<Fault>, E>, E: Into<BoxError>> VerifyAsync<A> for Direct<F> {
    async fn verify_async(&mut self, value: &A) -> Result<Vec<Fault>, BoxError> {
        self.verify(value)
    }
}

// With `AsyncFnMut`, a closure that borrows a local makes its task fail to compile: "implementation
// of `Send` is not general enough". The future of an `AsyncFnOnce` does not borrow from the closure.
impl<A, F: AsyncFnOnce(&A) -> Result<Vec<Fault>, E> + Clone, E: Into<BoxError>> VerifyAsync<A> for Awaited<F> {
    async fn verify_async(&mut self, value: &A) -> Result<Vec<Fault>, BoxError> {
        self.0.clone()(value).await.map_err(Into::into)
    }
}
