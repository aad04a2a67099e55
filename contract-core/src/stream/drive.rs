//! The streaming drivers: the exchange's loop, with each reply checked and shown as it arrives.

use std::future::poll_fn;
use std::ops::Deref;
use std::pin::pin;

use futures_core::Stream;

use super::arriving::Arriving;
use super::events::{Events, Outbox};
use super::{AsyncStreamModel, Checker, Delta, Event, StreamModel, Watch};
use crate::decode::{Decode, Root};
use crate::exchange::{Ask, BoxError, Caller, Error, Exchange, Reply, Request, Verify, VerifyAsync, drive};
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
        let (ask, verify, fallback) = self.split();
        Events::new(|outbox| {
            last_event(
                ask,
                verify,
                Streaming { model: Ready(model), fallback: Ready(fallback), display: Display { watch, outbox } },
            )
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
        let (ask, verify, fallback) = self.split();
        Events::new(|outbox| last_event(ask, verify, Streaming { model, fallback, display: Display { watch, outbox } }))
    }
}

/// Runs the exchange, while `caller` sends the events before the last.
async fn last_event<T: Root + Decode<X::Target>, X: Deref, P>(
    ask: Ask<T, X>,
    verify: impl VerifyAsync<T>,
    caller: impl Caller<T, X>,
) -> Event<T, P> {
    match drive(ask, verify, caller).await {
        Ok(accepted) => Event::Accepted(accepted),
        Err(Error::Refused(refusal)) => Event::Refused(refusal),
        Err(error) => Event::Failed(error),
    }
}

/// What the user watches, and where its progress goes.
struct Display<T, W, P> {
    watch: W,
    outbox: Outbox<Event<T, P>>,
}

impl<T, W, P> Display<T, W, P> {
    async fn show(&mut self, progress: Vec<P>) {
        for step in progress {
            self.outbox.send(Event::Progress(step)).await;
        }
    }
}

struct Streaming<M, F, D> {
    model: M,
    fallback: F,
    display: D,
}

impl<T, X: Deref, M, F, W, P> Caller<T, X> for Streaming<M, F, Display<T, W, P>>
where
    T: Root + Decode<X::Target>,
    M: AsyncStreamModel,
    F: AsyncStreamModel,
    W: Watch<T, X::Target, Progress = P>,
{
    fn preflight_fallback(&self, request: &Request) -> Result<(), BoxError> {
        self.fallback.preflight(request)
    }

    async fn call(&mut self, exchange: &mut Exchange<T, X>) -> Result<Reply, BoxError> {
        if let Some(why) = exchange.evidence().attempts().last().map(|attempt| attempt.rejection().cloned()) {
            self.display.watch.restart();
            self.display.outbox.send(Event::Restart(why)).await;
        }
        if exchange.on_fallback() {
            attempt(exchange, &mut self.fallback, &mut self.display).await
        } else {
            attempt(exchange, &mut self.model, &mut self.display).await
        }
    }
}

/// Reads one reply, or as much of it as it takes to see that it cannot pass. The exchange judges
/// either, so an aborted attempt is repaired, logged and replayed like any other.
async fn attempt<T: Root + Decode<X::Target>, X: Deref, W: Watch<T, X::Target>>(
    exchange: &mut Exchange<T, X>,
    model: &mut impl AsyncStreamModel,
    display: &mut Display<T, W, W::Progress>,
) -> Result<Reply, BoxError> {
    let (span, limits, request) = (exchange.span().clone(), *exchange.limits(), exchange.request().clone());
    let needs_wrapper = request.wanted.definitions().iter().any(|definition| definition.described.needs_wrapper());
    let name = request.wanted.definitions().first().map(|definition| definition.name.clone()).unwrap_or_default();
    let context = &*exchange.context;
    let new_checker = |wrapped| {
        Checker::<T, _>::with(context).limits(limits).for_exchange(if needs_wrapper { wrapped } else { Some(false) })
    };
    let (mut checker, mut so_far, mut failed) = (new_checker(None), Arriving::new(), false);
    let mut deltas = pin!(span.in_scope(|| model.stream_async(request)));
    let whole = loop {
        let next = poll_fn(|cx| span.in_scope(|| deltas.as_mut().poll_next(cx)).map_err(Into::into)).await;
        match next {
            Some(Ok(Delta::Begin(begun))) => {
                let wrapped = begun.asked.wrapped;
                so_far.begin(begun);
                failed = so_far.has_stray_call(&name);
                if !failed {
                    if !checker.text().is_empty() {
                        display.watch.restart();
                        display.outbox.send(Event::Restart(None)).await;
                    }
                    checker = new_checker(wrapped);
                }
            }
            Some(Ok(Delta::Text(text))) => {
                so_far.push(&text);
                failed = failed || checker.push(text).is_err();
                if !failed {
                    let progress = checker.watch(&mut display.watch);
                    display.show(progress).await;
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
        if failed && (so_far.stop.is_none() || so_far.bytes > limits.reply_bytes) {
            return Ok(so_far.into_aborted());
        }
    };
    if !failed {
        let progress = checker.flush(&mut display.watch);
        display.show(progress).await;
    }
    Ok(whole)
}
