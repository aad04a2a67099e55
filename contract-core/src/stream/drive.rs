//! The streaming drivers: the exchange's loop, with each reply checked and shown as it arrives.

use std::future::poll_fn;
use std::ops::Deref;
use std::pin::pin;

use futures_core::Stream;

use super::arriving::Arriving;
use super::events::{Events, Outbox};
use super::turn::{Moment, Shown};
use super::{AsyncStreamModel, Checker, Delta, Event, StreamModel, Watch};
use crate::decode::{Decode, Root};
use crate::exchange::{Answer, TurnOutcome};
use crate::exchange::{Ask, BoxError, Caller, Error, Exchange, Reply, Request, Verify, VerifyAsync, drive};
use crate::model::{Ready, Resend};
use crate::report::Stop;

/// What can be streamed: a contract, or a [turn](crate::ToolList::turn). Name it in bounds; its items
/// are not public API.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be streamed with the context `{C}`",
    note = "if the type declares `context(...)`, pass one to the request with `.context(&facts)`",
    note = "to stream calls of tools, ask with `ToolList::turn`"
)]
pub trait Streamable<C: ?Sized = ()>: Answer<C> {
    /// The contract that the answer is held to as it arrives.
    #[doc(hidden)]
    type Checked: Decode<C>;
}

impl<T: Root + Decode<C>, C: ?Sized> Streamable<C> for T {
    type Checked = T;
}

impl<T, A: Root + Decode<C>, C: ?Sized> Streamable<C> for TurnOutcome<T, A> {
    type Checked = A;
}

impl<T, C: ?Sized> Streamable<C> for TurnOutcome<T> {
    // No answer arrives, so any type would do.
    type Checked = bool;
}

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
        T: Streamable<X::Target>,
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
        T: Streamable<X::Target>,
        V: VerifyAsync<T>,
        F: AsyncStreamModel,
    {
        let (ask, verify, fallback) = self.split();
        Events::new(|outbox| last_event(ask, verify, Streaming { model, fallback, display: Display { watch, outbox } }))
    }
}

/// Runs the exchange, while `caller` sends the events before the last.
async fn last_event<T: Streamable<X::Target>, X: Deref, P>(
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
    T: Streamable<X::Target>,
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
        let mut cuts = 0;
        loop {
            let mut request = exchange.request().clone();
            request.sent.cuts = cuts;
            let reply = if exchange.on_fallback() {
                attempt(exchange, request, &mut self.fallback, &mut self.display).await
            } else {
                attempt(exchange, request, &mut self.model, &mut self.display).await
            };
            let Some(resend) = reply.as_ref().err().and_then(|error| error.downcast_ref::<Resend>()) else {
                return reply;
            };
            cuts = resend.cuts;
            self.display.watch.restart();
            self.display.outbox.send(Event::Restart(None)).await;
        }
    }
}

