//! A wire format written outside the crate, which streams in binary frames.

use contract_core::provider::format::{Body, Flow, Format, Plan, Service, Sink, StreamDecoder};
use contract_core::provider::{Dialect, ErrorKind, Mode, ProviderError, Wire};
use contract_core::stream::{Delta, Event, Text};
use contract_core::{Accepted, Call, Contract, Error, Reply, Request, Stop};
use serde::Deserialize;
use serde_json::{Value, json};

struct Toy;

#[derive(Deserialize)]
struct Response {
    text: String,
    tool: Option<String>,
    why: String,
}

impl Format for Toy {
    fn name(&self) -> &'static str {
        "toy"
    }

    fn dialect(&self) -> Dialect {
        Dialect::LlamaCpp
    }

    fn path(&self, _: &str, stream: bool) -> String {
        if stream { "/frames" } else { "/ask" }.to_owned()
    }

    fn service(&self) -> Service {
        Service::new("toy").key_header("x-toy", "Toy ")
    }

    fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
        let mut body = Body::new(self.name(), "turns");
        body.set("model", plan.model);
        body.set("rules", plan.system);
        body.set("shape", plan.output.map(|output| output.schema()));
        body.set("tools", plan.tools.iter().map(|tool| tool.declaration("shape")).collect::<Value>());
        plan.messages.iter().for_each(|message| body.push(json!([message.role(), message.text()])));
        Ok(body)
    }

    fn reply(&self, body: &str) -> Result<Reply, ProviderError> {
        let Response { text, tool, why } = serde_json::from_str(body)?;
        Ok(match tool {
            Some(name) => Reply::calling([Call::new("1", name, text)], why),
            None => Reply::new(text, why),
        })
    }

    fn error(&self, status: u16, body: &[u8]) -> ProviderError {
        let kind = if status == 418 { ErrorKind::RateLimit } else { ErrorKind::BadRequest };
        ProviderError::new(kind, String::from_utf8_lossy(body))
    }

    fn stream_decoder(&self) -> Option<Box<dyn StreamDecoder>> {
        Some(Box::<Frames>::default())
    }
}

/// A frame is a tag, a length and that many bytes: `T` for text, `S` for the stop reason, or `E` for an error.
#[derive(Default)]
struct Frames {
    buffer: Vec<u8>,
    text: String,
    stop: Stop,
}

impl StreamDecoder for Frames {
    fn push(&mut self, bytes: &[u8], sink: &mut Sink) -> Result<Flow, ProviderError> {
        self.buffer.extend(bytes);
        let mut unread = &self.buffer[..];
        while let [tag, length, rest @ ..] = unread
            && let Some((payload, rest)) = rest.split_at_checked(usize::from(*length))
        {
            let payload = str::from_utf8(payload).map_err(|error| ProviderError::new(ErrorKind::Unreadable, error))?;
            match tag {
                b'T' => {
                    self.text += payload;
                    sink.text(payload);
                }
                b'S' => {
                    self.stop = payload.into();
                    sink.stop(&self.stop);
                }
                b'E' => return Err(ProviderError::new(ErrorKind::Server, payload)),
                _ => {}
            }
            unread = rest;
        }
        self.buffer = unread.to_vec();
        Ok(Flow::More)
    }

    fn finish(self: Box<Self>) -> Result<Reply, ProviderError> {
        Ok(Reply::new(self.text, self.stop))
    }
}

#[derive(Debug, PartialEq, Contract)]
struct Rating {
    #[contract(range(min = 1, max = 5))]
    stars: u8,
}

const INPUT: &str = "Good, but it came three weeks late.";
const BAD: &str = r#"{"stars": 9}"#;
const GOOD: &str = r#"{"stars": 4}"#;

fn wire() -> Wire {
    Wire::with_format(Toy, "toy-1")
}

fn request() -> Request {
    let mut seen = None;
    let model = |request: &Request| {
        seen = Some(request.clone());
        Reply::new(GOOD, "stop")
    };
    Rating::request(INPUT).run(model).unwrap();
    seen.unwrap()
}

fn response(text: &str) -> Vec<u8> {
    json!({ "text": text, "why": "stop" }).to_string().into_bytes()
}

