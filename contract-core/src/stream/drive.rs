//! The streaming drivers: the exchange's loop, with each reply checked and shown as it arrives.

use std::ops::Deref;

use futures_core::Stream;

use super::attempt::{Display, attempt};
use super::events::{Events, Listener};
use super::{AsyncStreamModel, Event, StreamModel, Update, Watch};
use crate::decode::{Decode, Root};
use crate::exchange::{Accepted, Answer, Ask, BoxError, Error, Exchange, Reply, Request, TurnOutcome};
use crate::exchange::{Caller, Verify, VerifyAsync, drive, finish_blocking};
use crate::model::{Ready, Resend};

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
    /// [`run`](Self::run), which tells `show` what `watch` sees as the reply arrives. A reply that can no
    /// longer pass is dropped at once, and the policy decides what follows.
    ///
    /// ```
    /// use contract_core::stream::{Text, Update};
    /// use contract_core::{Contract, Script};
    ///
    /// let model = Script::new().say("[1, 2, 3]");
    /// let accepted = Vec::<u8>::request("Count.").run_streaming(&model, Text::new(), |update| match update {
    ///     Update::Progress(text) => print!("{text}"),
    ///     Update::Restart(_) => println!("starting again"),
    /// })?;
    /// assert_eq!(accepted.value, [1, 2, 3]);
    /// # Ok::<(), contract_core::Error>(())
    /// ```
    pub fn run_streaming<W: Watch<T, X::Target>>(
        self,
        model: impl StreamModel,
        watch: W,
        show: impl FnMut(Update<W::Progress>),
    ) -> Result<Accepted<T>, Error>
    where
        T: Streamable<X::Target>,
        V: Verify<T> + VerifyAsync<T>,
        F: StreamModel,
    {
        finish_blocking(self.map_fallback(Ready).run_heard(Ready(model), watch, show))
    }

    /// [`run_streaming`](Self::run_streaming) on any async runtime. Where `show` would have to wait, use
    /// [`stream_async`](Self::stream_async).
    pub async fn run_streaming_async<W: Watch<T, X::Target>>(
        self,
        model: impl AsyncStreamModel,
        watch: W,
        show: impl FnMut(Update<W::Progress>),
    ) -> Result<Accepted<T>, Error>
    where
        T: Streamable<X::Target>,
        V: VerifyAsync<T>,
        F: AsyncStreamModel,
    {
        self.run_heard(model, watch, show).await
    }

    /// [`run_streaming`](Self::run_streaming) as an iterator, whose last event is the result. Dropping it
    /// ends the exchange.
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
        Events::new(|outbox| last_event(self.map_fallback(Ready).run_heard(Ready(model), watch, outbox))).blocking()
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
        Events::new(|outbox| last_event(self.run_heard(model, watch, outbox)))
    }

    async fn run_heard<W: Watch<T, X::Target>>(
        self,
        model: impl AsyncStreamModel,
        watch: W,
        listener: impl Listener<W::Progress>,
    ) -> Result<Accepted<T>, Error>
    where
        T: Streamable<X::Target>,
        V: VerifyAsync<T>,
        F: AsyncStreamModel,
    {
        let (ask, verify, fallback) = self.split();
        drive(ask, verify, Streaming { model, fallback, display: Display { watch, listener } }).await
    }
}

async fn last_event<T, P>(exchange: impl Future<Output = Result<Accepted<T>, Error>>) -> Event<T, P> {
    match exchange.await {
        Ok(accepted) => Event::Accepted(accepted),
        Err(Error::Refused(refusal)) => Event::Refused(refusal),
        Err(error) => Event::Failed(error),
    }
}

struct Streaming<M, F, D> {
    model: M,
    fallback: F,
    display: D,
}

impl<T, X: Deref, M, F, W, L> Caller<T, X> for Streaming<M, F, Display<W, L>>
where
    T: Streamable<X::Target>,
    M: AsyncStreamModel,
    F: AsyncStreamModel,
    W: Watch<T, X::Target>,
    L: Listener<W::Progress>,
{
    fn preflight_fallback(&self, request: &Request) -> Result<(), BoxError> {
        self.fallback.preflight(request)
    }

    async fn call(&mut self, exchange: &mut Exchange<T, X>) -> Result<Reply, BoxError> {
        if let Some(why) = exchange.evidence().attempts().last().map(|attempt| attempt.rejection().cloned()) {
            self.display.restart::<T, X::Target>(why).await;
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
            self.display.restart::<T, X::Target>(None).await;
        }
    }
}
