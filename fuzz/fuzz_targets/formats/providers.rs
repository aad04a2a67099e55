//! Each wire format's response, error and stream, and its dialect of a schema that is known at run time.

use std::sync::LazyLock;

use aws_smithy_eventstream::frame::write_message_to;
use aws_smithy_types::event_stream::{Header, HeaderValue, Message as Frame};
use contract_core::provider::{ErrorKind, Provider, Wire};
use contract_core::stream::Delta;
use contract_core::{Contract, Dynamic, Message, Reply, Request, Script};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::{INPUT, Rating};

static REQUEST: LazyLock<Request> = LazyLock::new(crate::request);
static BEDROCK: LazyLock<Wire> = LazyLock::new(|| Wire::new(Provider::Bedrock, "m"));
static WIRES: LazyLock<[Wire; 5]> = LazyLock::new(|| {
    [Provider::Anthropic, Provider::OpenAi, Provider::OpenAiCompatible, Provider::Gemini, Provider::Bedrock]
        .map(|provider| Wire::new(provider, "m"))
});

pub fn read(data: &[u8]) {
    for wire in &*WIRES {
        for status in [200, 400] {
            match wire.decode(&REQUEST, status, data) {
                Ok(reply) => goes_on(wire, &reply),
                Err(error) => drop(format!("{error} {error:?}")),
            }
        }
        stream(wire, data);
    }
    stream(&BEDROCK, &frames(data));
    schema(data);
}

/// A stream comes to the same end however it is split.
fn stream(wire: &Wire, body: &[u8]) {
    let whole = last(wire, body, usize::MAX);
    assert_eq!(last(wire, body, 1 + body.len() / 7), whole);
    whole.iter().for_each(|reply| goes_on(wire, reply));
}

fn last(wire: &Wire, body: &[u8], chunk: usize) -> Result<Reply, ErrorKind> {
    let mut reader = wire.stream_reader(&REQUEST);
    let mut items = Vec::from_iter(body.chunks(chunk).flat_map(|chunk| reader.push(chunk)));
    items.extend(reader.finish());
    let last = match items.pop() {
        Some(Ok(Delta::Done(reply))) => Ok(reply),
        Some(Err(error)) => Err(error.kind()),
        other => panic!("the stream ends in {other:?}"),
    };
    assert!(!items.iter().any(|item| matches!(item, Err(_) | Ok(Delta::Done(_)))));
    last
}

/// A reply can be stored, and can go back to its provider.
fn goes_on(wire: &Wire, reply: &Reply) {
    let stored = serde_json::to_string(reply).unwrap();
    assert_eq!(serde_json::from_str::<Reply>(&stored).unwrap(), *reply);
    let history = vec![Message::user(INPUT), reply.to_message(), Message::user(INPUT)];
    if let Ok(exchange) = Rating::request(history).start() {
        is_json_or_refused(wire, exchange.request());
    }
}

fn is_json_or_refused(wire: &Wire, request: &Request) {
    if let Ok(body) = wire.encode(request) {
        serde_json::from_str::<&RawValue>(&body).unwrap();
    }
}

/// Bedrock's frames have checksums, which no fuzzer would hit. So each line `TYPE NAME PAYLOAD` is made into one.
fn frames(data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for line in String::from_utf8_lossy(data).lines() {
        let [kind @ ("event" | "exception" | "error"), name, payload] = Vec::from_iter(line.splitn(3, ' '))[..] else {
            continue;
        };
        let text = |text: &str| HeaderValue::String(text.to_owned().into());
        let frame = Frame::new(payload.to_owned())
            .add_header(Header::new(":message-type", text(kind)))
            .add_header(Header::new(format!(":{kind}-type"), text(name)));
        drop(write_message_to(&frame, &mut bytes));
    }
    bytes
}

/// The first line is a schema, and each other line is a reply to it.
fn schema(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let mut lines = text.lines();
    let Some(Ok(schema)) = lines.next().map(str::parse::<Value>) else { return };
    let Ok(contract) = Dynamic::new("fuzzed", schema) else { return };
    if let Ok(exchange) = contract.request(INPUT).start() {
        WIRES.iter().for_each(|wire| is_json_or_refused(wire, exchange.request()));
    }
    for reply in lines.take(4) {
        if let Err(rejection) = contract.check(reply, "stop") {
            assert!(!rejection.faults().is_empty() && rejection.to_string().len() <= 4096);
        }
        // An exchange drops forced nulls, and what is left must meet the schema.
        if let Ok(accepted) = contract.request(INPUT).run(&Script::new().say(reply)) {
            contract.check(&accepted.value.to_string(), "stop").unwrap();
        }
    }
}
