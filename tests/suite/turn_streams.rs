//! A streamed turn, from a script and in each wire format.

use std::cell::Cell;

use contract_core::provider::{Provider, Wire};
use contract_core::stream::{Event, TurnProgress, TurnWatch, Views};
use contract_core::{Request, Script, StopClass, TurnOutcome};
use futures_util::{FutureExt, StreamExt};
use serde_json::{Value, json};

use crate::turn::{Action, FIND, PROVIDERS, RESOLVE, Resolution, UNKNOWN_ID, calling, tools, verdict};

type TurnEvent<A, P> = Event<TurnOutcome<Action, A>, TurnProgress<Action, P>>;

fn show<A, P>(event: TurnEvent<A, P>) -> String {
    match event {
        Event::Progress(TurnProgress::Said(prose)) => prose,
        Event::Progress(TurnProgress::Called(call)) => format!("[{} {}]", call.index(), verdict(call.get())),
        Event::Progress(TurnProgress::Answer(_)) => String::new(),
        Event::Restart(_) => "[restart]".into(),
        Event::Accepted(accepted) => match accepted.value {
            TurnOutcome::Said(text) => format!(" = {text}"),
            TurnOutcome::Called { text, calls } => {
                format!(" = {text} {}", Vec::from_iter(calls.iter().map(verdict)).join(" "))
            }
            TurnOutcome::Answered(_) => " = answer".into(),
        },
        Event::Refused(_) => " = refused".into(),
        Event::Failed(error) => panic!("{error:?}"),
    }
}

/// The events of a response with the prose "Let me look." and `calls`.
fn response(provider: Provider, calls: &[(&str, &str)]) -> Vec<Value> {
    let (prose, mut events) = (["Let me ", "look."], Vec::new());
    let calls = calls.iter().enumerate().map(|(index, &(name, json))| {
        let (start, end) = json.split_at(json.len() - 6);
        (index, format!("c{index}"), name, [start, end])
    });
    match provider {
        Provider::Anthropic => {
            let start = |index: usize, block: Value| json!({ "type": "content_block_start", "index": index, "content_block": block });
            let delta =
                |index: usize, delta: Value| json!({ "type": "content_block_delta", "index": index, "delta": delta });
            events.push(start(0, json!({ "type": "text", "text": "" })));
            events.extend(prose.map(|text| delta(0, json!({ "type": "text_delta", "text": text }))));
            for (index, id, name, pieces) in calls {
                events.push(start(index + 1, json!({ "type": "tool_use", "id": id, "name": name, "input": {} })));
                events.extend(
                    pieces.map(|piece| delta(index + 1, json!({ "type": "input_json_delta", "partial_json": piece }))),
                );
            }
            events.push(json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } }));
        }
        Provider::OpenAi => {
            let content = json!([{ "type": "output_text", "text": prose.concat() }]);
            let mut output = vec![json!({ "type": "message", "phase": "commentary", "content": content })];
            events.push(
                json!({ "type": "response.output_item.added", "item": { "type": "message", "phase": "commentary" } }),
            );
            events.extend(prose.map(|text| json!({ "type": "response.output_text.delta", "delta": text })));
            for (_, id, name, pieces) in calls {
                let item =
                    |json: &str| json!({ "type": "function_call", "call_id": id, "name": name, "arguments": json });
                events.push(json!({ "type": "response.output_item.added", "item": item("") }));
                events.extend(
                    pieces.map(|piece| json!({ "type": "response.function_call_arguments.delta", "delta": piece })),
                );
                output.push(item(&pieces.concat()));
            }
            events
                .push(json!({ "type": "response.completed", "response": { "status": "completed", "output": output } }));
        }
        Provider::Gemini => {
            let part = |part: Value| json!({ "candidates": [{ "content": { "parts": [part] } }] });
            events.extend(prose.map(|text| part(json!({ "text": text }))));
            for (_, _, name, pieces) in calls {
                let args: Value = pieces.concat().parse().unwrap();
                events.push(part(json!({ "functionCall": { "name": name, "args": args } })));
            }
            events.push(json!({ "candidates": [{ "finishReason": "STOP" }] }));
        }
        _ => {
            let delta = |delta: Value| json!({ "choices": [{ "delta": delta }] });
            events.extend(prose.map(|text| delta(json!({ "content": text }))));
            for (index, id, name, pieces) in calls {
                events
                    .push(delta(json!({ "tool_calls": [{ "index": index, "id": id, "function": { "name": name } }] })));
                events.extend(pieces.map(|piece| {
                    delta(json!({ "tool_calls": [{ "index": index, "function": { "arguments": piece } }] }))
                }));
            }
            events.push(json!({ "choices": [{ "delta": {}, "finish_reason": "tool_calls" }] }));
        }
    }
    events
}

