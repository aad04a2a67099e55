//! A history, mended where a provider would refuse what a caller or another provider put there.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::Provider;
use crate::exchange::{Call, Message, Part, ToolResult, Turn};

/// Stands for a message that has nothing in it.
const EMPTY: &str = "(empty)";

pub fn mend(messages: &mut Vec<Cow<'_, Message>>, provider: Provider) {
    match provider {
        Provider::Gemini => return,
        Provider::Anthropic => drop_blanks(messages),
        Provider::OpenAi | Provider::OpenAiChat | Provider::OpenAiCompatible => {
            messages.iter_mut().for_each(give_arguments)
        }
    }
    give_ids(messages);
}

pub fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// Gemini pairs a result with its call by name and order, and the others by id.
fn give_ids(messages: &mut [Cow<'_, Message>]) {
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
                restate_calls(turn);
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

/// OpenAI's formats carry arguments as text, which llama.cpp, Ollama and vLLM parse as an object.
fn give_arguments(message: &mut Cow<'_, Message>) {
    let is_unfit = |call: &Call| call.object().is_none();
    if matches!(&**message, Message::Assistant(turn) if turn.calls.iter().any(is_unfit))
        && let Message::Assistant(turn) = message.to_mut()
    {
        turn.calls.iter_mut().filter(|call| is_unfit(call)).for_each(|call| call.arguments = "{}".to_owned());
        restate_calls(turn);
    }
}

/// Writes the turn's calls into the provider's own form of it, which also holds its signatures.
fn restate_calls(turn: &mut Turn) {
    let Some(native) = &mut turn.native else { return };
    let Ok(mut items) = serde_json::from_str::<Vec<Value>>(&native.json) else { return turn.native = None };
    let mut calls = turn.calls.iter();
    for item in items.iter_mut().filter_map(Value::as_object_mut) {
        if item.get("type").is_some_and(|kind| kind == "function_call") {
            calls.next().into_iter().for_each(|call| restate(item, "call_id", call));
        } else if let Some(Value::Array(written)) = item.get_mut("tool_calls") {
            written
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .zip(&mut calls)
                .for_each(|(item, call)| restate(item, "id", call));
        }
    }
    match calls.next() {
        None => native.json = Value::from(items).to_string(),
        // Another format's, which cannot be mended.
        Some(_) => turn.native = None,
    }
}

fn restate(item: &mut Map<String, Value>, id_key: &str, call: &Call) {
    item.insert(id_key.to_owned(), call.id.as_str().into());
    let function = match item.get_mut("function") {
        Some(Value::Object(function)) => function,
        _ => item,
    };
    function.insert("arguments".to_owned(), call.arguments.as_str().into());
}

/// Anthropic refuses blank text. The user's turn is kept, or the history could end with the model's.
fn drop_blanks(messages: &mut Vec<Cow<'_, Message>>) {
    let says_nothing = |part: &Part| part.as_text().is_some_and(is_blank);
    let fails_silently = |result: &ToolResult| result.is_error && is_blank(&result.content);
    messages.retain_mut(|message| {
        match &**message {
            Message::Assistant(turn) => return !is_blank(&turn.text) || !turn.calls.is_empty(),
            Message::User(parts) if parts.iter().all(says_nothing) => *message = Cow::Owned(Message::user(EMPTY)),
            Message::User(parts) if parts.iter().any(says_nothing) => {
                *message =
                    Cow::Owned(Message::User(parts.iter().filter(|part| !says_nothing(part)).cloned().collect()));
            }
            Message::ToolResults(results) if results.iter().any(fails_silently) => {
                let mut results = results.clone();
                results
                    .iter_mut()
                    .filter(|result| fails_silently(result))
                    .for_each(|result| result.content = EMPTY.into());
                *message = Cow::Owned(Message::ToolResults(results));
            }
            _ => {}
        }
        true
    });
}
