//! A recording's misses as batch files, and their results.

use std::fs;
use std::path::{Path, PathBuf};

use contract_core::provider::{ErrorKind, Mode, Provider, Wire};
use contract_core::recording::{Batch, Miss, Problem};
use contract_core::{Contract, Message, Recording, Reply, Request, StopClass};
use serde_json::{Value, json};

use crate::recording::{Rating, file, replies, stars};
use crate::support::assert_has;

pub fn response(provider: Provider, text: &str) -> Value {
    let usage = json!({ "input_tokens": 9, "output_tokens": 4 });
    match provider {
        Provider::Anthropic => {
            json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn", "usage": usage })
        }
        Provider::OpenAi => {
            let message = json!({ "type": "message", "content": [{ "type": "output_text", "text": text }] });
            json!({ "status": "completed", "output": [message], "usage": usage })
        }
        _ => json!({ "choices": [{ "message": { "content": text }, "finish_reason": "stop" }], "usage": usage }),
    }
}

/// The result of the request on `line`.
pub fn answer(provider: Provider, line: &Value, text: &str) -> Value {
    let (id, body) = (&line["custom_id"], response(provider, text));
    match provider {
        Provider::Anthropic => json!({ "custom_id": id, "result": { "type": "succeeded", "message": body } }),
        _ => json!({ "custom_id": id, "response": { "status_code": 200, "body": body }, "error": null }),
    }
}

