//! What Anthropic and Gemini take, refuse and bill.

use std::collections::HashSet;

use contract_core::exchange::{Definition, ToolResult};
use contract_core::provider::{Dialect, ErrorKind, Mode, Provider, Wire};
use contract_core::stream::Delta;
use contract_core::{Call, Contract, Error, Message, Part, Reply, Request, Tools};
use serde_json::{Value, json};

use crate::support::{assert_has, found};

/// Rate the product.
#[derive(Debug, Contract)]
#[contract(example(input = "Fine.", reply = r#"{"stars": 3}"#))]
struct Rating {
    /// How good it is.
    #[contract(range(min = 1, max = 5))]
    stars: u8,
}

fn claude() -> Wire {
    Wire::new(Provider::Anthropic, "model")
}

fn asking(history: &[Message]) -> Request {
    Rating::request(history).start().unwrap().request().clone()
}

fn question() -> Request {
    asking(&[Message::user("Good.")])
}

fn body(wire: &Wire, request: &Request) -> Value {
    serde_json::from_str(&wire.encode(request).unwrap()).unwrap()
}

fn read(wire: &Wire, response: &Value) -> Reply {
    wire.decode(&question(), 200, response.to_string().as_bytes()).unwrap()
}

fn streamed(wire: &Wire, events: &[Value]) -> Reply {
    let mut reader = wire.stream_reader(&question());
    let text: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    let Some(Ok(Delta::Done(reply))) = [reader.push(text.as_bytes()), reader.finish()].concat().pop() else { panic!() };
    reply
}

fn saying(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }], "stop_reason": "end_turn" })
}

fn bill(reply: &Reply) -> [u64; 5] {
    let usage = reply.usage();
    [usage.input, usage.output, usage.cache_read, usage.cache_write, usage.reasoning]
}

#[test]
fn a_model_that_reads_the_schema_is_told_each_thing_once() {
    for wire in [claude(), claude().mode(Mode::Tool), claude().mode(Mode::Prompt)] {
        let text = wire.encode(&question()).unwrap();
        assert_eq!(["Rate the product", "How good it is", "at most 5"].map(|part| text.matches(part).count()), [1; 3]);
    }
    assert_has(&body(&Wire::new(Provider::Gemini, "model"), &question())["systemInstruction"].to_string(), "How good");

    let model = |request: &Request| claude().decode(request, 200, saying("{}").to_string().as_bytes());
    let Err(Error::Refused(refusal)) = Rating::request("Good.").run(model) else { panic!() };
    assert_eq!(body(&claude(), &question())["system"], refusal.system());
}

