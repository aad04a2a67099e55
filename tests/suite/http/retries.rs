//! Which errors may pass, the start of a stream, and the pause after a rate limit.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use contract_core::Contract;
use contract_core::exchange::AsyncModel;
use contract_core::provider::{ErrorKind, Provider, ProviderError, Wire};
use contract_core::stream::{Event, StreamModel, Text};
use futures_util::FutureExt;
use serde_json::json;

use super::{call, chat, good, with_header};
use crate::loopback::{Server, Step, respond};
use crate::samples::{Sampled, file, request};

#[test]
fn an_errors_words_outweigh_its_status() {
    for (status, error, kind) in [
        (200, json!({"code": "server_is_overloaded", "message": "Later."}), ErrorKind::Server),
        (200, json!({"code": "429", "message": "Later."}), ErrorKind::RateLimit),
        (429, json!({"message": "The project is past its spending cap."}), ErrorKind::Billing),
        (429, json!({"message": "Over quota; see your billing details."}), ErrorKind::RateLimit),
        (400, json!({"message": "The credit balance is too low."}), ErrorKind::Billing),
        (400, json!("Incorrect API key given."), ErrorKind::Auth),
        (400, json!({"message": "Failed", "metadata": {"raw": "prompt is too long"}}), ErrorKind::ContextLength),
    ] {
        let body = json!({ "error": error }).to_string();
        assert_eq!(ProviderError::from_body(status, body.as_bytes()).kind(), kind, "{body}");
    }
}

#[test]
fn a_nested_reason_is_kept() {
    let relayed = json!({"error": {"message": "No such tool."}, "request": "private"}).to_string();
    let findings = json!({"detail": [{"loc": ["body", "seed"], "msg": "Not allowed", "input": "private"}]});
    for (body, text) in [
        (json!({"error": {"message": "Failed", "metadata": {"raw": relayed}}}), "Failed: No such tool."),
        (json!({"message": findings, "type": "invalid_request_error"}), "body.seed: Not allowed"),
    ] {
        assert_eq!(ProviderError::from_body(400, body.to_string().as_bytes()).to_string(), format!("HTTP 400: {text}"));
    }
}

#[test]
fn a_stream_that_fails_before_it_shows_anything_is_tried_again_and_counted() {
    let start = json!({"type": "message_start", "message": {"usage": {"input_tokens": 1000, "output_tokens": 0}}});
    let error = json!({"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}});
    let failed = respond(200, format!("data: {start}\n\nevent: error\ndata: {error}\n\n"));
    let server = Server::start([vec![failed; 5], vec![respond(200, file("anthropic/stream-text.sse"))]].concat());
    let client = server.client(Wire::new(Provider::Anthropic, "model")).build().unwrap();
    let last = || Sampled::request("Review it.").stream(&client, Text::new()).last().unwrap();
    let (Event::Failed(error), Event::Accepted(accepted)) = (last(), last()) else { panic!("other outcomes") };
    assert_eq!((error.evidence().unwrap().usage().input, accepted.evidence.usage().input / 1000), (3000, 2));
}

#[test]
fn plain_json_in_answer_to_a_stream_is_read() {
    for (provider, name) in [
        (Provider::Anthropic, "anthropic"),
        (Provider::OpenAi, "openai-responses"),
        (Provider::OpenAiChat, "openai-chat"),
        (Provider::Gemini, "gemini"),
    ] {
        let server = Server::start([respond(200, file(&format!("{name}/clean-text.json")))]);
        let client = server.client(Wire::new(provider, "model")).build().unwrap();
        let last = Sampled::request("Review it.").stream(&client, Text::new()).last();
        assert!(matches!(last, Some(Event::Accepted(_))), "{name}");
    }
}

#[test]
fn a_stalled_stream_ends_at_the_idle_timeout() {
    let server = Server::start([Step::Stall(b"data: {\"choices\":[{\"delta\":{\"content\":\"{\"}}]}\n\n".to_vec())]);
    let client = server.client(chat()).timeout(Duration::MAX).idle_timeout(Duration::from_millis(200)).retries(0);
    let error = client.build().unwrap().stream(&request()).last().unwrap().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
}

#[tokio::test]
async fn a_clone_sends_nothing_during_the_pause() {
    let server = Server::start([respond(500, "{}"), with_header(429, "retry-after: 120")]);
    let tries = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&tries);
    let client = server.client(chat()).retries(1).credentials(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
        async { Ok([("x-try", "1")]) }
    });
    let client = client.build().unwrap();
    assert_eq!(call(&client).unwrap_err().kind(), ErrorKind::RateLimit);
    assert!(client.clone().call_async(request()).now_or_never().is_none());
    assert_eq!(tries.load(Ordering::Relaxed), 2);
}

#[test]
fn a_call_keeps_its_retries_while_others_get_through() {
    let limited = || with_header(429, "retry-after: 0");
    let stream = || respond(200, file("openai-chat/stream-text.sse"));
    // Before each of the call's tries, its hook lets a stream through on a clone.
    let steps = [stream(), limited(), stream(), limited(), stream(), limited(), stream(), good()];
    let (server, clone) = (Server::start(steps), Arc::new(std::sync::OnceLock::new()));
    let other = Arc::clone(&clone);
    let client = server.client(chat()).retries(1).credentials(move |outgoing| {
        if !String::from_utf8_lossy(outgoing.body()).contains("\"stream\":true") {
            let mut other: &contract_core::http::Client = other.get().unwrap();
            other.stream(&request()).last().unwrap().unwrap();
        }
        async { Ok([("x-try", "1")]) }
    });
    call(clone.get_or_init(|| client.build().unwrap())).unwrap();

    let server = Server::start(vec![limited(); 4]);
    call(&server.client(chat()).build().unwrap()).unwrap_err();
    assert_eq!(server.requests().len(), 3);
}