pub fn lines(batch: &Batch) -> Vec<Value> {
    let text = String::from_iter(batch.files().iter().map(|path| fs::read_to_string(path).unwrap()));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// As Windows would save it.
pub fn write(folder: &Path, results: &[Value]) -> PathBuf {
    let (path, lines) = (folder.join("results.jsonl"), Vec::from_iter(results.iter().map(Value::to_string)));
    fs::write(&path, format!("\u{feff}{}\r\n\r\n", lines.join("\r\n"))).unwrap();
    path
}

/// As a new process would open it.
fn open(path: &Path, wire: &Wire) -> Batch {
    Recording::open(path).unwrap().batch(wire, path.with_file_name("batches")).unwrap()
}

fn run(batch: &Batch, inputs: &[&str]) -> Vec<Option<u8>> {
    let one = |input: &&str| match Rating::request(*input).run(batch) {
        Ok(accepted) => Some(accepted.value.stars),
        Err(error) if Miss::behind(&error).is_some_and(Miss::is_batched) => None,
        Err(error) => panic!("{error:?}"),
    };
    inputs.iter().map(one).collect()
}

#[test]
fn repairs_and_lost_lines_form_the_second_round() {
    for (provider, url) in [
        (Provider::OpenAi, json!("/v1/responses")),
        (Provider::Vllm, json!("/v1/chat/completions")),
        (Provider::Anthropic, Value::Null),
    ] {
        let ((folder, path), wire, inputs) = (file(), Wire::new(provider, "m"), ["a", "b", "a", "c"]);
        let first = open(&path, &wire);
        assert_eq!((run(&first, &inputs), first.len()), (vec![None; 4], 3));
        let sent = lines(&first);
        let direct = wire.encode(Rating::request("a").start().unwrap().request()).unwrap();
        assert_eq!(sent[0][if url.is_null() { "params" } else { "body" }].to_string(), direct);
        assert_eq!((&sent[0]["url"], sent[0]["custom_id"].as_str().unwrap().len()), (&url, 64));

        let second = open(&path, &wire);
        let results = [answer(provider, &sent[1], &stars(9)), answer(provider, &sent[0], &stars(1))];
        let results = write(folder.path(), &results);
        assert_eq!(second.import(&results).unwrap().to_string(), "2 added, 0 already recorded, 0 with no reply");
        assert_eq!(second.import(&results).unwrap().to_string(), "0 added, 2 already recorded, 0 with no reply");
        assert_eq!(run(&second, &inputs), [Some(1), None, Some(1), None]);
        let again = lines(&second);
        assert_has(&again[0].to_string(), "Send the whole reply again");
        assert_eq!((&again[1..], lines(&first)), (&sent[2..], sent.clone()));

        let third = open(&path, &wire);
        let results = [answer(provider, &again[0], &stars(2)), answer(provider, &again[1], &stars(3))];
        assert_eq!(third.import(write(folder.path(), &results)).unwrap().added, 2);
        assert_eq!(run(&third, &inputs), [1, 2, 1, 3].map(Some));
        assert!(third.is_empty() && third.files().is_empty());
    }
}

#[test]
fn a_result_is_judged_as_a_direct_reply_is() {
    for (mode, text) in [(Mode::Native, r#"{"value": [1]}"#), (Mode::Prompt, "[1]")] {
        let (folder, path) = file();
        let wire = Wire::new(Provider::Vllm, "m").mode(mode).stop_word("done", StopClass::Clean);
        let batch = open(&path, &wire);
        Vec::<u8>::request("a").run(&batch).unwrap_err();
        let mut result = answer(Provider::Vllm, &lines(&batch)[0], text);
        result["response"]["body"]["choices"][0]["finish_reason"] = "done".into();
        let body = result["response"]["body"].to_string();
        let direct = Vec::<u8>::request("a").run(|request: &Request| wire.decode(request, 200, body.as_bytes()));

        assert_eq!(open(&path, &wire).import(write(folder.path(), &[result])).unwrap().added, 1);
        let batched = Vec::<u8>::request("a").run(Recording::open(&path).unwrap().replay(&wire));
        assert_eq!(replies(&batched.unwrap()), replies(&direct.unwrap()));
    }
}

#[test]
fn each_line_without_a_reply_is_reported_and_its_request_is_sent_again() {
    let ((folder, path), wire) = (file(), Wire::new(Provider::OpenAiChat, "m"));
    let batch = open(&path, &wire);
    run(&batch, &["a"]);
    let sent = lines(&batch).remove(0);
    let limited = json!({ "error": { "type": "rate_limit_error", "message": "secret" } });
    let cases = [
        (json!({ "response": null, "error": { "code": "batch_expired" } }), Problem::Expired),
        (json!({ "error": { "code": "batch_cancelled" } }), Problem::Cancelled),
        (json!({ "response": { "status_code": 500, "body": {} } }), Problem::Failed(ErrorKind::Server)),
        (json!({ "response": { "status_code": 400 }, "error": "secret" }), Problem::Failed(ErrorKind::BadRequest)),
        (json!({ "response": { "status_code": 200, "body": {} } }), Problem::Failed(ErrorKind::Unreadable)),
        (json!({ "result": { "type": "expired" } }), Problem::Expired),
        (json!({ "result": { "type": "canceled" } }), Problem::Cancelled),
        (json!({ "result": { "type": "errored", "error": limited } }), Problem::Failed(ErrorKind::RateLimit)),
    ];
    let (mut results, mut problems): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    results.iter_mut().for_each(|result| result["custom_id"] = sent["custom_id"].clone());
    results.extend(["secret", &"0".repeat(64)].map(|id| answer(Provider::Vllm, &json!({ "custom_id": id }), "")));
    problems.extend([Problem::Unknown, Problem::Unknown]);
    results.extend([sent.clone(), json!("secret")]);

    let imported = batch.import(write(folder.path(), &results)).unwrap();
    assert_eq!(imported.problems[..10], Vec::from_iter((1..).zip(problems)));
    assert!(matches!(imported.problems[10..], [(11, Problem::Unreadable(_)), (12, Problem::Unreadable(_))]));
    assert!(!format!("{imported} {imported:?}").contains("secret"));

    let results = write(folder.path(), &[answer(Provider::Vllm, &sent, &stars(1))]);
    let other_model = open(&path, &Wire::new(Provider::OpenAiChat, "n"));
    assert_eq!(other_model.import(results).unwrap().problems, [(1, Problem::Unknown)]);
    let next = open(&path, &wire);
    assert_eq!((run(&next, &["a"]), lines(&next)), (vec![None], vec![sent]));
}

#[test]
fn a_turn_that_came_indented_stays_on_one_line() {
    let (_folder, path) = file();
    let batch = open(&path, &Wire::new(Provider::Anthropic, "m"));
    let turn = Reply::new("b", "stop").with_native("anthropic", "[{\r\n\"role\": \"assistant\",\n\"content\": \"b\"}]");
    Rating::request(vec![Message::user("a\nb"), turn.to_message(), Message::user("c")]).run(&batch).unwrap_err();
    assert_eq!(lines(&batch)[0]["params"]["messages"][1], json!({ "role": "assistant", "content": "b" }));
}

#[test]
fn a_provider_without_such_batches_is_an_error() {
    let (folder, path) = file();
    let recording = Recording::open(path).unwrap();
    let error = recording.batch(&Wire::new(Provider::Gemini, "m"), folder.path()).unwrap_err();
    assert_has(&error.to_string(), "OpenAI's form or Anthropic's");
    assert_has(&recording.batch("name", folder.path()).unwrap_err().to_string(), "not a name");
}
