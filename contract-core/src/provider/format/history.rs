//! Helpers for mending a history where a provider would refuse what a caller or another provider put there.

use std::borrow::Cow;
use std::slice::Iter;

use serde_json::Value;

use crate::model::{Call, Message, Turn};

/// Writes calls, taken in order, over those in a format's own JSON for a turn.
pub type RewriteCalls = fn(&mut [Value], &mut Iter<'_, Call>);

pub fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// Gives an id to each call that has none, as Gemini's may not, and to its result, found by name and order.
pub fn add_call_ids(messages: &mut [Cow<'_, Message>], rewrite: RewriteCalls) {
    // Some chat templates insist on nine letters or digits.
    let (mut ids, mut unanswered) = ((0u64..).map(|number| format!("call{number:05}")), Vec::<Call>::new());
    for message in messages {
        let lacks_ids = match &**message {
            Message::User(_) => false,
            Message::Assistant(turn) => turn.calls.iter().any(|call| call.id.is_empty()),
            Message::ToolResults(results) => results.iter().any(|result| result.id.is_empty()),
        };
        match lacks_ids.then(|| message.to_mut()) {
            Some(Message::Assistant(turn)) => {
                unanswered.clear();
                for (call, id) in turn.calls.iter_mut().filter(|call| call.id.is_empty()).zip(&mut ids) {
                    unanswered.push(Call::new(&id, &call.name, ""));
                    call.id = id;
                }
                update_native(turn, rewrite);
            }
            Some(Message::ToolResults(results)) => {
                for result in results.iter_mut().filter(|result| result.id.is_empty()) {
                    if let Some(place) = unanswered.iter().position(|call| call.name == result.name) {
                        result.id = unanswered.remove(place).id;
                    }
                }
            }
            _ => {}
        }
    }
}

/// Brings the provider's own form of a turn, which holds its signatures, in line with the turn's calls.
/// If `rewrite` finds no place for one of them, that form is dropped.
pub fn update_native(turn: &mut Turn, rewrite: RewriteCalls) {
    let Some(native) = &mut turn.native else { return };
    let Ok(mut items) = serde_json::from_str::<Vec<Value>>(&native.json) else { return turn.native = None };
    let mut calls = turn.calls.iter();
    rewrite(&mut items, &mut calls);
    match calls.next() {
        None => native.json = Value::from(items).to_string(),
        Some(_) => turn.native = None,
    }
}
