//! Following a turn: its prose, each call as it completes, and the final answer.

use std::ops::Deref;

use serde::de::IgnoredAny;

use super::watch::Prefix;
use super::{Pace, Provisional, Text, Watch};
use crate::exchange::{Answer, CallVerdict, Exchange, Reply, TurnOutcome, Wanted};
use crate::report::{Stop, StopClass};

/// Follows a [turn](crate::ToolList::turn). `W` follows its final answer.
#[derive(Clone, Debug, Default)]
pub struct TurnWatch<W = Text>(W);

impl TurnWatch {
    /// Shows any final answer as raw text.
    pub fn new() -> Self {
        Self::default()
    }
}

impl<W> TurnWatch<W> {
    /// Shows the final answer through `watch`, such as [`Views`](super::Views).
    pub fn with_answer(watch: W) -> Self {
        Self(watch)
    }
}

/// One step of a streamed turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TurnProgress<T, P = String> {
    /// More prose.
    Said(String),
    /// A call is complete. Do not run it yet: a bad stop reason may still void it.
    Called(Provisional<CallVerdict<T>>),
    /// More of the final answer.
    Answer(P),
}

impl<T, A, C: ?Sized, W: Watch<A, C>> Watch<TurnOutcome<T, A>, C> for TurnWatch<W> {
    type Progress = TurnProgress<T, W::Progress>;

    fn look(&mut self, prefix: &Prefix<'_, C>) -> Vec<Self::Progress> {
        self.0.look(prefix).into_iter().map(TurnProgress::Answer).collect()
    }

    fn restart(&mut self) {
        self.0.restart();
    }

    fn said(&mut self, prose: String) -> Option<Self::Progress> {
        Some(TurnProgress::Said(prose))
    }

    fn called(&mut self, index: usize, alone: TurnOutcome<T, A>) -> Option<Self::Progress> {
        let TurnOutcome::Called { mut calls, .. } = alone else { return None };
        calls.pop().map(|item| TurnProgress::Called(Provisional { index, item }))
    }
}

/// How much of a turn has been shown.
pub(super) struct Shown {
    /// The name of the final answer.
    answer: Option<String>,
    calls: usize,
    /// Of the first call that has not been shown.
    pace: Pace,
}

/// What has just happened to the calls of a turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    MoreArguments,
    NextCall,
    End,
}

impl Shown {
    pub fn of(wanted: &Wanted) -> Option<Self> {
        let Wanted::Turn { answer, .. } = wanted else { return None };
        Some(Self { answer: answer.clone(), calls: 0, pace: Pace::default() })
    }

    /// Whether what is arriving is the final answer, with no call before it.
    pub fn is_answer(&self, reply: &Reply) -> bool {
        matches!(reply.calls(), [only] if Some(&only.name) == self.answer.as_ref())
    }

    /// The calls that are newly complete, in order. Some servers interleave calls, so before the end
    /// only whole JSON shows that one is.
    pub fn new_calls<T: Answer<X::Target>, X: Deref, W: Watch<T, X::Target>>(
        &mut self,
        reply: &Reply,
        moment: Moment,
        exchange: &Exchange<T, X>,
        watch: &mut W,
    ) -> Vec<W::Progress> {
        let mut progress = Vec::new();
        while let Some(call) = reply.calls().get(self.calls) {
            let at_once = moment == Moment::NextCall;
            let is_complete = moment == Moment::End
                || !call.name.is_empty()
                    && (at_once || call.arguments.ends_with('}'))
                    && self.pace.is_due(call.arguments.len(), at_once)
                    && serde_json::from_str::<IgnoredAny>(&call.arguments).is_ok();
            if !is_complete {
                break;
            }
            if Some(&call.name) != self.answer.as_ref() {
                let alone =
                    Reply { asked: reply.asked, ..Reply::calling([call.clone()], Stop::new(StopClass::Clean, "")) };
                progress.extend(exchange.peek(&alone).and_then(|outcome| watch.called(self.calls, outcome)));
            }
            (self.calls, self.pace) = (self.calls + 1, Pace::default());
        }
        progress
    }
}
