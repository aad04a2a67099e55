//! Replies that were cut short. Asked again, a model makes its answer fit by leaving items out,
//! and no check can tell that a list has lost some.

use serde::de::IgnoredAny;

use super::{Definition, Reply, Wanted};
use crate::decode::Limits;
use crate::report::{Code, Rejection, StopClass};
use crate::schema::can_lose_items;

/// What a reply that ran out of room was to hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cut {
    /// Any number of items.
    List,
    /// A fixed set of values, all of which a shorter reply must still have.
    Fixed,
}

impl Cut {
    pub(super) fn of(reply: &Reply, rejection: &Rejection, wanted: &Wanted, limits: &Limits) -> Option<Self> {
        is_cut(reply, rejection, wanted, limits)
            .then(|| if holds_a_list(reply, wanted) { Self::List } else { Self::Fixed })
    }
}

/// Whether `reply` ran out of room, or shows signs of it.
fn is_cut(reply: &Reply, rejection: &Rejection, wanted: &Wanted, limits: &Limits) -> bool {
    let mut codes = rejection.faults().iter().map(|fault| fault.code());
    let ends_unfinished = || match reply.calls() {
        [] => is_unfinished(reply.text()),
        calls => calls.iter().any(|call| is_unfinished(&call.arguments)),
    };
    if codes.clone().any(|code| code == Code::TooLarge) {
        // Whitespace after a whole value can go with no loss.
        let (all, written) = (rejection.raw().len(), rejection.raw().trim_ascii_end().len());
        return all - written <= limits.whitespace || written > limits.reply_bytes || ends_unfinished();
    }
    match reply.stop.class() {
        StopClass::Truncated => true,
        StopClass::Clean => ends_unfinished(),
        // We ended it ourselves, so it was cut only if truncation is its sole fault.
        StopClass::Aborted => codes.all(|code| code == Code::Truncated),
        StopClass::Declined => false,
        StopClass::Unknown if reply.stop.is_transient() => false,
        // A list of calls has no closing bracket to show that it is whole.
        StopClass::Unknown => takes_many_calls(reply, wanted) && !reply.calls().is_empty() || ends_unfinished(),
    }
}

/// Whether `text` ends inside its first array or object, be that after prose or a code fence.
fn is_unfinished(text: &str) -> bool {
    let json = text.find(['[', '{']).map(|start| text[start..].trim_end_matches(|c: char| c == '`' || c <= ' '));
    json.is_some_and(|json| serde_json::from_str::<IgnoredAny>(json).is_err_and(|error| error.is_eof()))
}

/// Whether an answer could leave items out and still pass.
fn holds_a_list(reply: &Reply, wanted: &Wanted) -> bool {
    // Of a turn's tools, only those that were called are part of its answer.
    let is_part = |definition: &&Definition| {
        !matches!(wanted, Wanted::Turn { .. }) || reply.calls().iter().any(|call| call.name == definition.name())
    };
    takes_many_calls(reply, wanted)
        || wanted
            .definitions()
            .iter()
            .filter(is_part)
            .any(|definition| can_lose_items(definition.described.annotated.as_value()))
}

/// Whether `reply` is a list of calls, of any length.
fn takes_many_calls(reply: &Reply, wanted: &Wanted) -> bool {
    match wanted {
        Wanted::Turn { answer, .. } => reply.calls().iter().any(|call| Some(&call.name) != answer.as_ref()),
        _ => matches!(wanted, Wanted::Calls(_)),
    }
}