/// Reads one reply, or as much of it as it takes to see that it cannot pass. The exchange judges
/// either, so an aborted attempt is repaired, logged and replayed like any other.
async fn attempt<T: Streamable<X::Target>, X: Deref, W: Watch<T, X::Target>>(
    exchange: &mut Exchange<T, X>,
    request: Request,
    model: &mut impl AsyncStreamModel,
    display: &mut Display<T, W, W::Progress>,
) -> Result<Reply, BoxError> {
    let (span, limits) = (exchange.span().clone(), *exchange.limits());
    // A turn's final answer comes after its tools.
    let answer = request.wanted.definitions().last();
    let needs_wrapper = answer.is_some_and(|definition| definition.described.needs_wrapper());
    let name = answer.map(|definition| definition.name.clone()).unwrap_or_default();
    let mut turn = Shown::of(&request.wanted);
    let context = &*exchange.context;
    let new_checker = |wrapped| {
        Checker::<T::Checked, _>::with(context).limits(limits).for_exchange(if needs_wrapper {
            wrapped
        } else {
            Some(false)
        })
    };
    let (mut checker, mut so_far, mut failed) = (new_checker(None), Arriving::new(), false);
    let mut deltas = pin!(span.in_scope(|| model.stream_async(request)));
    let mut has_prose = false;
    let whole = loop {
        let next: Option<Result<_, BoxError>> =
            poll_fn(|cx| span.in_scope(|| deltas.as_mut().poll_next(cx)).map_err(Into::into)).await;
        let mut moment = Moment::MoreArguments;
        match next {
            Some(Ok(Delta::Begin(begun))) if turn.is_some() && !begun.calls().is_empty() => {
                (checker, moment) = (new_checker(begun.asked.wrapped), Moment::NextCall);
                so_far.begin_beside(begun);
            }
            Some(Ok(Delta::Begin(begun))) if turn.is_some() && !so_far.reply.calls().is_empty() => {
                so_far.begin_beside(begun);
            }
            Some(Ok(Delta::Begin(begun))) => {
                let wrapped = begun.asked.wrapped;
                so_far.begin(begun);
                failed = so_far.has_stray_call(&name);
                if !failed {
                    if std::mem::take(&mut has_prose) || !checker.text().is_empty() {
                        display.watch.restart();
                        display.outbox.send(Event::Restart(None)).await;
                    }
                    checker = new_checker(wrapped);
                }
            }
            Some(Ok(Delta::Text(text))) if turn.is_none() || !so_far.reply.calls().is_empty() => {
                so_far.push(&text);
                // Only the answer can end a stream early. Any other call has a verdict of its own.
                if turn.as_ref().is_none_or(|turn| turn.is_answer(&so_far.reply)) {
                    failed = failed || checker.push(text).is_err();
                    if !failed {
                        let progress = checker.look::<T, W>(&mut display.watch, false);
                        display.show(progress).await;
                    }
                }
            }
            Some(Ok(Delta::Prose(_))) if turn.is_none() => {}
            Some(Ok(Delta::Text(prose) | Delta::Prose(prose))) => {
                so_far.push_prose(&prose);
                has_prose = true;
                let progress = Vec::from_iter(display.watch.said(prose));
                display.show(progress).await;
            }
            Some(Ok(Delta::Stop(reason))) => so_far.stop_for(reason),
            Some(Ok(Delta::Usage(usage))) => so_far.reply.usage = usage,
            Some(Ok(Delta::Done(whole))) => break whole,
            None if so_far.stop.is_some() => break so_far.into_reply(),
            Some(Err(error)) if error.is::<Resend>() => return Err(error),
            end => {
                if let Some(reply) = Some(so_far.into_failed()).filter(Reply::is_evidence) {
                    exchange.keep_unjudged(reply);
                }
                return Err(end.and_then(Result::err).unwrap_or_else(|| "the stream ended with no stop reason".into()));
            }
        }
        if let Some(turn) = &mut turn {
            failed |= so_far.bytes > limits.reply_bytes;
            if !failed && so_far.stop.as_ref().is_none_or(Stop::is_clean) {
                let progress = turn.new_calls(&so_far.reply, moment, exchange, &mut display.watch);
                display.show(progress).await;
            }
        }
        // Once the model has stopped, an abort would save nothing, and lose the reason and the usage.
        if failed && (so_far.stop.is_none() || so_far.bytes > limits.reply_bytes) {
            return Ok(so_far.into_aborted());
        }
    };
    if !failed {
        let mut progress = checker.look::<T, W>(&mut display.watch, true);
        if let Some(turn) = turn.as_mut().filter(|_| whole.stop.is_clean()) {
            // A model may send nothing but the whole reply.
            if !has_prose && !whole.text().is_empty() {
                progress.extend(display.watch.said(whole.text().to_owned()));
            }
            progress.extend(turn.new_calls(&whole, Moment::End, exchange, &mut display.watch));
        }
        display.show(progress).await;
    }
    Ok(whole)
}