fn frame(tag: u8, payload: &str) -> Vec<u8> {
    [&[tag, payload.len().try_into().unwrap()], payload.as_bytes()].concat()
}

fn frames(text: &str) -> Vec<u8> {
    let (start, end) = text.split_at(5);
    [frame(b'T', start), frame(b'T', end), frame(b'S', "stop")].concat()
}

/// The deltas of `body`, pushed in pieces of `size`.
fn deltas(wire: &Wire, body: &[u8], size: usize) -> Result<Vec<Delta>, ProviderError> {
    let mut reader = wire.stream_reader(&request());
    let pushed: Vec<_> = body.chunks(size).flat_map(|piece| reader.push(piece)).collect();
    pushed.into_iter().chain(reader.finish()).collect()
}

fn outcome<P>(events: impl Iterator<Item = Event<Rating, P>>) -> Result<Accepted<Rating>, Error> {
    match events.last() {
        Some(Event::Accepted(accepted)) => Ok(accepted),
        Some(Event::Failed(error)) => Err(error),
        _ => panic!("the stream was neither accepted nor failed"),
    }
}

fn assert_is_repair(body: &str) {
    let turns = &serde_json::from_str::<Value>(body).unwrap()["turns"];
    assert_eq!((&turns[0], &turns[1]), (&json!(["user", INPUT]), &json!(["assistant", BAD])));
    assert!(turns[2][1].as_str().unwrap().contains("stars"), "{turns}");
}

#[test]
fn a_wire_repairs_in_an_outside_format() {
    let (wire, mut answers, mut sent) = (wire().option("seed", 7), [BAD, GOOD].into_iter(), Vec::new());
    let model = |request: &Request| {
        sent.push(wire.encode(request)?);
        wire.decode(request, 200, &response(answers.next().unwrap()))
    };
    assert_eq!(Rating::request(INPUT).run(model).unwrap().value, Rating { stars: 4 });
    let first: Value = serde_json::from_str(&sent[0]).unwrap();
    assert_eq!((&first["model"], &first["seed"]), (&json!("toy-1"), &json!(7)));
    assert_eq!(first["shape"]["properties"]["stars"]["maximum"], 5);
    assert_is_repair(&sent[1]);
}

#[test]
fn modes_and_wrapped_roots_need_nothing_of_the_format() {
    let text = r#"{"value": [{"stars": 4}]}"#;
    for mode in [Mode::Native, Mode::Tool] {
        let wire = wire().mode(mode);
        let model = |request: &Request| {
            let sent: Value = serde_json::from_str(&wire.encode(request)?)?;
            assert_eq!(sent["shape"].is_null(), mode == Mode::Tool);
            let body = json!({ "text": text, "tool": sent["tools"][0]["name"], "why": "stop" });
            wire.decode(request, 200, body.to_string().as_bytes())
        };
        assert_eq!(Vec::<Rating>::request(INPUT).run(model).unwrap().value, [Rating { stars: 4 }]);
    }
}

#[test]
fn frames_are_read_in_any_split_and_a_cut_stream_fails() {
    let body = frames(GOOD);
    for size in 1..=body.len() {
        let read = deltas(&wire(), &body, size).unwrap();
        let [Delta::Begin(_), Delta::Text(start), Delta::Text(end), Delta::Stop(_), Delta::Done(reply)] = &read[..]
        else {
            panic!("{read:?}")
        };
        assert_eq!((&*format!("{start}{end}"), reply.text()), (GOOD, GOOD));
        assert_eq!(deltas(&wire(), &body[..size - 1], 1).unwrap_err().kind(), ErrorKind::Connection);
    }
}

#[test]
fn a_clean_stop_never_undoes_a_bad_one() {
    let body = [frame(b'S', "length"), frames(GOOD)].concat();
    let Some(Delta::Done(reply)) = deltas(&wire(), &body, 3).unwrap().pop() else { panic!("no reply") };
    assert_eq!(reply.stop().as_str(), "length");
}

