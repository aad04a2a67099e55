//! The bodies that are sent, the repair turn above all.

use std::collections::BTreeSet;

use contract_core::exchange::ToolResult;
use contract_core::provider::{ErrorKind, Mode, Provider, Wire};
use contract_core::stream::Delta;
use contract_core::{Call, Contract, Limits, Message, Part, Reply, Request, Script};
use contract_examples::{Desk, Review, Ticket};
use serde_json::{Value, json};

use crate::samples::{self, Sampled};
use crate::support::assert_has;

const SIGNATURE: &str = "c2FtcGxlLXNpZ25hdHVyZQ==";
const ALL: [Provider; 5] =
    [Provider::Anthropic, Provider::OpenAi, Provider::OpenAiChat, Provider::OpenAiCompatible, Provider::Gemini];

fn body(wire: &Wire, request: &Request) -> Value {
    serde_json::from_str(&wire.encode(request).unwrap()).unwrap()
}

fn turns(body: &Value) -> &Vec<Value> {
    ["messages", "input", "contents"].iter().find_map(|key| body[key].as_array()).unwrap()
}

/// No sample can meet this, so each is repaired.
#[derive(Debug, Contract)]
#[contract(name = "review")]
struct Stricter {
    #[contract(length(max = 1))]
    reasoning: String,
}

/// The first request, and the one that follows `reply`.
fn repair_of(wire: &Wire, reply: Reply) -> (Value, Value) {
    let model = Script::new().reply(reply);
    Stricter::request("Review it.").run(&model).unwrap_err();
    let requests = model.requests();
    (body(wire, &requests[0]), body(wire, &requests[1]))
}

fn repair(provider: Provider, mode: Mode, sample: &str) -> Vec<Value> {
    let wire = Wire::new(provider, "model").mode(mode);
    let reply = if sample.ends_with(".sse") {
        let mut reader = wire.stream_reader(&samples::request());
        let Some(Ok(Delta::Done(reply))) = [reader.push(&samples::file(sample)), reader.finish()].concat().pop() else {
            panic!()
        };
        reply
    } else {
        wire.decode(&samples::request(), 200, &samples::file(sample)).unwrap()
    };
    let (first, second) = repair_of(&wire, reply);
    // Signatures cover all that came before, so a repair may only append.
    for key in ["system", "instructions", "systemInstruction", "tools"] {
        assert_eq!(first[key], second[key]);
    }
    turns(&second).strip_prefix(&turns(&first)[..]).unwrap().to_vec()
}

fn sample(name: &str) -> Value {
    serde_json::from_slice(&samples::file(name)).unwrap()
}

#[test]
fn the_models_turn_is_echoed_as_it_came() {
    let echoed = repair(Provider::Anthropic, Mode::Native, "anthropic/thinking.json");
    assert_eq!(echoed[0], json!({ "role": "assistant", "content": sample("anthropic/thinking.json")["content"] }));
    assert_has(echoed[1]["content"][0]["text"].as_str().unwrap(), "/reasoning: expected at most 1 characters");

    let echoed = repair(Provider::OpenAi, Mode::Native, "openai-responses/thinking.json");
    assert_eq!(echoed[..3], sample("openai-responses/thinking.json")["output"].as_array().unwrap()[..]);

    let echoed = repair(Provider::Gemini, Mode::Native, "gemini/thinking.json");
    assert_eq!(echoed[0], sample("gemini/thinking.json")["candidates"][0]["content"]);

    let echoed = repair(Provider::OpenAiChat, Mode::Tool, "openai-chat/clean-tool.json");
    let calls = &sample("openai-chat/clean-tool.json")["choices"][0]["message"]["tool_calls"];
    assert_eq!(echoed[0], json!({ "role": "assistant", "content": null, "tool_calls": calls }));
}

#[test]
fn a_streamed_turn_keeps_its_signatures_and_calls() {
    let echoed = repair(Provider::Anthropic, Mode::Tool, "anthropic/stream-tool.sse");
    assert_eq!(echoed[0]["content"][0], json!({ "type": "thinking", "thinking": "", "signature": SIGNATURE }));
    assert_eq!(echoed[0]["content"][1]["input"]["verdict"], "ask");

    let echoed = repair(Provider::Gemini, Mode::Native, "gemini/stream-text.sse");
    assert_eq!(echoed[0]["parts"][3], json!({ "text": "", "thoughtSignature": SIGNATURE }));

    let echoed = repair(Provider::OpenAiChat, Mode::Tool, "openai-chat/stream-tool.sse");
    assert_eq!(
        echoed[0],
        json!({
            "role": "assistant",
            "content": null,
            "tool_calls": sample("openai-chat/clean-tool.json")["choices"][0]["message"]["tool_calls"],
        })
    );
}

