//! The turns that ask for a repair. They only ever append: providers sign what came before.

use super::{Message, Reply, ToolResult, Wanted};
use crate::contract::Limits;
use crate::report::{Code, Fault, Rejection, Segment};

pub(super) fn turns(reply: &Reply, rejection: &Rejection, wanted: &Wanted, limits: &Limits) -> Vec<Message> {
    // Anthropic's advice for this stop is to send the same request again.
    if reply.stop.as_str() == "schema_enforcement_failed" {
        return Vec::new();
    }
    let by_call = reply.asked.as_call || !reply.calls().is_empty() || !matches!(wanted, Wanted::Value(_));
    let again = if by_call {
        "Call again, with this corrected."
    } else {
        "Send the whole reply again, corrected: only the JSON."
    };
    let complaint = |rejection: &Rejection| format!("{rejection}\n{again}");
    if !can_be_echoed(reply, rejection) {
        return vec![Message::user(complaint(rejection))];
    }
    if reply.calls().is_empty() {
        return vec![reply.to_message(), Message::user(complaint(rejection))];
    }
    let indexed = reply.calls().len() > 1 || matches!(wanted, Wanted::Calls(_));
    let of_the_turn = || {
        let in_a_call = |fault: &Fault| matches!(fault.path().segments(), [Segment::Index(index), ..] if *index < reply.calls().len());
        rejection.faults().iter().filter(move |fault| !in_a_call(fault)).cloned()
    };
    // Providers demand one result for each call.
    let results = reply.calls().iter().enumerate().map(|(index, call)| {
        let own: Vec<_> =
            of_the_turn().chain(rejection.faults().iter().filter_map(|fault| fault.of_item(index))).collect();
        let content = if !indexed {
            complaint(rejection)
        } else if own.is_empty() {
            "This call was not run, since the turn was rejected. Send all calls again.".to_owned()
        } else {
            complaint(&Rejection::new("", reply.stop.clone(), own, limits.complaint_bytes))
        };
        ToolResult::new(&call.id, &call.name, content).error()
    });
    vec![reply.to_message(), Message::ToolResults(results.collect())]
}

/// A cut-off or empty turn is refused by providers, and a huge one would be paid for again.
fn can_be_echoed(reply: &Reply, rejection: &Rejection) -> bool {
    const FLOOD: usize = 256;
    let raw = rejection.raw();
    reply.stop.is_clean()
        && (!reply.calls().is_empty() || !raw.trim().is_empty())
        && raw.len() - raw.trim_end().len() < FLOOD
        && rejection.faults().iter().all(|fault| fault.code() != Code::TooLarge)
}
