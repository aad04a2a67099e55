//! Every sample in `tests/wire` reads as `expected.jsonl` says.

use contract_core::provider::{ErrorKind, Mode, Provider, ProviderError, Wire};
use contract_core::stream::Delta;
use contract_core::{Contract, Error, Reply, Request, Script, StopClass, Usage};
use serde::Deserialize;
use serde_json::{Value, json};

/// The samples' reply type.
#[derive(Debug, Contract)]
#[contract(name = "review")]
pub struct Sampled {
    pub reasoning: String,
    pub verdict: contract_examples::Verdict,
    pub question: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub file: String,
    mode: String,
    pub http_status: u16,
    raw_stop: Option<String>,
    stop: String,
    text: Option<String>,
    calls: Option<Vec<String>>,
    accept: bool,
    usage: Option<Usage>,
    retryable: Option<bool>,
}

pub fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/wire/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn all() -> Vec<Sample> {
    let samples: Vec<_> =
        serde_json::Deserializer::from_slice(&file("expected.jsonl")).into_iter().map(Result::unwrap).collect();
    assert_eq!(samples.len(), 78);
    samples
}

pub fn request() -> Request {
    Sampled::request("Review it.").start().unwrap().request().clone()
}

impl Sample {
    pub fn is_stream(&self) -> bool {
        self.file.ends_with(".sse")
    }

    pub fn wire(&self) -> Wire {
        let provider = match self.file.split('/').next().unwrap() {
            "llama-cpp" | "ollama" | "vllm" => Provider::OpenAiCompatible,
            name => name.parse().unwrap(),
        };
        Wire::new(provider, "model").mode(if self.mode == "tool" { Mode::Tool } else { Mode::Native })
    }

    pub fn assert_read(&self, read: Result<Reply, ProviderError>) {
        let file = &self.file;
        let reply = match read {
            Ok(reply) => reply,
            Err(error) => {
                return assert_eq!(
                    (&*self.stop, self.retryable),
                    ("error", Some(error.is_retryable())),
                    "{file}: {error}"
                );
            }
        };
        let class = match reply.stop().class() {
            StopClass::Clean => "clean",
            StopClass::Truncated => "truncated",
            StopClass::Declined => "declined",
            _ => "other",
        };
        assert_eq!(
            (class, reply.stop().as_str()),
            (&*self.stop, self.raw_stop.as_deref().unwrap_or_default()),
            "{file}"
        );
        assert_eq!(Some(reply.usage()), self.usage, "{file}");
        if self.mode == "tool" {
            let parsed = |text: &String| serde_json::from_str::<Value>(text).unwrap();
            let expected: Vec<_> = self.text.iter().chain(self.calls.iter().flatten()).map(parsed).collect();
            assert_eq!(
                reply.calls().iter().map(|call| parsed(&call.arguments)).collect::<Vec<_>>(),
                expected,
                "{file}"
            );
        } else {
            assert_eq!(reply.text(), self.text.as_deref().unwrap_or_default(), "{file}");
        }
        assert_eq!(Sampled::request("Review it.").run(&Script::new().reply(reply)).is_ok(), self.accept, "{file}");
    }

    /// The pieces must add up to the answer, and the last must be the whole reply or an error.
    pub fn assert_streamed(&self, deltas: impl IntoIterator<Item = Result<Delta, ProviderError>>) {
        let (mut text, mut ends) = (String::new(), Vec::new());
        for delta in deltas {
            assert!(ends.is_empty(), "{}: something follows the end", self.file);
            match delta {
                Ok(Delta::Text(piece)) => text += &piece,
                Ok(Delta::Done(reply)) => ends.push(Ok(reply)),
                Ok(_) => {}
                Err(error) => ends.push(Err(error)),
            }
        }
        let end = ends.pop().unwrap();
        assert_eq!(
            text,
            end.as_ref().map_or(self.text.clone().unwrap_or_default(), |reply| reply.raw().into()),
            "{}",
            self.file
        );
        self.assert_read(end);
    }
}