#[test]
fn every_call_gets_a_result_in_the_providers_form() {
    let ids = |items: &[Value], pointer: &str| {
        items.iter().filter_map(|item| item.pointer(pointer).cloned()).collect::<Vec<_>>()
    };

    let turns = repair(Provider::Anthropic, Mode::Tool, "anthropic/two-calls.json");
    let [calls, results] = [0, 1].map(|turn| turns[turn]["content"].as_array().unwrap());
    assert_eq!((ids(results, "/tool_use_id"), ids(results, "/is_error")), (ids(calls, "/id"), vec![json!(true); 2]));

    let turns = repair(Provider::OpenAiChat, Mode::Tool, "openai-chat/two-calls.json");
    assert_eq!(
        (ids(&turns, "/tool_call_id"), turns.len()),
        (ids(turns[0]["tool_calls"].as_array().unwrap(), "/id"), 3)
    );

    let turns = repair(Provider::OpenAi, Mode::Tool, "openai-responses/two-calls.json");
    let (calls, results) = turns.split_at(turns.len() - 2);
    assert_eq!(
        (ids(results, "/call_id"), ids(results, "/type")),
        (ids(calls, "/call_id"), vec![json!("function_call_output"); 2])
    );

    let turns = repair(Provider::Gemini, Mode::Tool, "gemini/two-calls.json");
    let [calls, results] = [0, 1].map(|turn| turns[turn]["parts"].as_array().unwrap());
    assert_eq!(ids(results, "/functionResponse/id"), ids(calls, "/functionCall/id"));
    assert_eq!(ids(results, "/functionResponse/response/error").len(), 2);
}

