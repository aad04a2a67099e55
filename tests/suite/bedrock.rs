//! Bedrock's Converse: requests, responses and binary streams.

use aws_smithy_eventstream::frame::write_message_to;
use aws_smithy_types::event_stream::{Header, HeaderValue, Message as Frame};
use contract_core::exchange::{Part, ToolResult};
use contract_core::provider::{ErrorKind, Mode, Provider, ProviderError, Wire};
use contract_core::stream::Delta;
use contract_core::{Call, Contract, Message, Reply, Request, StopClass};
use serde_json::{Value, json};

use crate::turn::{Refund, tools};

const CLAUDE: &str = "eu.anthropic.claude-haiku-4-5-20251001-v1:0";

fn wire(model: &str) -> Wire {
    Wire::new("bedrock".parse().unwrap(), model)
}

fn asking(history: &[Message]) -> Request {
    Refund::request(history).max_tokens(50).start().unwrap().request().clone()
}

fn turn(history: &[Message]) -> Request {
    tools().turn(history).system("Help.").start().unwrap().request().clone()
}

fn body(wire: &Wire, request: &Request) -> Value {
    wire.encode(request).unwrap().parse().unwrap()
}

fn frame(kind: &'static str, name: &'static str, payload: &Value) -> Vec<u8> {
    let frame = Frame::new(payload.to_string())
        .add_header(Header::new(":message-type", HeaderValue::String(kind.into())))
        .add_header(Header::new(format!(":{kind}-type"), HeaderValue::String(name.into())));
    let mut bytes = Vec::new();
    write_message_to(&frame, &mut bytes).unwrap();
    bytes
}

fn delta(index: u8, delta: Value) -> Vec<u8> {
    frame("event", "contentBlockDelta", &json!({ "contentBlockIndex": index, "delta": delta }))
}

fn start(index: u8, id: &str, name: &str) -> Vec<u8> {
    let start = json!({ "contentBlockIndex": index, "start": { "toolUse": { "toolUseId": id, "name": name } } });
    frame("event", "contentBlockStart", &start)
}

fn streamed(bytes: &[u8], step: usize) -> Result<Reply, ProviderError> {
    let mut reader = wire(CLAUDE).stream_reader(&turn(&[Message::user("Hi")]));
    let mut items: Vec<_> = bytes.chunks(step).flat_map(|chunk| reader.push(chunk)).collect();
    items.extend(reader.finish());
    let Delta::Done(reply) = items.pop().unwrap()? else { panic!("no reply") };
    Ok(reply)
}

#[test]
fn an_arn_stays_one_segment() {
    let wire = Wire::new(Provider::Bedrock, "arn:aws:bedrock:x/y.z-1?");
    assert_eq!(wire.path(), "/model/arn%3Aaws%3Abedrock%3Ax%2Fy.z-1%3F/converse");
    assert!(wire.stream_path().ends_with("%3F/converse-stream"));
}

#[test]
fn each_mode_asks_in_its_own_field() {
    let request = asking(&[Message::user("Hi")]);
    let [native, tool, prompt] =
        [Mode::Native, Mode::Tool, Mode::Prompt].map(|mode| body(&wire(CLAUDE).mode(mode), &request));
    let schema = native["outputConfig"]["textFormat"]["structure"]["jsonSchema"]["schema"].as_str().unwrap();
    assert_eq!(schema.parse::<Value>().unwrap()["type"], "object");
    assert_eq!(tool["toolConfig"]["tools"][0]["toolSpec"]["inputSchema"]["json"]["type"], "object");
    assert_eq!(Vec::from_iter(prompt.as_object().unwrap().keys()), ["system", "inferenceConfig", "messages"]);
    assert_eq!(prompt["inferenceConfig"], json!({ "maxTokens": 50 }));
}

#[test]
fn a_model_gets_only_the_fields_that_it_takes() {
    let called = Reply::calling([Call::new("a", "refund", "{}")], "tool_use").to_message();
    let failed = Message::ToolResults(vec![ToolResult::new("a", "refund", "No.").error()]);
    let history = [Message::user("Hi"), called, failed];
    let sent = |model: &str, request: &Request| {
        let text = wire(model).mode(Mode::Tool).cache_prompt().encode(request).unwrap();
        ["strict", "toolChoice", "status", "cachePoint"].map(|key| text.matches(&format!("\"{key}\":")).count())
    };
    assert_eq!(sent(CLAUDE, &asking(&history)), [1, 0, 1, 1]);
    assert_eq!(sent(CLAUDE, &turn(&history)), [2, 0, 1, 2]);
    assert_eq!(sent("us.amazon.nova-pro-v1:0", &asking(&history)), [0, 1, 1, 1]);
    assert_eq!(sent("us.amazon.nova-pro-v1:0", &turn(&history)), [0, 0, 1, 1]);
    assert_eq!(sent("meta.llama3-70b", &asking(&history)), [0; 4]);
}

#[test]
fn roles_alternate_and_calls_are_text_where_there_are_no_tools() {
    let called = Reply::calling([Call::new("a", "find", "{}")], "tool_use").to_message();
    let found = Message::ToolResults(vec![ToolResult::new("a", "find", "")]);
    let history = [called, found, Message::assistant(" "), Message::user("And?")];
    let kinds = |request: &Request| {
        let body = body(&wire(CLAUDE), request);
        let kind = |block: &Value| block.as_object().unwrap().keys().next().unwrap().clone();
        let kinds = |message: &Value| Vec::from_iter(message["content"].as_array().unwrap().iter().map(kind)).join(" ");
        Vec::from_iter(body["messages"].as_array().unwrap().iter().map(kinds))
    };
    assert_eq!(kinds(&turn(&history)), ["text", "toolUse", "toolResult text"]);
    assert_eq!(kinds(&asking(&history)), ["text", "text", "text text"]);
}

