//! The one loop over an [`Exchange`]. The drivers differ only in their [`Caller`].

use std::ops::Deref;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use tracing::Instrument;

use super::{Accepted, Answer, Ask, AsyncModel, BoxError, Error, Exchange, IntoReply, Model, Reply, Request, Step};
use super::{Direct, Verdict, Verify, VerifyAsync};

// The bounds on `A` are on the methods: on the block, the compiler would only say that a method
// "cannot be called", and drop the notes that say why.
impl<A, X: Deref, V, F> Ask<A, X, V, F> {
    /// Asks `model`, and blocks until a reply is accepted or the policy gives up.
    pub fn run(self, model: impl Model) -> Result<Accepted<A>, Error>
    where
        A: Answer<X::Target>,
        V: Verify<A>,
        F: Model,
    {
        let (ask, mut verify, fallback) = self.split();
        finish_blocking(drive(ask, Direct(|value: &A| verify.verify(value)), Blocking { model, fallback }))
    }

    /// [`run`](Self::run) on any async runtime. The future is `Send` if its parts are.
    pub async fn run_async(self, model: impl AsyncModel) -> Result<Accepted<A>, Error>
    where
        A: Answer<X::Target>,
        V: VerifyAsync<A>,
        F: AsyncModel,
    {
        let (ask, verify, fallback) = self.split();
        drive(ask, verify, Async { model, fallback }).await
    }
}

/// Gets replies from a first model and its fallback.
pub(crate) trait Caller<A, X> {
    /// Fails if the fallback model could never answer `request`.
    fn preflight_fallback(&self, request: &Request) -> Result<(), BoxError>;

    /// Sends the exchange's next request to the model whose turn it is.
    async fn call(&mut self, exchange: &mut Exchange<A, X>) -> Result<Reply, BoxError>;
}

/// Asks, checks and verifies, until a reply is accepted or the policy gives up.
pub(crate) async fn drive<A: Answer<X::Target>, X: Deref>(
    ask: Ask<A, X>,
    mut verify: impl VerifyAsync<A>,
    mut caller: impl Caller<A, X>,
) -> Result<Accepted<A>, Error> {
    let mut exchange = ask.start()?;
    // Better to fail now than after the first model has been paid for.
    if let Err(cause) = caller.preflight_fallback(exchange.request()) {
        return Err(exchange.fail(cause));
    }
    loop {
        let reply = match caller.call(&mut exchange).await {
            Ok(reply) => reply,
            Err(cause) => return Err(exchange.fail(cause)),
        };
        let verdict = match exchange.receive(reply) {
            Step::Rejected(verdict) => verdict,
            Step::Checked(candidate) => match verify.verify_async(candidate.value()).await {
                Ok(faults) => candidate.conclude(faults),
                Err(cause) => return Err(candidate.fail(cause)),
            },
        };
        match verdict {
            Verdict::Again(next) => exchange = next,
            Verdict::Accepted(accepted) => return Ok(accepted),
            Verdict::Refused(refusal) => return Err(refusal.into()),
        }
    }
}

/// For a future whose steps all block, so that the first poll finishes it and no runtime is needed.
pub(crate) fn finish_blocking<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

struct Blocking<M, F> {
    model: M,
    fallback: F,
}

impl<A, X, M: Model, F: Model> Caller<A, X> for Blocking<M, F> {
    fn preflight_fallback(&self, request: &Request) -> Result<(), BoxError> {
        self.fallback.preflight(request)
    }

    async fn call(&mut self, exchange: &mut Exchange<A, X>) -> Result<Reply, BoxError> {
        let model: &mut dyn Model = if exchange.on_fallback() { &mut self.fallback } else { &mut self.model };
        exchange.span().in_scope(|| model.call(exchange.request()))
    }
}

struct Async<M, F> {
    model: M,
    fallback: F,
}

impl<A, X, M: AsyncModel, F: AsyncModel> Caller<A, X> for Async<M, F> {
    fn preflight_fallback(&self, request: &Request) -> Result<(), BoxError> {
        self.fallback.preflight(request)
    }

    async fn call(&mut self, exchange: &mut Exchange<A, X>) -> Result<Reply, BoxError> {
        let (request, span) = (exchange.request().clone(), exchange.span().clone());
        if exchange.on_fallback() {
            span.in_scope(|| self.fallback.call_async(request)).instrument(span).await.into_reply()
        } else {
            span.in_scope(|| self.model.call_async(request)).instrument(span).await.into_reply()
        }
    }
}
