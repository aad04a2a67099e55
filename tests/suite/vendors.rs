//! What the servers that speak OpenAI's formats are sent, and their ways of answering.

use contract_core::exchange::ToolResult;
use contract_core::provider::{Mode, Provider, ProviderError, Wire};
use contract_core::stream::Delta;
use contract_core::{Call, Contract, Message, Part, Reply, Request, StopClass};
use serde_json::{Value, json};

use crate::support::assert_has;

#[derive(Debug, Contract)]
struct Note {
    #[contract(range(max = 5))]
    stars: u8,
    remark: Option<String>,
}

fn request(history: &[Message]) -> Request {
    Note::request(history).start().unwrap().request().clone()
}

fn hello() -> Request {
    request(&[Message::user("Hello.")])
}

fn wire(name: &str) -> Wire {
    Wire::new(name.parse::<Provider>().unwrap(), "model")
}

fn sent(wire: &Wire, request: &Request) -> Value {
    serde_json::from_str(&wire.encode_stream(request).unwrap()).unwrap()
}

fn read(wire: &Wire, response: Value) -> Reply {
    wire.decode(&hello(), 200, response.to_string().as_bytes()).unwrap()
}

fn streamed(wire: &Wire, events: impl IntoIterator<Item = Value>, end: &str) -> Result<Reply, ProviderError> {
    let body = events.into_iter().map(|event| format!("data: {event}\n\n")).collect::<Vec<_>>().concat() + end;
    let mut reader = wire.stream_reader(&hello());
    match [reader.push(body.as_bytes()), reader.finish()].concat().pop().unwrap()? {
        Delta::Done(reply) => Ok(reply),
        other => panic!("{other:?}"),
    }
}

fn delta(delta: Value) -> Value {
    json!({ "choices": [{ "delta": delta }] })
}

const END: &str = "data: {\"choices\": [{\"finish_reason\": \"stop\"}]}\n\n";

#[test]
fn strict_is_claimed_only_for_a_schema_that_is_valid_for_it() {
    for (name, strict) in [("openai-compatible", false), ("openai-chat", true), ("openrouter", true), ("vllm", true)] {
        assert_eq!(sent(&wire(name), &hello())["response_format"]["json_schema"]["strict"], strict, "{name}");
        assert_eq!(sent(&wire(name).mode(Mode::Tool), &hello())["tools"][0]["function"]["strict"], strict, "{name}");
    }
}

#[test]
fn a_vendor_gets_only_the_fields_and_keywords_that_it_takes() {
    assert_eq!(sent(&wire("mistral"), &hello()).get("stream_options"), None);
    assert_eq!(sent(&wire("groq"), &hello())["tool_choice"], "required");
    assert!(!sent(&wire("openrouter"), &hello())["response_format"].to_string().contains("maximum"));
    assert_eq!(sent(&wire("openai"), &hello())["include"], json!(["reasoning.encrypted_content"]));
    assert_eq!(sent(&Wire::new(Provider::OpenAi, "gpt-4o"), &hello()).get("include"), None);
}

#[test]
fn deepseek_gets_the_shape_in_the_prompt_and_no_forced_call() {
    for request in [hello(), Note::request("Hello.").prompt("Rate it.").start().unwrap().request().clone()] {
        let body = sent(&wire("deepseek"), &request);
        assert_eq!(body["response_format"], json!({ "type": "json_object" }));
        for word in ["JSON", "stars", "remark"] {
            assert_has(body["messages"][0]["content"].as_str().unwrap(), word);
        }
    }
    assert_eq!(sent(&wire("deepseek").mode(Mode::Tool), &hello())["tool_choice"], "auto");
}

#[test]
fn a_moved_history_follows_the_vendors_rules() {
    let history = request(&[
        Reply::calling([Call::new("functions.note:0", "note", "{}")], "stop").to_message(),
        Message::ToolResults(vec![ToolResult::new("functions.note:0", "note", "Done.")]),
        Message::user("Again."),
    ]);
    let turns = sent(&wire("mistral"), &history)["messages"].take();
    assert_eq!([&turns[1]["tool_calls"][0]["id"], &turns[2]["tool_call_id"]], ["id0000000"; 2]);
    assert_eq!([&turns[3]["role"], &turns[4]["role"]], ["assistant", "user"]);
    assert_eq!(sent(&wire("deepseek"), &history)["messages"][1]["reasoning_content"], "");
}

