//! No prompt, source, reply or key reaches an error's text, or a log at `info`.

use std::error::Error as StdError;
use std::iter::successors;

use contract_core::provider::{Provider, Wire};
use contract_core::stream::{Delta, Event, Text};
use contract_core::{Call, Code, Contract, Error, Fault, Reply, Request, Script};
use contract_examples::{Desk, Review, Ticket};
use serde_json::json;
use tracing::Level;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::logs::logged_at;
use crate::support::assert_has;

const SYSTEM: &str = "MARKER in the system prompt";
const SOURCE: &str = "MARKER in the source, which says that the café was charged twice";
const REPLY: &str = "MARKER in the reply";
const GOOD: &str = r#"{"reasoning": "MARKER in the reply", "verdict": "approve"}"#;

fn shown(error: &(dyn StdError + 'static)) -> String {
    successors(Some(error), |&error| error.source()).map(|error| format!("{error} {error:?} {error:#?}\n")).collect()
}

fn shown_last<T: std::fmt::Debug>(events: impl Iterator<Item = Event<T, String>>) -> String {
    let event = events.last().unwrap();
    match &event {
        Event::Refused(refusal) => format!("{event:?} {}", shown(refusal)),
        Event::Failed(error) => format!("{event:?} {}", shown(error)),
        _ => panic!("{event:?}"),
    }
}

#[track_caller]
fn assert_no_marker(fail: impl FnOnce() -> Vec<String>) {
    let mut errors = Vec::new();
    let log = logged_at(Level::INFO, FmtSpan::FULL, || errors = fail());
    assert!(!errors.is_empty() && !log.is_empty());
    errors.iter().chain(&log).for_each(|text| assert!(!text.contains("MARKER"), "{text}"));
}

#[test]
fn a_refusal_of_any_kind_shows_no_text() {
    let ticket = |owner: &str, quote: &str| {
        Reply::new(json!({"category": "bug", "urgency": 1, "owner": owner, "quote": quote}).to_string(), "stop")
    };
    let replies = [
        Reply::new(REPLY, "stop"),
        Reply::new(json!({ REPLY: REPLY }).to_string(), "stop"),
        Reply::new(REPLY, "length"),
        Reply::new(REPLY, "content_filter"),
        Reply::new(REPLY, REPLY),
        Reply::calling([Call::new(REPLY, REPLY, REPLY)], "tool_use"),
        ticket(REPLY, SOURCE),
        ticket("bob", &SOURCE.replace("twice", "thrice")),
    ];
    let desk = Desk::new(SOURCE);
    let ask = || Ticket::request(SOURCE).system(SYSTEM).context(&desk);
    for reply in replies {
        let model = || Script::new().reply(reply.clone()).reply(reply.clone());
        assert_no_marker(|| {
            let error = ask().run(&model()).unwrap_err();
            assert_has(&format!("{:?}", error.evidence()), "MARKER");
            vec![shown(&error), shown_last(ask().stream(&model(), Text::new()))]
        });
    }
}

#[test]
fn a_failure_of_the_model_the_verify_step_or_the_set_up_shows_no_text() {
    #[derive(Debug, Contract)]
    #[contract(example(input = "MARKER in an example", reply = r#"{"MARKER": "MARKER"}"#))]
    struct Taught {}

    let ask = || Review::request(SOURCE).system(SYSTEM);
    let faults = || Ok::<_, String>(vec![Fault::new(REPLY, Code::UnknownId, SOURCE)]);
    let cut = |_: &Request| [Ok(Delta::Text(GOOD.into())), Err("lost")];
    assert_no_marker(|| {
        let errors = [
            ask().run(&Script::new().say(REPLY).fail("lost")).unwrap_err(),
            ask().verify(|_| Err("down")).run(&Script::new().say(GOOD)).unwrap_err(),
            ask().verify(|_| faults()).run(&Script::new().say(GOOD)).unwrap_err(),
            Taught::request(SOURCE).run(&Script::new()).unwrap_err(),
        ];
        errors.iter().map(|error| shown(error)).chain([shown_last(ask().stream(cut, Text::new()))]).collect()
    });
}

#[test]
fn debug_keeps_the_kind_the_codes_the_trace_id_and_the_cause() {
    let debug = |model: Script| format!("{:?}", Review::request("Look.").trace_id("t-1").run(&model).unwrap_err());
    let (refused, failed) = (debug(Script::new().say("No.").say("No.")), debug(Script::new().say("No.").fail("lost")));
    for part in ["malformed (not_json)", "t-1"] {
        assert_has(&refused, part);
        assert_has(&failed, part);
    }
    assert_has(&failed, "lost");
}

/// `text` with every character as a JSON escape.
fn escaped(text: &str) -> String {
    text.encode_utf16().map(|unit| format!(r"\u{unit:04x}")).collect()
}

#[test]
fn a_repeat_of_the_prompt_is_cut_however_it_is_escaped() {
    for prompt in ["Пациент болен 😀 с понедельника", "\"a\"\t\"b\"\t\"c\\d\"\t\"e\"", "é/è/ê/ë"]
    {
        let ascii: String = json!(prompt).to_string().replace('/', r"\/");
        let ascii: String =
            ascii.chars().map(|c| if c.is_ascii() { c.into() } else { escaped(&c.to_string()) }).collect();
        let once = ascii[1..ascii.len() - 1].to_owned();
        let spellings = [once.replace('\\', r"\\").replace('"', "\\\""), escaped(&once), escaped(prompt), once];
        let asks = [Review::request(prompt), Review::request("Look.").prompt(prompt)];
        for request in asks.map(|ask| ask.start().unwrap().request().clone()) {
            for message in spellings.iter().map(|spelling| format!("Bad input: {spelling}")) {
                for body in [json!({"error": {"message": message}}).to_string(), message] {
                    let error = Wire::new(Provider::OpenAiChat, "model").decode(&request, 400, body.as_bytes());
                    assert_eq!(error.unwrap_err().to_string(), "HTTP 400: Bad input: [prompt]", "{body}");
                }
            }
        }
    }
}

/// Responses with no reply in them, for any provider.
fn bad_bodies() -> Vec<String> {
    let said = json!([{"message": {"content": REPLY}}]);
    let bodies = [
        json!(REPLY),
        json!({"choices": REPLY, "content": REPLY, "output": REPLY, "candidates": REPLY, "status": "completed"}),
        json!({"error": {"message": format!("Bad input {SOURCE}")}, "choices": said}),
        json!({"error": {"message": SYSTEM}}),
        json!({"detail": [{"loc": ["body"], "msg": "Field required", "input": SOURCE}]}),
    ];
    bodies.map(|body| body.to_string()).into()
}

const PROVIDERS: [Provider; 4] = [Provider::Anthropic, Provider::OpenAi, Provider::OpenAiChat, Provider::Gemini];

#[test]
fn a_providers_error_shows_no_text() {
    for (provider, status) in PROVIDERS.into_iter().flat_map(|provider| [(provider, 200), (provider, 400)]) {
        // With an error's status, a bare string is the server's own message.
        for body in bad_bodies().iter().skip((status == 400).into()) {
            let model = |request: &Request| Wire::new(provider, "model").decode(request, status, body.as_bytes());
            assert_no_marker(|| {
                let error = Review::request(SOURCE).system(SYSTEM).run(model).unwrap_err();
                assert!(matches!(error, Error::Model(_)));
                vec![shown(&error)]
            });
        }
    }
}

#[test]
fn a_servers_error_does_not_repeat_the_reply() {
    let error = json!({"message": format!("Failed to parse {GOOD}")});
    let whole = json!({"error": error, "choices": [{"message": {"content": GOOD}}]}).to_string();
    let events = [json!({"choices": [{"delta": {"content": GOOD}}]}), json!({"error": error})];
    let (wire, events) = (Wire::new(Provider::OpenAiChat, "model"), events.map(|event| format!("data: {event}\n\n")));
    assert_no_marker(|| {
        let error = Review::request(SOURCE).run(|request: &Request| wire.decode(request, 200, whole.as_bytes()));
        let streaming = |request: &Request| wire.stream_reader(request).push(events.concat().as_bytes());
        vec![shown(&error.unwrap_err()), shown_last(Review::request(SOURCE).stream(streaming, Text::new()))]
    });
}

#[cfg(feature = "http")]
#[test]
fn a_failure_of_the_client_shows_no_text_and_no_key() {
    use crate::loopback::{Server, Step, respond};

    const KEY: &str = "sk-MARKER-key";
    let mut steps = vec![Step::Drop, Step::Cut(REPLY.into()), respond(200, REPLY), respond(200, REPLY.repeat(1000))];
    steps.extend([307, 401, 429, 500].map(|status| respond(status, format!("Bad key {KEY} for {SOURCE}"))));
    steps.extend(
        bad_bodies().iter().flat_map(|body| [respond(200, &**body), respond(200, format!("data: {body}\n\n"))]),
    );
    for provider in PROVIDERS {
        let server = Server::start(steps.iter().flat_map(|step| [step.clone(), step.clone()]));
        let client = server.client(Wire::new(provider, "model")).api_key(KEY).response_bytes(9999);
        let (client, ask) = (client.retries(0).build().unwrap(), || Review::request(SOURCE).system(SYSTEM));
        let both = |_| [shown(&ask().run(&client).unwrap_err()), shown_last(ask().stream(&client, Text::new()))];
        assert_no_marker(|| steps.iter().flat_map(both).collect());
    }
    let server = Server::start(vec![respond(500, format!("{KEY} {SOURCE}")); 3]);
    let client = server.client(Wire::new(Provider::OpenAi, "model")).api_key(KEY).build().unwrap();
    assert_no_marker(|| vec![shown(&Review::request(SOURCE).run(&client).unwrap_err())]);
}