#[test]
fn a_contract_that_is_too_complex_for_a_grammar_is_asked_for_in_words() {
    macro_rules! wide {
        ($($key:ident)*) => { #[derive(Debug, Contract)] struct Wide { $($key: Option<String>),* } };
    }
    wide!(a b c d e f g h i j k l m n o p);
    let model = |request: &Request| {
        let sent = body(&claude(), request);
        assert!(sent["output_config"].is_null());
        assert_has(sent["system"].as_str().unwrap(), r#"- "p" (string"#);
        let tool = &body(&claude().mode(Mode::Tool), request)["tools"][0];
        assert!(tool["name"] == "Wide" && tool["strict"].is_null());
        claude().decode(request, 200, saying(r#"{"p": "x"}"#).to_string().as_bytes())
    };
    assert_eq!(Wide::request("Go.").run(model).unwrap().value.p.as_deref(), Some("x"));
}

#[test]
fn a_key_that_anthropic_refuses_in_a_tool_is_an_error_before_sending() {
    #[derive(Debug, Contract)]
    struct Thing {
        #[serde(rename = "@type")]
        kind: String,
    }
    let exchange = Thing::request("Go.").start().unwrap();
    let error = claude().mode(Mode::Tool).encode(exchange.request()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Schema);
    assert_has(&error.to_string(), "@type");
    assert!(claude().encode(exchange.request()).is_ok());
}

#[test]
fn a_time_keeps_its_pattern_for_llama_cpp() {
    #[derive(Debug, Contract)]
    struct Alarm {
        at: chrono::NaiveTime,
    }
    let adapted = Dialect::LlamaCpp.for_text(&Definition::of::<Alarm, _>(&()).unwrap()).unwrap();
    assert_has(adapted.schema().as_value()["properties"]["at"]["pattern"].as_str().unwrap(), ":[0-5][0-9]");
}

#[test]
fn null_stands_for_no_arguments() {
    #[derive(Debug, Contract)]
    struct List {
        page: Option<u8>,
    }
    #[derive(Debug, Tools)]
    #[expect(dead_code, reason = "only the verdict is looked at")]
    enum Action {
        List(List),
        Rating(Rating),
    }
    let check = |name| found(Action::check_call(Call::new("1", name, "null"), "tool_use"));
    assert_eq!([check("List"), check("Rating")], [vec![], vec!["wrong_type"]]);
    assert_eq!(List::check_parsed(&Value::Null, &()).unwrap().page, None);
    assert_eq!(found(List::check("null", "stop")), ["wrong_type"]);
}

#[test]
fn anthropic_gets_legal_and_unique_ids() {
    let calls = [("functions.a:0", "a"), ("x", "b"), ("x", "c"), ("call00000", "d")];
    let blocks = calls.map(|(id, name)| json!({ "type": "tool_use", "id": id, "name": name, "input": {} }));
    let content = [&[json!({ "type": "thinking", "thinking": "", "signature": "s" })][..], &blocks].concat();
    let turn = read(&claude(), &json!({ "content": content, "stop_reason": "tool_use" })).to_message();
    let results = Message::ToolResults(calls.iter().rev().map(|&(id, name)| ToolResult::new(id, name, name)).collect());
    let sent = body(&claude().mode(Mode::Tool), &asking(&[turn.clone(), results.clone(), turn, results]));
    let mut ids = HashSet::new();
    for pair in sent["messages"].as_array().unwrap().chunks(2) {
        assert_eq!(pair[0]["content"][0]["signature"], "s");
        for place in 1..=4 {
            let id = pair[0]["content"][place]["id"].as_str().unwrap();
            assert!(ids.insert(id) && id.chars().all(char::is_alphanumeric), "{id}");
            assert_eq!(pair[1]["content"][4 - place]["tool_use_id"], id);
        }
    }
    assert_eq!(ids.len(), 8);
}

#[test]
fn gemini_3_gets_a_placeholder_signature_and_a_type_for_each_url() {
    let calls = Reply::calling(["a", "b"].map(|name| Call::new(name, name, "{}")), "stop").to_message();
    let image = Message::User(vec![Part::ImageUrl("https://example.com/a.PNG?v=1.2".into())]);
    let request = asking(&[image, Message::assistant(""), calls]);
    let sent = |model| body(&Wire::new(Provider::Gemini, model).mode(Mode::Tool), &request)["contents"].take();
    let signed = |model| [0, 1].map(|part| sent(model)[1]["parts"][part]["thoughtSignature"].is_string());
    assert_eq!([signed("gemini-3-pro"), signed("gemini-2.5-pro")], [[true, false], [false, false]]);
    assert_eq!(sent("gemini-3-pro")[0]["parts"][0]["fileData"]["mimeType"], "image/png");
}

#[test]
fn anthropics_bill_counts_the_cache_thinking_and_every_iteration() {
    let last = json!({ "input_tokens": 5, "cache_creation_input_tokens": 20, "output_tokens": 7 });
    let mut usage = last.clone();
    usage["output_tokens_details"] = json!({ "thinking_tokens": 3 });
    let compaction = json!({ "input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 40 });
    for (iterations, expected) in [(json!([]), [25, 7, 0, 20, 3]), (json!([compaction, last]), [1025, 47, 900, 20, 3])]
    {
        usage["iterations"] = iterations;
        let end = json!({ "type": "message_delta", "delta": { "stop_reason": "end_turn" }, "usage": usage });
        assert_eq!(bill(&read(&claude(), &json!({ "stop_reason": "end_turn", "usage": usage }))), expected);
        assert_eq!(bill(&streamed(&claude(), &[end, json!({ "type": "message_stop" })])), expected);
    }
}

#[test]
fn geminis_bill_and_its_reason_for_failing_are_kept() {
    let wire = Wire::new(Provider::Gemini, "model");
    let usage = json!({ "promptTokenCount": 50, "cachedContentTokenCount": 40, "candidatesTokenCount": 2, "thoughtsTokenCount": 6 });
    for (stop, why) in [("MALFORMED_FUNCTION_CALL", Some("Why.")), ("STOP", None)] {
        let response =
            json!({ "candidates": [{ "finishReason": stop, "finishMessage": "Why." }], "usageMetadata": usage });
        for reply in [read(&wire, &response), streamed(&wire, &[response])] {
            assert_eq!((bill(&reply), reply.refusal()), ([50, 8, 40, 0, 6], why));
        }
    }
}

#[test]
fn the_cache_is_marked_where_requests_share_their_start() {
    assert!(!claude().encode(&question()).unwrap().contains("cache_control"));
    let (wire, mark) = (claude().cache_prompt(), json!({ "type": "ephemeral" }));
    let answer = read(&wire, &saying("{}")).to_message();
    let (lone, talk) =
        (body(&wire, &question()), body(&wire, &asking(&[Message::user("Bad."), answer, Message::user("No.")])));
    assert_eq!([&lone["system"][0]["cache_control"], &lone["messages"][1]["content"][0]["cache_control"]], [&mark; 2]);
    assert_eq!([&lone["cache_control"], &talk["cache_control"]], [&Value::Null, &mark]);
    for shared in ["/system", "/output_config", "/messages/0", "/messages/1"] {
        assert_eq!(lone.pointer(shared), talk.pointer(shared));
    }
}

#[test]
fn a_set_of_choices_gives_the_same_request_in_any_order() {
    #[derive(Debug, Contract)]
    #[contract(context(HashSet<String>))]
    struct Pick {
        #[contract(one_of(ctx))]
        name: String,
    }
    let encode = || {
        let names: HashSet<_> = (0..20).map(|number| format!("n{number}")).collect();
        claude().encode(Pick::request("Go.").context(&names).start().unwrap().request()).unwrap()
    };
    assert_eq!(encode(), encode());
}
