//! One reply, put together from its pieces.

use super::Delta;
use crate::exchange::{Reply, Usage};
use crate::report::Stop;

pub(super) struct Arriving {
    pub reply: Reply,
    pub stop: Option<Stop>,
    /// Of all the text and arguments that have come.
    pub bytes: usize,
    is_turn: bool,
}

/// What a piece did to the reply.
pub(super) enum Added {
    /// The answer starts, or starts anew.
    Start,
    /// A turn has one more call.
    Call,
    /// More of the text, or of the last call's arguments.
    Text(String),
    /// More of a turn's prose.
    Prose(String),
    /// This reply takes its place.
    Whole(Box<Reply>),
    /// Nothing that is shown.
    Other,
}

impl Arriving {
    pub fn new(is_turn: bool) -> Self {
        Self { reply: Reply::new("", Stop::default()), stop: None, bytes: 0, is_turn }
    }

    pub fn add(&mut self, delta: Delta) -> Added {
        let has_calls = !self.reply.calls().is_empty();
        match delta {
            // A turn's calls discard nothing.
            Delta::Begin(next) if self.is_turn && (has_calls || !next.calls().is_empty()) => {
                let added = if next.calls().is_empty() { Added::Other } else { Added::Call };
                let prose = std::mem::take(&mut self.reply.turn.text);
                self.begin(next);
                self.reply.turn.text = prose;
                added
            }
            Delta::Begin(next) => {
                self.begin(next);
                Added::Start
            }
            Delta::Text(text) if !self.is_turn || has_calls => {
                let turn = &mut self.reply.turn;
                turn.calls.last_mut().map_or(&mut turn.text, |call| &mut call.arguments).push_str(&text);
                self.bytes += text.len();
                Added::Text(text)
            }
            Delta::Prose(_) if !self.is_turn => Added::Other,
            Delta::Text(prose) | Delta::Prose(prose) => {
                self.reply.turn.text.push_str(&prose);
                self.bytes += prose.len();
                Added::Prose(prose)
            }
            Delta::Stop(reason) => {
                self.stop.get_or_insert_with(|| reason.clone()).update(reason);
                Added::Other
            }
            Delta::Usage(usage) => {
                self.reply.usage = usage;
                Added::Other
            }
            Delta::Done(whole) => Added::Whole(Box::new(whole)),
        }
    }

    fn begin(&mut self, mut next: Reply) {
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
pub(crate) fn assemble(deltas: impl Iterator<Item = Delta>, is_turn: bool) -> Option<Reply> {
    let mut so_far = Arriving::new(is_turn);
    deltas.for_each(|delta| drop(so_far.add(delta)));
    so_far.stop.is_some().then(|| so_far.into_reply())
}