#[test]
fn a_pdf_by_url_goes_in_the_vendors_form_or_is_refused() {
    let request = request(&[Message::User(vec![Part::PdfUrl("https://example.com/a.pdf".into())])]);
    assert_eq!(sent(&wire("mistral"), &request)["messages"][1]["content"][0]["type"], "document_url");
    assert_eq!(sent(&wire("openrouter"), &request)["messages"][1]["content"][0]["type"], "file");
    for name in ["openai-chat", "groq", "deepseek", "xai", "together", "cerebras", "ollama", "vllm", "llama-cpp"] {
        assert_has(&wire(name).encode(&request).unwrap_err().to_string(), "takes no PDF");
    }
}

#[test]
fn the_cache_is_marked_only_where_it_must_be() {
    let marks = |wire: Wire| sent(&wire, &hello()).to_string().matches("cache_control").count();
    assert_eq!(
        [wire("openrouter").cache_prompt(), wire("openrouter"), wire("groq").cache_prompt()].map(marks),
        [2, 0, 0]
    );
}

#[test]
fn reasoning_is_joined_and_only_what_is_taken_goes_back() {
    let piece = |text: &str, signature: &str| {
        let details = json!([{ "type": "reasoning.text", "index": 0, "text": text, "signature": signature }]);
        json!({ "reasoning_details": details, "channel": "analysis", "tool_calls": [], "content": "x" })
    };
    let gateway = wire("openai-compatible");
    let reply = streamed(&gateway, [piece("a", ""), piece("b", "sig")].map(delta), END).unwrap();
    let back = |name: &str, reply: &Reply| sent(&wire(name), &request(&[reply.to_message()]))["messages"][1].take();
    let details = json!([{ "type": "reasoning.text", "index": 0, "text": "ab", "signature": "sig" }]);
    for name in ["openai-compatible", "openrouter"] {
        assert_eq!(back(name, &reply), json!({ "role": "assistant", "content": "xx", "reasoning_details": details }));
    }
    let whole = read(&gateway, json!({ "choices": [{ "message": piece("a", "") }] }));
    assert_eq!(back("groq", &whole), json!({ "role": "assistant", "content": "x" }));
}

