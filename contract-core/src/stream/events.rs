//! The events of a streamed exchange, and the stream that an `async` block's events make.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use futures_core::Stream;

use crate::exchange::{Accepted, Error, Refusal};
use crate::report::Rejection;

/// What a streamed exchange reports. The last event is `Accepted`, `Refused` or `Failed`.
#[derive(Debug)]
pub enum Event<T, P> {
    /// More of the reply. It is provisional.
    Progress(P),
    /// All progress so far is void, as the answer begins again. This holds the reason, unless the
    /// model itself began anew.
    Restart(Option<Rejection>),
    /// The whole reply has passed.
    Accepted(Accepted<T>),
    /// No reply passed.
    Refused(Refusal),
    /// The exchange could not go on. This is never [`Error::Refused`].
    Failed(Error),
}

/// What [`run_streaming`](crate::exchange::Ask::run_streaming) reports while a reply arrives.
#[derive(Debug)]
pub enum Update<P> {
    /// As [`Event::Progress`]: more of the reply, which is provisional.
    Progress(P),
    /// As [`Event::Restart`]: all progress so far is void.
    Restart(Option<Rejection>),
}

/// Where a driver's updates go.
pub(super) trait Listener<P> {
    async fn hear(&mut self, update: Update<P>);
}

impl<P, F: FnMut(Update<P>)> Listener<P> for F {
    async fn hear(&mut self, update: Update<P>) {
        self(update);
    }
}

/// Hands one event at a time from the driver to [`Events`].
pub(super) struct Outbox<E>(Arc<Mutex<Option<E>>>);

impl<E> Outbox<E> {
    fn swap(&self, event: Option<E>) -> Option<E> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), event)
    }
}

impl<T, P> Listener<P> for Outbox<Event<T, P>> {
    /// Waits until the next event is asked for, so a slow reader slows the stream.
    async fn hear(&mut self, update: Update<P>) {
        self.swap(Some(match update {
            Update::Progress(step) => Event::Progress(step),
            Update::Restart(why) => Event::Restart(why),
        }));
        // No waker is needed: `Events` returns the event, and so will be polled again.
        let mut handed_over = false;
        poll_fn(|_| if std::mem::replace(&mut handed_over, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    }
}

/// The events that `F` sends, and then the one that it returns.
pub(super) struct Events<F: Future> {
    driver: Option<Pin<Box<F>>>,
    outbox: Outbox<F::Output>,
}

impl<F: Future> Events<F> {
    pub fn new(driver: impl FnOnce(Outbox<F::Output>) -> F) -> Self {
        let slot = Arc::default();
        Self { driver: Some(Box::pin(driver(Outbox(Arc::clone(&slot))))), outbox: Outbox(slot) }
    }

    /// For a driver that waits for nothing but its outbox.
    pub fn blocking(mut self) -> impl Iterator<Item = F::Output> {
        std::iter::from_fn(move || match Pin::new(&mut self).poll_next(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(event) => event,
            Poll::Pending => None,
        })
    }
}

impl<F: Future> Stream for Events<F> {
    type Item = F::Output;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<F::Output>> {
        let Some(driver) = &mut self.driver else { return Poll::Ready(None) };
        match driver.as_mut().poll(cx) {
            Poll::Ready(last) => {
                self.driver = None;
                Poll::Ready(Some(last))
            }
            Poll::Pending => self.outbox.swap(None).map_or(Poll::Pending, |event| Poll::Ready(Some(event))),
        }
    }
}