/// Streams a turn through `provider`'s reader. `left` counts the events that have not been read.
fn through(
    provider: Provider,
    calls: &[(&str, &str)],
    left: &Cell<usize>,
    each: impl FnMut(TurnEvent<Resolution, Option<String>>),
) {
    let model = |request: &Request| {
        let (mut reader, events) = (Wire::new(provider, "m").stream_reader(request), response(provider, calls));
        left.set(events.len());
        events.into_iter().flat_map(move |event| {
            left.set(left.get() - 1);
            let mut deltas = reader.push(format!("data: {event}\n\n").as_bytes());
            if left.get() == 0 {
                deltas.extend(reader.finish());
            }
            deltas
        })
    };
    let events = tools().turn_with_answer::<Resolution>("Go.").stream(model, TurnWatch::with_answer(Views::new()));
    let summary = |event| match event {
        Event::Progress(TurnProgress::Answer(crate::turn::PartialResolution { summary, .. })) => {
            Event::Progress(TurnProgress::Answer(summary.into_inner()))
        }
        Event::Progress(TurnProgress::Said(prose)) => Event::Progress(TurnProgress::Said(prose)),
        Event::Progress(TurnProgress::Called(call)) => Event::Progress(TurnProgress::Called(call)),
        Event::Accepted(accepted) => Event::Accepted(accepted),
        other => panic!("{other:?}"),
    };
    events.map(summary).for_each(each);
}

#[test]
fn every_format_shows_prose_and_each_call_before_the_end() {
    for provider in PROVIDERS {
        let (left, mut shown) = (Cell::new(0), Vec::new());
        through(provider, &[UNKNOWN_ID, FIND], &left, |event| {
            assert_eq!(left.get() > 0, matches!(event, Event::Progress(_)), "{provider:?}");
            shown.push(show(event));
        });
        assert_eq!(shown, ["Let me ", "look.", "[0 unknown_id]", "[1 find]", " = Let me look. unknown_id find"]);
    }
}

#[test]
fn every_format_shows_views_of_the_answer() {
    for provider in PROVIDERS {
        let (mut views, mut shown) = (Vec::new(), String::new());
        through(provider, &[RESOLVE], &Cell::new(0), |event| match event {
            Event::Progress(TurnProgress::Answer(view)) => views.extend(view),
            event => shown += &show(event),
        });
        assert_eq!(shown, "Let me look. = answer");
        // Gemini sends a call whole.
        assert_eq!(views, ["It is at the de", "It is at the depot."][usize::from(provider == Provider::Gemini)..]);
    }
}

#[test]
fn a_script_streams_blocking_and_async() {
    fn send<T: Send>(stream: T) -> T {
        stream
    }
    let broken = [FIND, ("find", "{]"), ("refund", "")];
    for (reply, expected) in [
        (calling("Which order?", &[], "stop"), "Which order? = Which order?"),
        (calling("So.", &broken, "tool_use"), "So.[0 find][1 not_json][2 refund] = So. find not_json refund"),
        (calling("", &[FIND], "max_tokens"), "[0 find] = refused"),
    ] {
        let model = Script::new().reply(reply.clone()).reply(reply);
        assert_eq!(tools().turn("Go.").stream(&model, TurnWatch::new()).map(show).collect::<String>(), expected);
        let events = send(tools().turn("Go.").stream_async(&model, TurnWatch::new()));
        assert_eq!(events.map(show).collect::<String>().now_or_never().unwrap(), expected);
    }
}

#[test]
fn a_hopeless_answer_is_aborted_and_repaired() {
    let hopeless = ("resolve", r#"{"wrong": "and a long way from its end"}"#);
    let model = Script::new().reply(calling("", &[hopeless], "tool_use")).reply(calling("", &[RESOLVE], "tool_use"));
    let events = tools().turn_with_answer::<Resolution>("Go.").stream(&model, TurnWatch::new());
    let Some(Event::Accepted(accepted)) = events.last() else { panic!() };
    assert_eq!(accepted.evidence.attempts()[0].stop().class(), StopClass::Aborted);
    assert!(matches!(accepted.value, TurnOutcome::Answered(_)));
}