#[test]
fn errors_repeat_neither_the_request_nor_the_reply() {
    let error = wire().decode(&request(), 400, format!("cannot take {INPUT}").as_bytes()).unwrap_err();
    assert_eq!(error.to_string(), "HTTP 400: cannot take [prompt]");
    let body = [frame(b'T', GOOD), frame(b'E', &format!("failed after {GOOD}"))].concat();
    assert_eq!(deltas(&wire(), &body, 3).unwrap_err().to_string(), "failed after [prompt]");
    let error = wire().decode(&request(), 200, br#""a private answer""#).unwrap_err();
    assert_eq!((error.kind(), error.to_string().contains("private")), (ErrorKind::Unreadable, false));
}

#[test]
fn a_format_with_no_decoder_is_read_whole() {
    struct Plain;

    impl Format for Plain {
        fn name(&self) -> &'static str {
            "plain"
        }

        fn dialect(&self) -> Dialect {
            Dialect::Mcp
        }

        fn path(&self, _: &str, _: bool) -> String {
            "/".to_owned()
        }

        fn body(&self, plan: Plan<'_>) -> Result<Body, ProviderError> {
            Toy.body(plan)
        }

        fn reply(&self, body: &str) -> Result<Reply, ProviderError> {
            Toy.reply(body)
        }
    }

    let (wire, mut answers) = (Wire::with_format(Plain, "plain-1"), [BAD, GOOD].into_iter());
    let model = |_: &Request| {
        deltas(&wire, &response(answers.next().unwrap()), 4).unwrap().into_iter().map(Ok::<_, ProviderError>)
    };
    let accepted = outcome(Rating::request(INPUT).stream(model, Text::new())).unwrap();
    assert_eq!(accepted.value, Rating { stars: 4 });
}

#[cfg(feature = "http")]
mod client {
    use contract_core::http::Client;

    use super::*;
    use crate::loopback::{KEY, Server, respond};

    fn cause(error: Error) -> ProviderError {
        let Error::Model(failure) = error else { panic!("{error}") };
        failure.cause.downcast_ref::<ProviderError>().unwrap().clone()
    }

    fn assert_was_repaired(last: &str, path: &str) {
        let (head, body) = last.split_once("\r\n\r\n").unwrap();
        assert!(head.starts_with(&format!("POST {path} ")) && head.contains(&format!("x-toy: Toy {KEY}")), "{head}");
        assert!(!head.contains("authorization"));
        assert_is_repair(body);
    }

    #[test]
    fn retries_and_repairs() {
        let server = Server::start([respond(418, "busy"), respond(200, response(BAD)), respond(200, response(GOOD))]);
        let client = server.client(wire()).build().unwrap();
        assert_eq!(Rating::request(INPUT).run(&client).unwrap().value, Rating { stars: 4 });
        assert_was_repaired(&server.requests()[2], "/ask");
    }

    #[test]
    fn streams_and_repairs() {
        let server = Server::start([respond(200, frames(BAD)), respond(200, frames(GOOD))]);
        let client = server.client(wire()).build().unwrap();
        assert_eq!(outcome(Rating::request(INPUT).stream(&client, Text::new())).unwrap().value, Rating { stars: 4 });
        assert_was_repaired(&server.requests()[1], "/frames");
    }

    #[test]
    fn hides_the_key_under_any_header_name() {
        let server = Server::start([respond(400, format!("{KEY} may not send {INPUT}"))]);
        let client = server.client(wire()).build().unwrap();
        let error = cause(Rating::request(INPUT).run(&client).unwrap_err());
        assert_eq!(error.to_string(), "HTTP 400: [secret] may not send [prompt]");
        assert!(!format!("{client:?}").contains(KEY));
    }

    #[test]
    fn limits_bytes_that_the_decoder_never_reports() {
        let padded = [frame(b'?', &"x".repeat(200)), frames(GOOD)].concat();
        let server = Server::start([respond(200, padded), respond(200, response(&" ".repeat(200)))]);
        let client = server.client(wire()).response_bytes(100).build().unwrap();
        for result in
            [outcome(Rating::request(INPUT).stream(&client, Text::new())), Rating::request(INPUT).run(&client)]
        {
            assert_eq!(cause(result.unwrap_err()).to_string(), "the response is over the client's size limit");
        }
    }

    #[test]
    fn needs_a_base_url_if_the_format_has_none() {
        let error = Client::builder(wire()).env().build().unwrap_err();
        assert_eq!(error.to_string(), "no server is given; set `base_url`");
    }
}