#[test]
fn calls_at_one_index_are_those_that_were_meant() {
    let calls = |pieces: &[[&str; 3]]| {
        let events = pieces.iter().map(|[id, name, arguments]| {
            delta(json!({ "tool_calls": [{ "index": 0, "id": id, "function": { "name": name, "arguments": arguments } }] }))
        });
        let reply = streamed(&wire("groq"), events, END).unwrap();
        reply.calls().iter().map(|call| format!("{} {} {}", call.id, call.name, call.arguments)).collect::<Vec<_>>()
    };
    assert_eq!(calls(&[["", "a", "{}"], ["", "b", "{}"], ["", "b", "{}"]]), [" a {}", " b {}", " b {}"]);
    assert_eq!(calls(&[["1", "a", ""], ["2", "", r#"{"}"#], ["3", "a", r#"":1}"#], ["4", "", ""]]), [r#"1 a {"}":1}"#]);
    assert_eq!(calls(&[["1", "get_", ""], ["", "time", ""], ["", "", "{}"]]), ["1 get_time {}"]);
    assert_eq!(calls(&[["1", "a", ""], ["2", "a", ""]]), ["1 a ", "2 a "]);
}

#[test]
fn a_last_event_without_output_leaves_the_finished_items() {
    let item = json!({ "type": "message", "content": [{ "type": "output_text", "text": "{}" }] });
    let events = [
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": { "status": "completed", "output": [] } }),
    ];
    assert_eq!(streamed(&wire("openai"), events, "").unwrap().text(), "{}");
}

#[test]
fn a_call_that_is_in_progress_counts_as_cut_only_if_its_arguments_are() {
    for (arguments, is_clean) in [(r#"{"id": 7}"#, true), (r#"{"id": "#, false), ("", false)] {
        let call = json!({ "type": "function_call", "status": "in_progress", "name": "find", "arguments": arguments });
        let reply = read(&wire("openai"), json!({ "status": "completed", "output": [call] }));
        assert_eq!(reply.stop().is_clean(), is_clean, "{arguments}");
    }
}

#[test]
fn a_keyword_that_a_vendor_refuses_is_put_in_words_in_a_tool_and_an_empty_turn_is_left_out() {
    #[derive(Contract)]
    struct Tags {
        #[contract(length(max = 3))]
        tags: Vec<String>,
    }
    let history = [Message::user("Hello."), Message::assistant(""), Message::user("Tag it.")];
    let exchange = Tags::request(history).start().unwrap();
    let body = sent(&wire("cerebras").mode(contract_core::provider::Mode::Tool), exchange.request());
    let tags = &body["tools"][0]["function"]["parameters"]["properties"]["tags"];
    assert!(tags.get("maxItems").is_none() && tags["description"].as_str().unwrap().contains('3'), "{tags}");
    assert_eq!(body["messages"].as_array().unwrap().len(), 2);
}

#[test]
fn a_failed_generation_is_kept_and_repaired() {
    let error = |text: &str| json!({ "error": { "message": "No call.", "failed_generation": text } });
    let good = json!({ "choices": [{ "message": { "content": r#"{"stars": 2}"# }, "finish_reason": "stop" }] });
    let (groq, mut responses) =
        (wire("groq").mode(Mode::Native), [(400, error(r#"{"stars": 1}"#)), (200, good)].into_iter());
    let model = |request: &Request| {
        let (status, body) = responses.next().unwrap();
        groq.decode(request, status, body.to_string().as_bytes())
    };
    let accepted = Note::request("Hello.").run(model).unwrap();
    assert_eq!((accepted.value.stars, accepted.value.remark), (2, None));
    assert_eq!(accepted.evidence.attempts()[0].raw(), r#"{"stars": 1}"#);

    for (given, kept) in [("all", "all"), ("", "start")] {
        let reply = streamed(&wire("groq"), [delta(json!({ "content": "start" })), error(given)], "").unwrap();
        assert_eq!((reply.text(), reply.stop().class()), (kept, StopClass::Unknown));
    }
}

#[test]
fn a_servers_own_stop_words_can_be_given_a_meaning() {
    let class = |wire: &Wire, word: &str| read(wire, json!({ "choices": [{ "finish_reason": word }] })).stop().class();
    let plain = wire("openai-compatible");
    assert_eq!(
        ["eos", "model_length", ""].map(|word| class(&plain, word)),
        [StopClass::Clean, StopClass::Truncated, StopClass::Unknown]
    );
    let told = plain.stop_word("", StopClass::Clean).stop_word("done", StopClass::Clean);
    assert_eq!(["", "done"].map(|word| class(&told, word)), [StopClass::Clean; 2]);
    let events = || [delta(json!({ "content": "{}" }))];
    assert!(streamed(&told, events(), "data: [DONE]\n\n").unwrap().stop().is_clean());
    assert!(streamed(&told, events(), "").is_err());
}

#[test]
fn usage_has_the_cache_and_all_the_thinking() {
    let counts = |reply: Reply| {
        let usage = reply.usage();
        [usage.input, usage.output, usage.cache_read, usage.cache_write, usage.reasoning]
    };
    let cache = json!({ "cached_tokens": 4, "cache_write_tokens": 3 });
    let usage =
        json!({ "prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 45, "prompt_tokens_details": cache });
    assert_eq!(counts(read(&wire("xai"), json!({ "choices": [], "usage": usage }))), [10, 35, 4, 3, 30]);
    let usage = json!({ "input_tokens": 10, "output_tokens": 5, "input_tokens_details": cache, "output_tokens_details": { "reasoning_tokens": 2 } });
    assert_eq!(counts(read(&wire("openai"), json!({ "status": "completed", "usage": usage }))), [10, 5, 4, 3, 2]);
}

#[cfg(feature = "http")]
#[test]
fn the_client_gives_a_failed_generation_as_a_reply() {
    use contract_core::exchange::Model;
    use contract_core::stream::StreamModel;

    use crate::loopback::{Server, respond};

    let server = Server::start(vec![respond(400, r#"{"error": {"failed_generation": "maybe"}}"#); 2]);
    let mut client = server.client(wire("groq")).build().unwrap();
    let whole = client.call(&hello()).unwrap();
    let Some(Ok(Delta::Done(streamed))) = client.stream(&hello()).last() else { panic!() };
    assert_eq!([whole.text(), streamed.text()], ["maybe"; 2]);
}
