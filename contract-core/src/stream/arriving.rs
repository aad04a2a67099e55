//! One reply, put together from its pieces.

use crate::exchange::{Reply, Usage};
use crate::report::Stop;

pub(super) struct Arriving {
    pub reply: Reply,
    pub stop: Option<Stop>,
    /// Of all the text and arguments that have come.
    pub bytes: usize,
}

impl Arriving {
    pub fn new() -> Self {
        Self { reply: Reply::new("", Stop::default()), stop: None, bytes: 0 }
    }

    pub fn begin(&mut self, mut next: Reply) {
        // Discarded text takes its stop reason with it, but its tokens were still spent.
        if !self.reply.text().is_empty() {
            self.stop = None;
        }
        if next.usage == Usage::default() {
            next.usage = self.reply.usage;
        }
        // An earlier call is kept, and is checked with this one.
        self.reply.turn.calls.append(&mut next.turn.calls);
        next.turn.calls = std::mem::take(&mut self.reply.turn.calls);
        next.turn.native = None;
        self.reply = next;
    }

    /// [`begin`](Self::begin) for a call of a turn, which discards nothing.
    pub fn begin_beside(&mut self, next: Reply) {
        let prose = std::mem::take(&mut self.reply.turn.text);
        self.begin(next);
        self.reply.turn.text = prose;
    }

    pub fn push_prose(&mut self, text: &str) {
        self.reply.turn.text.push_str(text);
        self.bytes += text.len();
    }

    /// Adds to the arguments of the last call, or else to the text.
    pub fn push(&mut self, text: &str) {
        let turn = &mut self.reply.turn;
        turn.calls.last_mut().map_or(&mut turn.text, |call| &mut call.arguments).push_str(text);
        self.bytes += text.len();
    }

    pub fn stop_for(&mut self, reason: Stop) {
        self.stop.get_or_insert_with(|| reason.clone()).update(reason);
    }

    /// Whether there is a call that is not the one call of `tool`. A name may be yet to come.
    pub fn has_stray_call(&self, tool: &str) -> bool {
        match self.reply.calls() {
            [] => false,
            [only] => !only.name.is_empty() && only.name != tool,
            _ => true,
        }
    }

    /// The reply of a stream that failed. Counts are final only once the model has stopped.
    pub fn into_failed(mut self) -> Reply {
        self.reply.usage.incomplete |= self.stop.is_none() || self.reply.usage.total() == 0;
        self.into_reply()
    }

    pub fn into_aborted(mut self) -> Reply {
        self.reply.usage.incomplete = true;
        Reply { stop: Stop::ABORTED, ..self.reply }
    }

    pub fn into_reply(self) -> Reply {
        Reply { stop: self.stop.into(), ..self.reply }
    }
}

/// The reply of a stream that has ended with no `Done`, if it said why it stopped.
#[cfg(feature = "recording")]
pub(crate) fn assemble(deltas: impl Iterator<Item = super::Delta>, is_turn: bool) -> Option<Reply> {
    use super::Delta;

    let mut so_far = Arriving::new();
    for delta in deltas {
        match delta {
            Delta::Begin(next) if is_turn && !(next.calls().is_empty() && so_far.reply.calls().is_empty()) => {
                so_far.begin_beside(next);
            }
            Delta::Begin(next) => so_far.begin(next),
            Delta::Text(text) => so_far.push(&text),
            Delta::Prose(prose) if is_turn => so_far.push_prose(&prose),
            Delta::Stop(reason) => so_far.stop_for(reason),
            Delta::Usage(usage) => so_far.reply.usage = usage,
            Delta::Prose(_) | Delta::Done(_) => {}
        }
    }
    so_far.stop.is_some().then(|| so_far.into_reply())
}