#[test]
fn a_cut_turn_is_not_echoed_and_chat_roles_still_alternate() {
    let wire = Wire::new(Provider::OpenAiCompatible, "model");
    let (_, second) = repair_of(&wire, Reply::new(r#"{"reasoning": "Th"#, "length"));
    let [system, user] = &turns(&second)[..] else { panic!("{second}") };
    assert_eq!((&system["role"], &user["role"]), (&json!("system"), &json!("user")));
    assert_has(user["content"].as_str().unwrap(), "Review it.\n\nThe reply was rejected:\n- the reply was cut off");
}

#[test]
fn one_providers_turn_is_rebuilt_for_another() {
    let from = Wire::new(Provider::Anthropic, "model").mode(Mode::Tool);
    let reply = from.decode(&samples::request(), 200, &samples::file("anthropic/clean-tool.json")).unwrap();
    let (_, second) = repair_of(&Wire::new(Provider::Gemini, "model").mode(Mode::Tool), reply);
    assert_eq!(turns(&second)[1]["parts"][1]["functionCall"]["args"]["verdict"], "ask");
}

#[test]
fn the_defaults_are_native_output_no_storage_and_no_sampling() {
    let request = Sampled::request("Review it.").max_tokens(99).start().unwrap().request().clone();
    let places = [
        ("/output_config/format/schema", "/max_tokens", Value::Null),
        ("/text/format/schema", "/max_output_tokens", json!(false)),
        ("/response_format/json_schema/schema", "/max_completion_tokens", json!(false)),
        ("/response_format/json_schema/schema", "/max_tokens", Value::Null),
        ("/generationConfig/responseJsonSchema", "/generationConfig/maxOutputTokens", Value::Null),
    ];
    for (provider, (schema, cap, store)) in ALL.into_iter().zip(places) {
        let body = body(&Wire::new(provider, "model"), &request);
        let keys: Vec<_> = body.pointer(schema).unwrap()["properties"].as_object().unwrap().keys().collect();
        assert_eq!(keys, ["reasoning", "verdict", "question"]);
        assert_eq!((body.pointer(cap), &body["store"]), (Some(&json!(99)), &store), "{provider:?}");
        assert!(!body.to_string().contains("temperature") && body["tools"].is_null());
        assert!(
            !self::body(&Wire::new(provider, "model").mode(Mode::Prompt), &request).to_string().contains("properties")
        );
    }
}

#[test]
fn anthropic_is_never_forced_to_call_a_tool() {
    let body = body(&Wire::new(Provider::Anthropic, "model").mode(Mode::Tool), &samples::request());
    assert_eq!(body["tool_choice"], json!({ "type": "auto", "disable_parallel_tool_use": true }));
    assert_eq!(body["tools"][0]["strict"], true);
}

#[test]
fn options_are_merged_and_null_removes() {
    let ask = Sampled::request("Review it.")
        .max_tokens(9)
        .option("generationConfig", json!({ "seed": 7, "responseMimeType": null }));
    let config = body(&Wire::new(Provider::Gemini, "model"), ask.start().unwrap().request())["generationConfig"].take();
    assert_eq!(
        config.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["maxOutputTokens", "responseJsonSchema", "seed"]
    );
}

#[test]
fn images_and_pdfs_go_as_base64() {
    let message = Message::User(vec![Part::image("image/png", *b"png!"), Part::pdf(*b"pdf!"), "Review it.".into()]);
    let request = Sampled::request(message).start().unwrap().request().clone();
    for provider in ALL {
        let text = Wire::new(provider, "model").encode(&request).unwrap();
        ["cG5nIQ==", "image/png", "cGRmIQ==", "application/pdf", "Review it."]
            .iter()
            .for_each(|part| assert_has(&text, part));
    }
}

#[test]
fn examples_are_turns_for_text_and_in_the_prompt_for_tools() {
    let desk = Desk::new("Hello.");
    let request = Ticket::request("Hello.").context(&desk).start().unwrap().request().clone();
    let wire = Wire::new(Provider::Anthropic, "model");
    assert_eq!(turns(&body(&wire, &request)).len(), 3);
    let as_tool = body(&wire.mode(Mode::Tool), &request);
    assert_eq!(turns(&as_tool).len(), 1);
    assert_has(as_tool["system"].as_str().unwrap(), "call save_ticket with:\n{\"category\": \"billing\"");
}

#[derive(Debug, PartialEq, Contract)]
#[contract(example(input = "one", reply = "[1]"))]
struct Numbers(Vec<u8>);

#[test]
fn a_root_list_is_wrapped_and_unwrapped() {
    let wire = Wire::new(Provider::OpenAiChat, "model");
    let mut texts = ["[1, 2]", r#"{"value": [1, 2]}"#].into_iter();
    let model = |request: &Request| {
        let sent = body(&wire, request);
        assert_eq!(sent["response_format"]["json_schema"]["schema"]["properties"]["value"]["type"], "array");
        let unnamed = body(&Wire::new(Provider::OpenAiCompatible, "model"), request);
        assert_has(unnamed["messages"][0]["content"].as_str().unwrap(), "- \"value\" (array");
        assert_eq!(sent["messages"][2]["content"], r#"{"value": [1]}"#);
        let response = json!({ "choices": [{ "message": { "role": "assistant", "content": texts.next() }, "finish_reason": "stop" }] });
        wire.decode(request, 200, response.to_string().as_bytes())
    };
    let accepted = Numbers::request("one, two").run(model).unwrap();
    assert_eq!((accepted.value, accepted.evidence.attempts().len()), (Numbers(vec![1, 2]), 2));
}

#[test]
fn a_mode_that_cannot_keep_the_order_is_refused_unless_order_is_lifted() {
    let wire = Wire::new(Provider::Gemini, "model").mode(Mode::Tool);
    let error = wire.encode(Review::request("Review it.").start().unwrap().request()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Schema);
    assert_has(&error.to_string(), "does not keep the order");

    let limits = Limits::default().any_order();
    assert!(wire.encode(Review::request("Review it.").limits(limits).start().unwrap().request()).is_ok());
    assert!(Review::check_within(r#"{"verdict": "approve", "reasoning": "Fine."}"#, "STOP", &(), &limits).is_ok());
}

#[test]
fn a_models_name_stays_one_segment_of_the_path() {
    assert_eq!(Wire::new(Provider::Gemini, "models/gemini-3.5").path(), "/v1beta/models/gemini-3.5:generateContent");
    assert_eq!(Wire::new(Provider::Gemini, "../x?y#").path(), "/v1beta/models/..%2Fx%3Fy%23:generateContent");
}

fn sent(provider: Provider, history: &[Message]) -> Vec<Value> {
    let exchange = Sampled::request(history).prompt("").start().unwrap();
    turns(&body(&Wire::new(provider, "model"), exchange.request())).clone()
}

#[test]
fn arguments_in_a_history_are_always_a_json_object() {
    for arguments in ["", "{oops"] {
        let call = json!({ "id": "1", "function": { "name": "review", "arguments": arguments } });
        let response = json!({ "choices": [{ "message": { "tool_calls": [call] }, "finish_reason": "stop" }] });
        let wire = Wire::new(Provider::OpenAiCompatible, "model");
        let history = [wire.decode(&samples::request(), 200, response.to_string().as_bytes()).unwrap().to_message()];
        assert_eq!(sent(Provider::OpenAiCompatible, &history)[0]["tool_calls"][0]["function"]["arguments"], "{}");
        assert_eq!(sent(Provider::OpenAi, &history)[0]["arguments"], "{}");
    }
}

#[test]
fn calls_without_ids_get_them_where_a_provider_needs_them() {
    let calls = Reply::calling(["a", "b"].map(|name| Call::new("", name, "{}")), "STOP").to_message();
    let results = Message::ToolResults(["b", "a"].map(|name| ToolResult::new("", name, "Done.")).into());
    let history = [calls.clone(), results.clone(), calls, results];

    let turns = sent(Provider::Anthropic, &history);
    let ids = |turn: usize, key: &str| [0, 1].map(|at| turns[turn]["content"][at][key].as_str().unwrap());
    let ([a, b], [c, d]) = (ids(0, "id"), ids(2, "id"));
    assert_eq!([ids(1, "tool_use_id"), ids(3, "tool_use_id")], [[b, a], [d, c]]);
    assert_eq!(BTreeSet::from(["", a, b, c, d]).len(), 5);

    assert_eq!(sent(Provider::OpenAi, &history)[2]["call_id"], b);
    assert_eq!(sent(Provider::OpenAiChat, &history)[1]["tool_call_id"], b);
    assert_eq!(sent(Provider::Gemini, &history)[0]["parts"][0]["functionCall"].get("id"), None);
}

#[test]
fn blank_text_is_not_sent_to_anthropic() {
    let call = json!({ "type": "tool_use", "id": "1", "name": "review", "input": {} });
    let response = json!({ "content": [{ "type": "text", "text": "" }, call], "stop_reason": "tool_use" }).to_string();
    let reply = Wire::new(Provider::Anthropic, "model").decode(&samples::request(), 200, response.as_bytes()).unwrap();
    let history = [
        Message::User(vec!["".into(), "Hi.".into()]),
        Message::assistant(" "),
        reply.to_message(),
        Message::user("\n"),
    ];
    let contents: Vec<_> = sent(Provider::Anthropic, &history).iter().map(|turn| turn["content"].clone()).collect();
    let text = |text| json!([{ "type": "text", "text": text }]);
    assert_eq!(contents, [text("Hi."), json!([call]), text("(empty)")]);
}

#[test]
fn options_add_up_and_stay_with_their_model() {
    let (first, second) = (Script::new().reply(Reply::new("", "refusal")), Script::new());
    let ask = Sampled::request("Review it.")
        .option("metadata", json!({ "a": 1, "b": 1 }))
        .option("metadata", json!({ "b": null, "c": 1 }));
    ask.fallback(&second).run(&first).unwrap_err();
    let wire = Wire::new(Provider::OpenAi, "model").option("metadata", json!({ "a": 0, "b": 0 }));
    let metadata = [first, second].map(|model| body(&wire, &model.requests()[0])["metadata"].take());
    assert_eq!(metadata, [json!({ "a": 1, "c": 1 }), json!({ "a": 0, "b": 0 })]);
}

#[test]
fn a_mended_call_keeps_its_signatures() {
    let turn_of = |provider, response: Value| {
        let reply = Wire::new(provider, "model").decode(&samples::request(), 200, response.to_string().as_bytes());
        sent(provider, &[reply.unwrap().to_message()])
    };

    let call = json!({ "id": "", "function": { "name": "review", "arguments": "" }, "extra_content": SIGNATURE });
    let response = json!({ "choices": [{ "message": { "tool_calls": [call] }, "finish_reason": "stop" }] });
    let expected =
        json!({ "id": "call00000", "function": { "name": "review", "arguments": "{}" }, "extra_content": SIGNATURE });
    assert_eq!(turn_of(Provider::OpenAiCompatible, response)[0]["tool_calls"][0], expected);

    let reasoning = json!({ "type": "reasoning", "encrypted_content": SIGNATURE });
    let call = json!({ "type": "function_call", "call_id": "1", "name": "review", "arguments": "" });
    let items = turn_of(Provider::OpenAi, json!({ "status": "completed", "output": [reasoning, call] }));
    assert_eq!((&items[0], &items[1]["arguments"]), (&reasoning, &json!("{}")));
}