#[test]
fn every_response_reads_as_expected() {
    for sample in all().iter().filter(|sample| !sample.is_stream()) {
        sample.assert_read(sample.wire().decode(&request(), sample.http_status, &file(&sample.file)));
    }
}

#[test]
fn every_stream_reads_as_expected_at_every_split() {
    let request = request();
    for sample in all().iter().filter(|sample| sample.is_stream()) {
        let bytes = file(&sample.file);
        let halves = (0..=bytes.len()).map(|at| vec![&bytes[..at], &bytes[at..]]);
        for chunks in halves.chain([bytes.chunks(1).collect()]) {
            let mut reader = sample.wire().stream_reader(&request);
            let deltas: Vec<_> = chunks.into_iter().flat_map(|chunk| reader.push(chunk)).collect();
            sample.assert_streamed(deltas.into_iter().chain(reader.finish()));
        }
    }
}

#[test]
fn no_start_of_a_body_passes_without_its_stop_reason() {
    let request = request();
    for sample in all() {
        let (bytes, wire) = (file(&sample.file), sample.wire());
        let word = format!("\"{}\"", sample.raw_stop.as_deref().unwrap_or("stop"));
        let before_stop = String::from_utf8_lossy(&bytes).rfind(&word).unwrap_or(bytes.len());
        for end in (0..before_stop).step_by(7) {
            let mut reader = wire.stream_reader(&request);
            let deltas = [reader.push(&bytes[..end]), reader.finish()].concat();
            assert!(matches!(deltas.last(), Some(Err(_))), "{} cut at {end}", sample.file);
            assert!(wire.decode(&request, 200, &bytes[..end]).is_err(), "{} cut at {end}", sample.file);
        }
    }
}

#[test]
fn arguments_stay_raw_text_so_duplicate_keys_are_seen() {
    let arguments = r#"{"reasoning":"a","verdict":"reject","verdict":"approve"}"#;
    let bodies = [
        (
            Provider::Anthropic,
            r#"{"content":[{"type":"tool_use","id":"1","name":"review","input":@}],"stop_reason":"tool_use"}"#,
        ),
        (
            Provider::Gemini,
            r#"{"candidates":[{"content":{"parts":[{"functionCall":{"name":"review","args":@}}]},"finishReason":"STOP"}]}"#,
        ),
    ];
    for (provider, body) in bodies {
        let reply = Wire::new(provider, "model").mode(Mode::Tool).decode(
            &request(),
            200,
            body.replace('@', arguments).as_bytes(),
        );
        assert_eq!(reply.unwrap().raw(), arguments);
    }
}

