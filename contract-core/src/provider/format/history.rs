//! Helpers for mending a history where a provider would refuse what a caller or another provider put there.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::slice::Iter;

use serde_json::Value;

use crate::model::{Call, Message, ToolResult, Turn};

/// Writes calls, taken in order, over those in a format's own JSON for a turn.
pub type RewriteCalls = fn(&mut [Value], &mut Iter<'_, Call>);

pub fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// Whether `id` has only the characters that Claude takes in a call's id, and OpenAI in a tool's name.
pub fn is_plain_id(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}

/// Gives a new id to each call that has none, as Gemini's may not, or that repeats an earlier one.
pub fn add_call_ids(messages: &mut [Cow<'_, Message>], rewrite: RewriteCalls) {
    mend_call_ids(messages, |_| true, rewrite);
}

/// As [`add_call_ids`], and also where an id is not legal. Each result follows its call. A new id depends only on
/// the turns before it, so a history that grows keeps its start.
pub fn mend_call_ids(messages: &mut [Cow<'_, Message>], is_legal: fn(&str) -> bool, rewrite: RewriteCalls) {
    if has_sound_ids(messages, is_legal) {
        return;
    }
    // Some chat templates insist on nine letters or digits.
    let mut fresh = (0u64..).map(|number| format!("call{number:05}"));
    let (mut taken, mut unanswered) = (HashSet::new(), VecDeque::<Renamed>::new());
    for message in messages {
        match &**message {
            Message::User(_) => {}
            Message::Assistant(turn) => {
                let rename = |call: &Call| {
                    let own = Some(call.id.clone()).filter(|id| !id.is_empty() && is_legal(id));
                    let new = own.into_iter().chain(&mut fresh).find(|id| taken.insert(id.clone()));
                    Renamed { old: call.id.clone(), new: new.unwrap_or_default(), tool: call.name.clone() }
                };
                unanswered = turn.calls.iter().map(rename).collect();
                if unanswered.iter().any(|call| call.old != call.new)
                    && let Message::Assistant(turn) = message.to_mut()
                {
                    turn.calls.iter_mut().zip(&unanswered).for_each(|(call, renamed)| call.id.clone_from(&renamed.new));
                    update_native(turn, rewrite);
                }
            }
            Message::ToolResults(results) => {
                let id = |result: &ToolResult| answer(&mut unanswered, result).unwrap_or_else(|| result.id.clone());
                let ids: Vec<_> = results.iter().map(id).collect();
                if results.iter().map(|result| &result.id).ne(&ids)
                    && let Message::ToolResults(results) = message.to_mut()
                {
                    results.iter_mut().zip(ids).for_each(|(result, id)| result.id = id);
                }
            }
        }
    }
}

/// Whether each call has a legal id of its own, and each result has an id.
fn has_sound_ids(messages: &[Cow<'_, Message>], is_legal: fn(&str) -> bool) -> bool {
    let mut taken = BTreeSet::new();
    messages.iter().all(|message| match &**message {
        Message::User(_) => true,
        Message::Assistant(turn) => {
            turn.calls.iter().all(|Call { id, .. }| !id.is_empty() && is_legal(id) && taken.insert(id))
        }
        Message::ToolResults(results) => results.iter().all(|result| !result.id.is_empty()),
    })
}

/// A call's id in the history, and as it is sent.
struct Renamed {
    old: String,
    new: String,
    tool: String,
}

/// Takes out the call that `result` answers, and gives its new id. Where ids do not tell, name and order do.
fn answer(unanswered: &mut VecDeque<Renamed>, result: &ToolResult) -> Option<String> {
    let by_both = unanswered.iter().position(|call| call.old == result.id && call.tool == result.name);
    let by_one = |call: &Renamed| if result.id.is_empty() { call.tool == result.name } else { call.old == result.id };
    let place = by_both.or_else(|| unanswered.iter().position(by_one))?;
    Some(unanswered.remove(place)?.new)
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
