//! A history, mended where a provider would refuse what a caller or another provider put there.

use std::borrow::Cow;

use super::Provider;
use crate::exchange::{Call, Message, Part, ToolResult};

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
                turn.native = None;
                unanswered.clear();
                for (call, id) in turn.calls.iter_mut().filter(|call| call.id.is_empty()).zip(&mut ids) {
                    unanswered.push(Call::new(&id, &call.name, ""));
                    call.id = id;
                }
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
        turn.native = None;
        turn.calls.iter_mut().filter(|call| is_unfit(call)).for_each(|call| call.arguments = "{}".to_owned());
    }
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
