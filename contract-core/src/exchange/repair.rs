//! The messages that ask for a repair. Earlier turns are never edited, as that would void a provider's
//! signatures on them.

use super::cut::Cut;
use super::{Call, Message, Reply, ToolResult, Wanted};
use crate::decode::Limits;
use crate::report::{Code, Fault, Rejection, Segment, StopClass};

pub(super) const CALL_AGAIN: &str = "Call again, with this corrected.";
const WRITE_AGAIN: &str = "Send the whole reply again, corrected: only the JSON.";
const REPLY_AGAIN: &str = "Reply again, with this corrected.";
const NOT_RUN: &str = "This call was not run. Call again.";

/// A complaint with fewer bytes than this could say nothing of use.
const SHORTEST_COMPLAINT: usize = 128;

pub(super) fn turns(
    reply: &Reply,
    rejection: &Rejection,
    wanted: &Wanted,
    cut: Option<Cut>,
    limits: &Limits,
) -> Vec<Message> {
    if reply.stop.is_transient() {
        return Vec::new();
    }
    let again = match wanted {
        Wanted::Turn { .. } if reply.calls().is_empty() => REPLY_AGAIN,
        Wanted::Value(_) if !reply.answers_by_call() => WRITE_AGAIN,
        _ => CALL_AGAIN,
    };
    let advice = match cut {
        Some(Cut::List) => " Leave no item out.",
        Some(Cut::Fixed) if reply.stop.class() == StopClass::Truncated => " Make it shorter.",
        _ => "",
    };
    let complaint = format!("{rejection}\n{again}{advice}");
    let answer = match reply.calls() {
        _ if !can_be_echoed(reply, rejection) => None,
        [] => Some(Message::user(&complaint)),
        [call] if !matches!(wanted, Wanted::Calls(_)) => Some(Message::ToolResults(vec![failed(call, &complaint)])),
        calls => results(calls, rejection, limits.complaint_bytes).map(Message::ToolResults),
    };
    answer.map_or_else(|| vec![Message::user(complaint)], |answer| vec![reply.to_message(), answer])
}

/// A result for each call, as providers demand, with that call's faults while `bytes` last. There
/// are none if the calls are too many for that.
fn results(calls: &[Call], rejection: &Rejection, bytes: usize) -> Option<Vec<ToolResult>> {
    let mut room = bytes.checked_sub(calls.len() * NOT_RUN.len()).filter(|&room| room >= SHORTEST_COMPLAINT)?;
    let in_a_call =
        |fault: &Fault| matches!(fault.path().segments(), [Segment::Index(index), ..] if *index < calls.len());
    let results = calls.iter().enumerate().map(|(index, call)| {
        let of_the_turn = rejection.faults().iter().filter(|fault| !in_a_call(fault)).cloned();
        let own: Vec<_> =
            of_the_turn.chain(rejection.faults().iter().filter_map(|fault| fault.of_item(index))).collect();
        if own.is_empty() || room < SHORTEST_COMPLAINT {
            return failed(call, NOT_RUN);
        }
        let complaint = Rejection::new("", rejection.stop().clone(), own, room).to_string();
        room = room.saturating_sub(complaint.len());
        failed(call, &format!("{complaint}\n{CALL_AGAIN}"))
    });
    Some(results.collect())
}

fn failed(call: &Call, content: &str) -> ToolResult {
    ToolResult::new(&call.id, &call.name, content).error()
}

/// Providers refuse a turn that is cut off or empty, or whose calls they cannot parse. A huge one
/// would be paid for again.
fn can_be_echoed(reply: &Reply, rejection: &Rejection) -> bool {
    const FLOOD: usize = 256;
    let raw = rejection.raw();
    reply.stop.is_clean()
        && (!reply.calls().is_empty() || !raw.trim().is_empty())
        && raw.len() - raw.trim_end().len() < FLOOD
        && rejection.faults().iter().all(|fault| fault.code() != Code::TooLarge)
        && reply.calls().iter().all(|call| call.arguments.is_empty() || call.object().is_some())
}
