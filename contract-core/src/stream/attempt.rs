//! One streamed reply, checked and shown as it arrives.

use std::future::poll_fn;
use std::ops::Deref;
use std::pin::pin;

use futures_core::Stream;

use super::arriving::{Added, Arriving};
use super::events::Listener;
use super::turn::{Moment, Shown};
use super::{AsyncStreamModel, Checker, Streamable, Update, Watch};
use crate::exchange::{BoxError, Exchange, Reply, Request};
use crate::model::Resend;
use crate::report::{Rejection, Stop};

/// What the user watches, and where its progress goes.
pub(super) struct Display<W, L> {
    pub watch: W,
    pub listener: L,
}

impl<W, L> Display<W, L> {
    async fn show<P>(&mut self, progress: Vec<P>)
    where
        L: Listener<P>,
    {
        for step in progress {
            self.listener.hear(Update::Progress(step)).await;
        }
    }

    pub async fn restart<T, C: ?Sized>(&mut self, why: Option<Rejection>)
    where
        W: Watch<T, C>,
        L: Listener<W::Progress>,
    {
        self.watch.restart();
        self.listener.hear(Update::Restart(why)).await;
    }
}

/// Reads one reply, or as much of it as it takes to see that it cannot pass. The exchange judges
/// either, so an aborted attempt is repaired, logged and replayed like any other.
pub(super) async fn attempt<T: Streamable<X::Target>, X: Deref, W: Watch<T, X::Target>>(
    exchange: &mut Exchange<T, X>,
    request: Request,
    model: &mut impl AsyncStreamModel,
    display: &mut Display<W, impl Listener<W::Progress>>,
) -> Result<Reply, BoxError> {
    let (span, limits, context) = (exchange.span().clone(), *exchange.limits(), &*exchange.context);
    // A turn's final answer comes after its tools.
    let answer = request.wanted.definitions().last();
    let needs_wrapper = answer.is_some_and(|definition| definition.described.needs_wrapper());
    let name = answer.map(|definition| definition.name.clone()).unwrap_or_default();
    let new_checker = |wrapped| {
        let wrapped = if needs_wrapper { wrapped } else { Some(false) };
        Checker::<T::Checked, _>::with(context).limits(limits).for_exchange(wrapped)
    };
    let mut turn = Shown::of(&request.wanted);
    let (mut checker, mut so_far) = (new_checker(None), Arriving::new(turn.is_some()));
    let (mut failed, mut has_prose) = (false, false);
    let mut deltas = pin!(span.in_scope(|| model.stream_async(request)));
    let whole = loop {
        let next: Option<Result<_, BoxError>> =
            poll_fn(|cx| span.in_scope(|| deltas.as_mut().poll_next(cx)).map_err(Into::into)).await;
        let added = match next {
            Some(Ok(delta)) => so_far.add(delta),
            None if so_far.stop.is_some() => break so_far.into_reply(),
            end => return Err(broken_off(exchange, so_far, end.and_then(Result::err))),
        };
        let mut moment = Moment::MoreArguments;
        match added {
            Added::Whole(whole) => break *whole,
            Added::Call => (checker, moment) = (new_checker(so_far.reply.asked.wrapped), Moment::NextCall),
            Added::Start if so_far.has_stray_call(&name) => failed = true,
            Added::Start => {
                if std::mem::take(&mut has_prose) || !checker.text().is_empty() {
                    display.restart::<T, X::Target>(None).await;
                }
                (checker, failed) = (new_checker(so_far.reply.asked.wrapped), false);
            }
            // Only the answer can end a stream early. Any other call has a verdict of its own.
            Added::Text(text) if turn.as_ref().is_none_or(|turn| turn.is_answer(&so_far.reply)) => {
                failed = failed || checker.push(text).is_err();
                if !failed {
                    let progress = checker.look::<T, W>(&mut display.watch, false);
                    display.show(progress).await;
                }
            }
            Added::Prose(prose) => {
                has_prose = true;
                let progress = Vec::from_iter(display.watch.said(prose));
                display.show(progress).await;
            }
            Added::Text(_) | Added::Other => {}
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

/// Why a stream ended before its reply did. What came is evidence, unless the request is to be sent again.
fn broken_off<T: Streamable<X::Target>, X: Deref>(
    exchange: &mut Exchange<T, X>,
    so_far: Arriving,
    error: Option<BoxError>,
) -> BoxError {
    let (reply, error) = (so_far.into_failed(), error.unwrap_or_else(|| "the stream ended with no stop reason".into()));
    if reply.is_evidence() && !error.is::<Resend>() {
        exchange.keep_unjudged(reply);
    }
    error
}
