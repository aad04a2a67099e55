//! Responses that are very long, or have no end.

use contract_core::Contract;
use contract_core::provider::{ErrorKind, Mode, Provider, Wire};
use contract_core::stream::{Event, StreamModel, Text};
use serde_json::{Value, json};

use super::chat;
use crate::loopback::{Server, Step, respond};
use crate::samples::request;
use crate::support::assert_has;

#[cfg(target_os = "linux")]
#[test]
fn a_huge_error_takes_little_memory_and_keeps_its_kind() {
    if !super::is_child() {
        return super::in_child(&[]);
    }
    let body = format!(r#"{{"error":{{"code":429,"message":"Slow down.","details":[{}0]}}}}"#, "0,".repeat(3 << 20));
    for (status, start, streamed) in [(429, "", false), (200, "", false), (200, "data: ", true), (200, "", true)] {
        let server = Server::start([respond(status, format!("{start}{body}\n\n"))]);
        let mut client = server.client(chat()).retries(0).build().unwrap();
        let error = if streamed { client.stream(&request()).last().unwrap().err() } else { super::call(&client).err() }
            .unwrap();
        assert_eq!((error.kind(), error.to_string()), (ErrorKind::RateLimit, format!("HTTP {status}: Slow down.")));
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim_end_matches("kB").trim().parse::<usize>().unwrap() < 160 << 10, "{peak}");
}

fn sse(events: impl IntoIterator<Item = Value>) -> String {
    events.into_iter().map(|event| format!("data: {event}\n\n")).collect()
}

/// A stream with `text` in pieces of four bytes.
fn in_pieces(provider: Provider, text: &str) -> String {
    let pieces = text.as_bytes().chunks(4).map(|piece| str::from_utf8(piece).unwrap());
    match provider {
        Provider::Anthropic => {
            sse([json!({"type": "content_block_start", "content_block": {"type": "text", "text": ""}})])
                + &sse(pieces.map(|piece| json!({"type": "content_block_delta", "delta": {"text": piece}})))
                + &sse([json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}})])
        }
        Provider::OpenAi => {
            let output = json!([{"type": "message", "content": [{"type": "output_text", "text": text}]}]);
            sse(pieces.map(|piece| json!({"type": "response.output_text.delta", "delta": piece})))
                + &sse([json!({"type": "response.completed", "response": {"status": "completed", "output": output}})])
        }
        Provider::Gemini => {
            sse(pieces.map(|piece| json!({"candidates": [{"content": {"parts": [{"text": piece}]}}]})))
                + &sse([json!({"candidates": [{"finishReason": "STOP"}]})])
        }
        _ => {
            sse(pieces.map(|piece| json!({"choices": [{"delta": {"role": "assistant", "content": piece}}]})))
                + &sse([json!({"choices": [{"finish_reason": "stop"}]})])
        }
    }
}

#[test]
fn the_envelopes_of_a_stream_do_not_count_towards_the_limit() {
    let words = vec!["word".to_owned(); 1000];
    for provider in [Provider::Anthropic, Provider::OpenAi, Provider::OpenAiChat, Provider::Gemini] {
        let server = Server::start(vec![respond(200, in_pieces(provider, &json!(words).to_string())); 2]);
        let last = |limit| {
            let client = server.client(Wire::new(provider, "model").mode(Mode::Prompt)).response_bytes(limit);
            Vec::<String>::request("List.").stream(client.build().unwrap(), Text::new()).last().unwrap()
        };
        assert!(matches!(last(12_000), Event::Accepted(accepted) if accepted.value == words), "{provider:?}");
        assert_has(&format!("{:?}", last(6000)), "size limit");
    }
}

#[test]
fn a_stream_without_end_is_given_up_whatever_it_carries() {
    type Make = fn(usize) -> Value;
    let streams: [(Provider, Make); 9] = [
        (Provider::OpenAiChat, |_| json!({"choices": [{"delta": {"reasoning": "Hm, hm."}}]})),
        (Provider::OpenAiChat, |_| json!({"choices": [{"delta": {"details": [0]}}]})),
        (Provider::OpenAiChat, |n| json!({"choices": [{"delta": {n.to_string(): null}}]})),
        (Provider::OpenAiChat, |n| json!({"choices": [{"index": n}]})),
        (Provider::OpenAiChat, |_| json!({"choices": []})),
        (Provider::Anthropic, |n| json!({"type": "content_block_start", "index": n})),
        (Provider::Anthropic, |_| json!({"type": "ping"})),
        (Provider::OpenAi, |_| json!({"type": "response.reasoning_text.delta", "delta": "Hm."})),
        (Provider::Gemini, |_| json!({"candidates": [{"content": {"parts": [{}]}}]})),
    ];
    for (provider, event) in streams {
        let server = Server::start([Step::Cut(sse((0..2000).map(event)).into())]);
        let mut client = server.client(Wire::new(provider, "model")).response_bytes(1000).build().unwrap();
        let error = client.stream(&request()).last().unwrap().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unreadable, "{}", event(0));
        assert_has(&error.to_string(), "size limit");
    }
}
