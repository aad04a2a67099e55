//! The blocking and the async loop. Neither decides anything.

use std::ops::{ControlFlow, Deref};

use tracing::Instrument;

use super::{Accepted, Answer, Ask, AsyncModel, BoxError, Candidate, Error, Exchange, IntoReply, Model, Reply, Step};
use super::{Verdict, Verify, VerifyAsync};
use crate::report::Fault;

// The bounds on `A` are on the methods: on the block, the compiler would only say that a method
// "cannot be called", and drop the notes that say why.
impl<A, X: Deref, V, F> Ask<A, X, V, F> {
    /// Asks `model`, and blocks until a reply is accepted or the policy gives up.
    pub fn run(self, mut model: impl Model) -> Result<Accepted<A>, Error>
    where
        A: Answer<X::Target>,
        V: Verify<A>,
        F: Model,
    {
        let Self { settings, context, mut verify, mut fallback, .. } = self;
        let mut exchange = Exchange::new(settings, context)?.preflight(|request| fallback.preflight(request))?;
        loop {
            let model: &mut dyn Model = if exchange.on_fallback() { &mut fallback } else { &mut model };
            let reply = exchange.span().in_scope(|| model.call(exchange.request()));
            let verdict = match exchange.answered(reply)? {
                Step::Rejected(verdict) => verdict,
                Step::Checked(candidate) => {
                    let faults = verify.verify(candidate.value());
                    candidate.verified(faults)?
                }
            };
            match verdict.flow() {
                ControlFlow::Continue(next) => exchange = next,
                ControlFlow::Break(outcome) => return outcome,
            }
        }
    }

    /// [`run`](Self::run) on any async runtime. The future is `Send` if its parts are.
    pub async fn run_async(self, mut model: impl AsyncModel) -> Result<Accepted<A>, Error>
    where
        A: Answer<X::Target>,
        V: VerifyAsync<A>,
        F: AsyncModel,
    {
        let Self { settings, context, mut verify, mut fallback, .. } = self;
        let mut exchange = Exchange::new(settings, context)?.preflight(|request| fallback.preflight(request))?;
        loop {
            let (request, span) = (exchange.request().clone(), exchange.span().clone());
            let reply = if exchange.on_fallback() {
                span.in_scope(|| fallback.call_async(request)).instrument(span).await.into_reply()
            } else {
                span.in_scope(|| model.call_async(request)).instrument(span).await.into_reply()
            };
            match exchange.answered(reply)?.verified_by(&mut verify).await?.flow() {
                ControlFlow::Continue(next) => exchange = next,
                ControlFlow::Break(outcome) => return outcome,
            }
        }
    }
}

impl<A: Answer<X::Target>, X: Deref> Exchange<A, X> {
    pub(crate) fn answered(self, reply: Result<Reply, BoxError>) -> Result<Step<A, X>, Error> {
        match reply {
            Ok(reply) => Ok(self.receive(reply)),
            Err(cause) => Err(self.fail(cause)),
        }
    }
}

impl<A, X> Step<A, X> {
    pub(crate) async fn verified_by(self, verify: &mut impl VerifyAsync<A>) -> Result<Verdict<A, X>, Error> {
        match self {
            Self::Rejected(verdict) => Ok(verdict),
            Self::Checked(candidate) => {
                let faults = verify.verify_async(candidate.value()).await;
                candidate.verified(faults)
            }
        }
    }
}

impl<A, X> Candidate<A, X> {
    fn verified(self, faults: Result<Vec<Fault>, BoxError>) -> Result<Verdict<A, X>, Error> {
        match faults {
            Ok(faults) => Ok(self.conclude(faults)),
            Err(cause) => Err(self.fail(cause)),
        }
    }
}

impl<A, X> Verdict<A, X> {
    pub(crate) fn flow(self) -> ControlFlow<Result<Accepted<A>, Error>, Exchange<A, X>> {
        match self {
            Self::Again(exchange) => ControlFlow::Continue(exchange),
            Self::Accepted(accepted) => ControlFlow::Break(Ok(accepted)),
            Self::Refused(refusal) => ControlFlow::Break(Err(refusal.into())),
        }
    }
}