#[test]
fn files_go_as_bytes_or_from_s3() {
    let parts = vec![Part::pdf(*b"abc"), Part::pdf_url("s3://docs/a"), Part::image_url("s3://docs/b.JPG")];
    assert_eq!(
        body(&wire(CLAUDE), &asking(&[Message::User(parts)]))["messages"][0]["content"],
        json!([
            { "document": { "format": "pdf", "name": "Document 1", "source": { "bytes": "YWJj" } } },
            { "document": { "format": "pdf", "name": "Document 2", "source": { "s3Location": { "uri": "s3://docs/a" } } } },
            { "image": { "format": "jpeg", "source": { "s3Location": { "uri": "s3://docs/b.JPG" } } } },
            { "text": "(empty)" },
        ])
    );
    for part in [Part::pdf_url("https://files.example/a.pdf"), Part::image("image/tiff", *b"abc")] {
        assert_eq!(wire(CLAUDE).encode(&asking(&[Message::User(vec![part])])).unwrap_err().kind(), ErrorKind::Config);
    }
}

#[test]
fn a_stream_in_any_split_gives_the_whole_reply_and_its_signatures_go_back() {
    let usage =
        json!({ "inputTokens": 3, "outputTokens": 9, "cacheReadInputTokens": 40, "cacheWriteInputTokens": 500 });
    let content = json!([
        { "reasoningContent": { "reasoningText": { "text": "Hm, so.", "signature": "sig" } } },
        { "reasoningContent": { "redactedContent": "YWI=" } },
        { "text": "Looking." },
        { "toolUse": { "toolUseId": "a", "name": "find", "input": { "id": 7 } } },
        { "toolUse": { "toolUseId": "b", "name": "refund", "input": {} } },
    ]);
    let mut sent = content.clone();
    sent[3]["toolUse"]["type"] = "tool_use".into();
    sent.as_array_mut().unwrap().extend([
        json!({ "text": "" }),
        json!({ "reasoningContent": { "reasoningText": { "text": "Unsigned." } } }),
        json!({ "toolUse": { "toolUseId": "c", "name": "web", "input": {}, "type": "server_tool_use" } }),
    ]);
    let response = json!({ "output": { "message": { "content": sent } }, "stopReason": "tool_use", "usage": usage });
    let whole = wire(CLAUDE).decode(&turn(&[Message::user("Hi")]), 200, response.to_string().as_bytes()).unwrap();
    assert_eq!((whole.text(), whole.calls().len(), whole.stop().class()), ("Looking.", 2, StopClass::Clean));
    let counted = whole.usage();
    assert_eq!([counted.input, counted.cache_read, counted.cache_write, counted.output], [543, 40, 500, 9]);
    let next = body(&wire(CLAUDE), &turn(&[Message::user("Hi"), whole.to_message()]));
    assert_eq!(next["messages"][1], json!({ "role": "assistant", "content": content }));

    let frames = [
        frame("event", "messageStart", &json!({ "role": "assistant" })),
        delta(0, json!({ "reasoningContent": { "text": "Hm, " } })),
        delta(0, json!({ "reasoningContent": { "text": "so." } })),
        delta(0, json!({ "reasoningContent": { "signature": "sig" } })),
        delta(1, json!({ "reasoningContent": { "redactedContent": "YQ==" } })),
        delta(1, json!({ "reasoningContent": { "redactedContent": "Yg==" } })),
        delta(2, json!({ "text": "Looking." })),
        start(3, "a", "find"),
        delta(3, json!({ "toolUse": { "input": "{\"id\"" } })),
        delta(3, json!({ "toolUse": { "input": ":7}" } })),
        start(4, "b", "refund"),
        frame("event", "messageStop", &json!({ "stopReason": "tool_use" })),
        frame("event", "metadata", &json!({ "usage": usage })),
    ];
    for step in [1, 7, 100, 10_000] {
        assert_eq!(streamed(&frames.concat(), step).unwrap(), whole);
    }
}

#[test]
fn a_broken_stream_is_an_error_of_its_kind() {
    let said = delta(0, json!({ "text": "Well" }));
    let exception = |name, message: &str| frame("exception", name, &json!({ "message": message }));
    let mut damaged = said.clone();
    damaged[said.len() - 8] ^= 1;
    for (end, kind) in [
        (exception("throttlingException", "Slow down."), ErrorKind::RateLimit),
        (exception("modelStreamErrorException", "Try again."), ErrorKind::Server),
        (exception("validationException", "No."), ErrorKind::BadRequest),
        (exception("validationException", "The input is too long."), ErrorKind::ContextLength),
        (damaged, ErrorKind::Unreadable),
        ([start(1, "a", "find"), start(1, "b", "find")].concat(), ErrorKind::Unreadable),
        (delta(1, json!({ "toolUse": { "input": "{}" } })), ErrorKind::Unreadable),
        (said[..20].to_vec(), ErrorKind::Connection),
    ] {
        assert_eq!(streamed(&[said.clone(), end].concat(), 9).unwrap_err().kind(), kind);
    }
}
