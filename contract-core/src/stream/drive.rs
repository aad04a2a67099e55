//! The streaming loop over the exchange.

use std::future::poll_fn;
use std::ops::{ControlFlow, Deref};
use std::pin::pin;

use futures_core::Stream;

use super::arriving::Arriving;
use super::events::{Events, Outbox};
use super::{AsyncStreamModel, Checker, Delta, Event, StreamModel, Watch};
use crate::decode::{Decode, Root};
use crate::exchange::ask::Settings;
use crate::exchange::{Accepted, Ask, Attempt, BoxError, Error, Exchange, Reply, Verify, VerifyAsync};
use crate::model::Ready;

impl<T, X: Deref, V, F> Ask<T, X, V, F> {
    /// Asks `model`, and reports what `watch` sees as the reply arrives. A reply that can no longer
    /// pass is dropped at once, and the policy decides what follows.
    ///
    /// ```
    /// use contract_core::stream::{Event, Views};
    /// use contract_core::{Contract, Script};
    ///
    /// #[derive(Debug, Contract)]
    /// #[contract(partial)]
    /// struct Summary {
    ///     text: String,
    /// }
    ///
    /// let model = Script::new().say(r#"{"text": "All is well."}"#);
    /// for event in Summary::request("Sum it up.").stream(&model, Views::new()) {
    ///     match event {
    ///         Event::Progress(view) => println!("{:?}", view.text.get()),
    ///         Event::Restart(_) => println!("starting again"),
    ///         Event::Accepted(accepted) => assert_eq!(accepted.value.text, "All is well."),
    ///         Event::Refused(refusal) => panic!("{refusal}"),
    ///         Event::Failed(error) => panic!("{error}"),
    ///     }
    /// }
    /// ```
    pub fn stream<W: Watch<T, X::Target>>(
        self,
        model: impl StreamModel,
        watch: W,
    ) -> impl Iterator<Item = Event<T, W::Progress>>
    where
        T: Root + Decode<X::Target>,
        V: Verify<T> + VerifyAsync<T>,
        F: StreamModel,
    {
        let Self { settings, context, verify, fallback, .. } = self;
        Events::new(|outbox| {
            drive(settings, context, verify, Ready(model), Ready(fallback), Audience::new(watch, outbox))
        })
        .blocking()
    }

    /// [`stream`](Self::stream) on any async runtime.
    pub fn stream_async<W: Watch<T, X::Target>>(
        self,
        model: impl AsyncStreamModel,
        watch: W,
    ) -> impl Stream<Item = Event<T, W::Progress>> + Unpin
    where
        T: Root + Decode<X::Target>,
        V: VerifyAsync<T>,
        F: AsyncStreamModel,
    {
        let Self { settings, context, verify, fallback, .. } = self;
        Events::new(|outbox| drive(settings, context, verify, model, fallback, Audience::new(watch, outbox)))
    }
}

struct Audience<T, W, P> {
    watch: W,
    outbox: Outbox<Event<T, P>>,
}

impl<T, W, P> Audience<T, W, P> {
    fn new(watch: W, outbox: Outbox<Event<T, P>>) -> Self {
        Self { watch, outbox }
    }

    async fn show(&mut self, progress: Vec<P>) {
        for step in progress {
            self.outbox.send(Event::Progress(step)).await;
        }
    }
}

async fn drive<T: Root + Decode<X::Target>, X: Deref, W: Watch<T, X::Target>>(
    settings: Settings,
    context: X,
    mut verify: impl VerifyAsync<T>,
    mut model: impl AsyncStreamModel,
    mut fallback: impl AsyncStreamModel,
    mut audience: Audience<T, W, W::Progress>,
) -> Event<T, W::Progress> {
    let outcome: Result<Accepted<T>, Error> = async {
        let mut exchange = Exchange::new(settings, context)?.preflight(|request| fallback.preflight(request))?;
        loop {
            let reply = if exchange.on_fallback() {
                attempt(&mut exchange, &mut fallback, &mut audience).await
            } else {
                attempt(&mut exchange, &mut model, &mut audience).await
            };
            exchange = match exchange.answered(reply)?.verified_by(&mut verify).await?.flow() {
                ControlFlow::Continue(next) => next,
                ControlFlow::Break(outcome) => return outcome,
            };
            let why = exchange.evidence().attempts().last().and_then(Attempt::rejection).cloned();
            audience.watch.restart();
            audience.outbox.send(Event::Restart(why)).await;
        }
    }
    .await;
    match outcome {
        Ok(accepted) => Event::Accepted(accepted),
        Err(Error::Refused(refusal)) => Event::Refused(refusal),
        Err(error) => Event::Failed(error),
    }
}

/// Reads one reply, or as much of it as it takes to see that it cannot pass. The exchange judges
/// either, so an aborted attempt is repaired, logged and replayed like any other.
async fn attempt<T: Root + Decode<X::Target>, X: Deref, W: Watch<T, X::Target>>(
    exchange: &mut Exchange<T, X>,
    model: &mut impl AsyncStreamModel,
    audience: &mut Audience<T, W, W::Progress>,
) -> Result<Reply, BoxError> {
    let (span, limits, request) = (exchange.span().clone(), *exchange.limits(), exchange.request().clone());
    let needs_wrapper = request.wanted.definitions().iter().any(|definition| definition.described.needs_wrapper());
    let context = &*exchange.context;
    let new_checker = |wrapped| Checker::<T, _>::with(context).limits(limits).for_exchange(wrapped);
    let (mut checker, mut so_far, mut doomed) = (new_checker(false), Arriving::new(), false);
    let mut deltas = pin!(span.in_scope(|| model.stream_async(request)));
    let whole = loop {
        let next = poll_fn(|cx| span.in_scope(|| deltas.as_mut().poll_next(cx)).map_err(Into::into)).await;
        match next {
            Some(Ok(Delta::Begin(begun))) => {
                let wrapped = begun.asked.wrapped && needs_wrapper;
                so_far.begin(begun);
                doomed = so_far.has_stray_call(T::NAME);
                if !doomed {
                    if !checker.text().is_empty() {
                        audience.watch.restart();
                        audience.outbox.send(Event::Restart(None)).await;
                    }
                    checker = new_checker(wrapped);
                }
            }
            Some(Ok(Delta::Text(text))) => {
                so_far.push(&text);
                doomed = doomed || checker.push(text).is_err();
                if !doomed {
                    let progress = checker.watch(&mut audience.watch);
                    audience.show(progress).await;
                }
            }
            Some(Ok(Delta::Stop(reason))) => so_far.stop.get_or_insert_with(|| reason.clone()).update(reason),
            Some(Ok(Delta::Usage(usage))) => so_far.reply.usage = usage,
            Some(Ok(Delta::Done(whole))) => break whole,
            None if so_far.stop.is_some() => break so_far.into_reply(),
            end => {
                if let Some(reply) = Some(so_far.into_failed()).filter(Reply::is_evidence) {
                    exchange.keep_unjudged(reply);
                }
                return Err(end.and_then(Result::err).unwrap_or_else(|| "the stream ended with no stop reason".into()));
            }
        }
        // Once the model has stopped, an abort would save nothing, and lose the reason and the usage.
        if doomed && (so_far.stop.is_none() || so_far.bytes > limits.reply_bytes) {
            return Ok(so_far.into_aborted());
        }
    };
    if !doomed {
        let progress = checker.flush(&mut audience.watch);
        audience.show(progress).await;
    }
    Ok(whole)
}