#[test]
fn two_candidate_answers_are_no_answer() {
    let message = r#"{"type":"message","content":[{"type":"output_text","text":"{}"}]}"#;
    let text = r#"{"type":"text","text":"{}"}"#;
    let choice = r#"{"message":{"content":"{}"},"finish_reason":"stop"}"#;
    let candidate = r#"{"content":{"parts":[{"text":"{}"}]},"finishReason":"STOP"}"#;
    let bodies = [
        (Provider::OpenAi, format!(r#"{{"status":"completed","output":[{message},{message}]}}"#)),
        (
            Provider::Anthropic,
            format!(r#"{{"content":[{text},{{"type":"thinking"}},{text}],"stop_reason":"end_turn"}}"#),
        ),
        (Provider::OpenAiChat, format!(r#"{{"choices":[{choice},{choice}]}}"#)),
        (Provider::Gemini, format!(r#"{{"candidates":[{candidate},{candidate}]}}"#)),
    ];
    for (provider, body) in bodies {
        let reply = Wire::new(provider, "model").decode(&request(), 200, body.as_bytes()).unwrap();
        assert_eq!((reply.stop().class(), reply.stop().as_str()), (StopClass::Unknown, "several_answers"));
        assert_eq!(reply.text(), "{}\n{}", "{provider:?}");
    }
}

fn streamed(provider: Provider, mode: Mode, body: &str) -> Result<Reply, ProviderError> {
    let mut reader = Wire::new(provider, "model").mode(mode).stream_reader(&request());
    let deltas: Vec<_> = body.as_bytes().chunks(5).flat_map(|chunk| reader.push(chunk)).collect();
    let last = deltas.into_iter().chain(reader.finish()).last().unwrap();
    last.map(|delta| if let Delta::Done(reply) = delta { reply } else { panic!("{delta:?}") })
}

#[test]
fn a_later_clean_stop_does_not_undo_a_bad_one() {
    let events = [
        (Provider::OpenAiChat, r#"{"choices":[{"finish_reason":"@"}]}"#, ["content_filter", "stop"]),
        (Provider::Gemini, r#"{"candidates":[{"finishReason":"@"}]}"#, ["SAFETY", "STOP"]),
        (Provider::Anthropic, r#"{"type":"message_delta","delta":{"stop_reason":"@"}}"#, ["refusal", "end_turn"]),
    ];
    for (provider, event, [bad, clean]) in events {
        for words in [[bad, clean], [clean, bad]] {
            let body = words.map(|word| format!("data: {}\n\n", event.replace('@', word))).concat();
            assert_eq!(streamed(provider, Mode::Native, &body).unwrap().stop().as_str(), bad);
        }
    }
}

#[test]
fn an_incomplete_item_of_a_completed_response_is_truncated() {
    let call = r#"{"type":"function_call","status":"incomplete","call_id":"c","name":"review","arguments":""}"#;
    let body = format!(r#"{{"status":"completed","output":[{call}]}}"#);
    let reply = Wire::new(Provider::OpenAi, "model").decode(&request(), 200, body.as_bytes()).unwrap();
    assert_eq!(reply.stop().class(), StopClass::Truncated);
}

#[test]
fn an_error_sent_as_bare_json_in_a_stream_is_read() {
    let body = "data: {\"candidates\":[]}\r\n\r\n{\n\"error\": {\"code\": 400, \"message\": \"Bad key.\"}\n}\n";
    let error = streamed(Provider::Gemini, Mode::Native, body).unwrap_err();
    assert_eq!((&*error.to_string(), error.is_retryable()), ("HTTP 200: Bad key.", false));
}

#[test]
fn the_reason_for_a_refusal_is_kept() {
    let reason = |name: &str| {
        let sample = all().into_iter().find(|sample| sample.file == format!("{name}/refusal.json")).unwrap();
        sample.wire().decode(&request(), 200, &file(&sample.file)).unwrap().refusal().unwrap().to_owned()
    };
    let expected = ["reasoning_extraction", "I can't help with that.", "I can't help with that."];
    assert_eq!(["anthropic", "openai-chat", "openai-responses"].map(reason), expected);
}

#[test]
fn streamed_calls_that_share_an_index_stay_apart() {
    let piece = |id: &str, arguments: &str| {
        let call = serde_json::json!({ "index": 0, "id": id, "function": { "arguments": arguments } });
        format!(
            "data: {}\n\n",
            serde_json::json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "stop" }] })
        )
    };
    let body = [piece("a", "[1"), piece("", "]"), piece("b", ""), piece("b", "[2"), piece("", "]")].concat();
    let reply = streamed(Provider::OpenAiCompatible, Mode::Tool, &body).unwrap();
    let calls: Vec<_> = reply.calls().iter().map(|call| (&*call.id, &*call.arguments)).collect();
    assert_eq!(calls, [("a", "[1]"), ("b", "[2]")]);
}

#[test]
fn every_streamed_candidate_is_kept() {
    let events = [
        (Provider::OpenAiChat, r#"{"choices":[{"index":@,"delta":{"content":"[@]"},"finish_reason":"stop"}]}"#),
        (
            Provider::Gemini,
            r#"{"candidates":[{"index":@,"content":{"parts":[{"text":"[@]"}]},"finishReason":"STOP"}]}"#,
        ),
    ];
    for (provider, event) in events {
        let body = ["0", "1", "0", "1"].map(|index| format!("data: {}\n\n", event.replace('@', index))).concat();
        let reply = streamed(provider, Mode::Native, &body).unwrap();
        assert_eq!((reply.stop().as_str(), reply.text()), ("several_answers", "[0][0]\n[1][1]"));
    }
}

#[test]
fn json_that_is_no_response_is_unreadable() {
    for provider in [Provider::Anthropic, Provider::OpenAi, Provider::OpenAiChat, Provider::Gemini] {
        for body in ["{}", r#"{"status": "ok", "model": "m"}"#] {
            let error = Wire::new(provider, "model").decode(&request(), 200, body.as_bytes()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unreadable, "{provider:?}: {body}");
        }
    }
}

#[test]
fn a_response_that_failed_midway_is_in_the_evidence() {
    let responses = r#"{"status":"failed","error":{"code":"server_error","message":"Lost."},
        "output":[{"type":"message","content":[{"type":"output_text","text":"{"}]}],
        "usage":{"input_tokens":9,"output_tokens":1}}"#;
    let chat = r#"{"error":{"code":502,"message":"Lost."},"choices":[{"message":{"content":"{"}}],
        "usage":{"prompt_tokens":9,"completion_tokens":1}}"#;
    for (provider, body) in [(Provider::OpenAi, responses), (Provider::OpenAiCompatible, chat)] {
        let model = |request: &Request| Wire::new(provider, "model").decode(request, 200, body.as_bytes());
        let Err(Error::Model(failure)) = Sampled::request("Review it.").run(model) else { panic!() };
        let [only] = failure.evidence.attempts() else { panic!("{failure:?}") };
        assert_eq!((&*only.raw(), only.usage(), &*failure.to_string()), ("{", Usage::new(9, 1), "HTTP 200: Lost."));
    }
}

#[test]
fn serialized_evidence_has_the_calls_and_the_words_of_a_refusal() {
    let attempt = |name: &str| {
        let reply = Wire::new(Provider::OpenAiChat, "model").decode(&request(), 200, &file(name)).unwrap();
        let error = Sampled::request("Review it.").run(&Script::new().reply(reply.clone())).unwrap_err();
        (json!(error.evidence())["attempts"][0].take(), reply)
    };
    assert_eq!(attempt("openai-chat/refusal.json").0["refusal"], "I can't help with that.");
    let (attempt, reply) = attempt("openai-chat/two-calls.json");
    assert_eq!(
        (&attempt["calls"][1]["id"], &attempt["calls"][1]["name"]),
        (&json!(reply.calls()[1].id), &json!("review"))
    );
}

#[test]
fn events_that_are_not_the_providers_own_are_passed_over() {
    let noise = "event: ping\ndata: still here\n\nevent: keepalive\ndata: {}\n\ndata:  \n\n";
    for sample in all().iter().filter(|sample| sample.is_stream() && sample.accept) {
        let body = String::from_utf8(file(&sample.file)).unwrap().replace("[DONE]", "[DONE] ");
        let mut reader = sample.wire().stream_reader(&request());
        sample.assert_streamed(
            [reader.push(format!("{noise}{body}data: [DONE]\n\n").as_bytes()), reader.finish()].concat(),
        );
    }
    let torn = streamed(Provider::Anthropic, Mode::Native, "event: content_block_delta\ndata: {\"ty\n\n");
    assert_eq!(torn.unwrap_err().kind(), ErrorKind::Unreadable);
    let plain = streamed(Provider::OpenAiChat, Mode::Native, "event: error\ndata: upstream gone\n\n");
    assert_eq!(plain.unwrap_err().to_string(), "HTTP 200: upstream gone");
}

#[test]
fn chat_content_may_be_parts_and_arguments_an_object() {
    let parts =
        r#"{"content":[{"type":"thinking","text":"Hm."},{"type":"text","text":"[1"},{"type":"text","text":"]"}]}"#;
    let call = r#"{"tool_calls":[{"id":"1","function":{"name":"review","arguments":{"a":1.10,"a":2}}}]}"#;
    for (mode, said, raw) in [(Mode::Native, parts, "[1]"), (Mode::Tool, call, r#"{"a":1.10,"a":2}"#)] {
        let body = |key| format!(r#"{{"choices":[{{"{key}":{said},"finish_reason":"stop"}}]}}"#);
        let whole = Wire::new(Provider::OpenAiCompatible, "model").decode(&request(), 200, body("message").as_bytes());
        let in_pieces = streamed(Provider::OpenAiCompatible, mode, &format!("data: {}\n\n", body("delta")));
        assert_eq!([whole.unwrap().raw(), in_pieces.unwrap().raw()], [raw; 2]);
    }
}

#[test]
fn an_error_does_not_repeat_the_prompt() {
    const PROMPT: &str = "Ada Lovelace was diagnosed on Monday.\nShe is 36.";
    let request = Sampled::request(PROMPT).start().unwrap().request().clone();
    let validation =
        json!({ "detail": [{ "loc": ["body", "messages", 1], "msg": "Field required", "input": PROMPT }] });
    let bodies = [
        (validation.to_string(), "body.messages.1: Field required"),
        (json!({ "request": { "age": "36" } }).to_string(), "the response gives no reason"),
        (json!({ "error": { "message": format!("Bad input {PROMPT:?}") } }).to_string(), "Bad input \"[prompt]"),
        (format!("Cannot parse {PROMPT}"), "Cannot parse [prompt]"),
    ];
    let wire = Wire::new(Provider::OpenAiCompatible, "model");
    for (body, message) in &bodies {
        assert_eq!(
            wire.decode(&request, 422, body.as_bytes()).unwrap_err().to_string(),
            format!("HTTP 422: {message}")
        );
    }
    let in_a_stream = wire.stream_reader(&request).push(format!("data: {}\n\n", bodies[2].0).as_bytes()).remove(0);
    assert!(in_a_stream.unwrap_err().to_string().ends_with("[prompt]"));
}

#[test]
fn an_unreadable_piece_of_the_reply_is_never_passed_over() {
    let piece = |text: &str| format!(r#"{{"choices":[{{"delta":{{"content":"{text}"}},"finish_reason":"stop"}}]}}"#);
    let broken = &piece("2")[..30];
    for events in [
        [&piece("[1"), broken, &piece("3]")],
        [&piece("[1"), r#"{"choices":2}"#, &piece("3]")],
        [broken, &piece("1"), &piece("3")],
    ] {
        let body = events.map(|data| format!("event: chunk\ndata: {data}\n\n")).concat();
        let error = streamed(Provider::OpenAiCompatible, Mode::Native, &body).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unreadable, "{body}");
    }
}

#[test]
fn the_reason_for_an_error_is_found_in_any_common_shape() {
    let request = Sampled::request("Explain this:\nmax_tokens").start().unwrap().request().clone();
    let reason = "Bad max_tokens value";
    for body in [
        json!({ "errors": [{ "message": reason }] }),
        json!({ "Message": reason }),
        json!({ "detail": { "message": reason } }),
        json!({ "error": { "code": reason } }),
    ] {
        let error = Wire::new(Provider::OpenAiCompatible, "model").decode(&request, 400, body.to_string().as_bytes());
        assert_eq!(error.unwrap_err().to_string(), format!("HTTP 400: {reason}"));
    }
}
