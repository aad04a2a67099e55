//! What a recording keeps, and which requests it answers.

use std::path::PathBuf;
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use contract_core::exchange::{Ask, BoxError};
use contract_core::provider::{Dialect, ErrorKind, Mode, Provider, ProviderError, Wire};
use contract_core::recording::{Change, Identity, Miss};
use contract_core::{Accepted, Call, Contract, Error, Kind, Message, Part, Policy, Recording, Reply, Request};
use contract_core::{Script, Source, StopClass, ToolList, Tools, TurnOutcome, Usage};
use tempfile::TempDir;

use crate::support::assert_has;

#[derive(Debug, PartialEq, Contract)]
pub struct Rating {
    #[contract(range(min = 1, max = 5))]
    pub stars: u8,
}

pub fn stars(count: usize) -> String {
    format!(r#"{{"stars": {count}}}"#)
}

pub fn file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("replies.jsonl");
    (folder, path)
}

pub fn replies<T>(accepted: &Accepted<T>) -> Vec<Reply> {
    accepted.evidence.attempts().iter().map(|attempt| attempt.reply().clone()).collect()
}

pub fn changes<T: std::fmt::Debug>(result: Result<T, Error>) -> Vec<Change> {
    Miss::behind(&result.unwrap_err()).unwrap().changes().to_vec()
}

#[test]
fn an_exchange_replays_with_its_repair_and_no_prompt_is_kept() {
    let (_folder, path) = file();
    let first = Reply::new(stars(9), "stop").with_usage(Usage::new(7, 3)).with_native("x", "[1]").with_model("m");
    let script = Script::new().reply(first).say(stars(4));
    let ask = || Rating::request("private input").system("private system").option("user", "private option");
    let live = ask().run(Recording::open(&path).unwrap().wrap_as("private name", &script)).unwrap();

    let recording = Recording::open(&path).unwrap();
    assert_eq!(replies(&ask().run(recording.replay("private name")).unwrap()), replies(&live));
    assert_eq!(replies(&ask().run(recording.wrap_as("private name", &script)).unwrap()), replies(&live));
    assert_eq!((script.requests().len(), recording.len()), (2, 2));
    assert!(!std::fs::read_to_string(&path).unwrap().contains("private"));
}

#[test]
fn a_miss_says_what_changed() {
    /// Be harsh.
    #[derive(Debug, Contract)]
    #[contract(name = "Rating")]
    struct Reworded {
        #[contract(range(min = 1, max = 5))]
        stars: u8,
    }

    let (_folder, path) = file();
    let recording = Recording::open(&path).unwrap();
    let replay = recording.replay("a");
    let history = |last: &str| vec![Message::user("secret"), Message::assistant("b"), Message::user(last)];
    let ask = || Rating::request(history("c"));
    assert_eq!(changes(ask().run(&replay)), [Change::NothingRecorded]);
    assert!(!path.exists());
    ask().run(recording.wrap_as("a", &Script::new().say(stars(4)))).unwrap();

    assert_eq!(changes(ask().run(recording.replay("b"))), [Change::Model]);
    assert_eq!(changes(ask().system("s").run(&replay)), [Change::System]);
    assert_eq!(changes(ask().option("seed", 1).max_tokens(9).run(&replay)), [Change::Options, Change::MaxTokens]);
    assert_eq!(changes(Reworded::request(history("c")).run(&replay).map(|it| it.value.stars)), [Change::Schema]);
    assert_eq!(changes(Rating::request(history("d")).run(&replay)), [Change::Message(2)]);
    assert_eq!(changes(Rating::request("other").run(&replay)), [Change::NewInput]);
    let shown = format!("{:?}", ask().system("secret").run(&replay).unwrap_err());
    assert_has(&shown, "replies.jsonl has no reply to this request: the system prompt changed");
    assert!(!shown.contains("secret"));
}

#[test]
fn parts_do_not_run_together() {
    let (_folder, path) = file();
    let recording = Recording::open(&path).unwrap();
    let model = recording.wrap_as("a", |_: &Request| Reply::new(stars(4), "stop"));
    let parts = |parts: Vec<Part>| Rating::request(vec![Message::User(parts)]);
    let asks = [
        Rating::request("ab"),
        Rating::request("b").system("a"),
        Rating::request("b").prompt("a"),
        Rating::request(vec![Message::user("a"), Message::user("b")]),
        Rating::request(vec![Message::assistant("a"), Message::user("b")]),
        parts(vec!["a".into(), "b".into()]),
        parts(vec![Part::pdf(*b"ab")]),
        parts(vec![Part::pdf(*b"ac")]),
        parts(vec![Part::image_url("ab")]),
    ];
    for (index, ask) in asks.into_iter().enumerate() {
        ask.run(&model).unwrap();
        assert_eq!(recording.len(), index + 1);
    }
}

#[test]
fn every_setting_of_a_wire_is_part_of_its_identity() {
    let wire = || Wire::new(Provider::OpenAiChat, "m");
    let wires = [
        wire(),
        Wire::new(Provider::OpenAiChat, "n"),
        Wire::new(Provider::OpenAi, "m"),
        Wire::new(Provider::OpenAiCompatible, "m"),
        Wire::new(Provider::Azure, "m"),
        Wire::new(Provider::Vllm, "m"),
        wire().mode(Mode::Prompt),
        wire().dialect(Dialect::Gemini),
        wire().option("temperature", 0),
        wire().cache_prompt(),
        wire().stop_word("done", StopClass::Clean),
    ];
    let shown = wires.each_ref().map(|wire| format!("{:?}", Identity::from(wire)));
    assert_eq!(std::collections::HashSet::<_>::from_iter(&shown).len(), wires.len());
}

/// If this fails, every recording that users have is void.
#[test]
fn a_line_of_format_1_keeps_answering() {
    let (_folder, path) = file();
    let wire = Wire::new(Provider::OpenAiChat, "m").option("temperature", 0.5);
    let ask = || Rating::request("Good.").system("Be fair.").prompt("Rate it.").max_tokens(9).option("seed", 1);
    let line = include_str!("../fixtures/recording-v1.jsonl");
    ask().run(Recording::open(&path).unwrap().wrap_as(&wire, &Script::new().say(stars(4)))).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), line);
    assert_eq!(ask().run(Recording::open(&path).unwrap().replay(&wire)).unwrap().value.stars, 4);
}

#[test]
fn a_request_that_is_repeated_on_purpose_gets_its_own_reply() {
    let (_folder, path) = file();
    let recording = Recording::open(&path).unwrap();
    let afresh = || Rating::request("a").policy(Policy::default().ask_afresh(Kind::Malformed, 2));
    let script = Script::new().say(stars(9)).say(stars(8)).say(stars(3));
    let live = afresh().run(recording.wrap_as("a", &script)).unwrap();
    assert_eq!(replies(&afresh().run(recording.replay("a")).unwrap()), replies(&live));

    // The fallback's repair is the first model's, word for word.
    let script = Script::new().say(stars(9)).say(stars(9)).say(stars(9)).say(stars(2));
    let (model, replay) = (recording.wrap_as("a", &script), recording.replay("a"));
    let live = Rating::request("b").fallback(&model).run(&model).unwrap();
    assert_eq!(replies(&Rating::request("b").fallback(&replay).run(&replay).unwrap()), replies(&live));
    assert_eq!((live.value.stars, recording.len()), (2, 7));
}

#[test]
fn errors_and_transient_stops_are_not_kept() {
    for policy in [Policy::default(), Policy::default().ask_afresh(Kind::Malformed, 1)] {
        let (_folder, path) = file();
        let recording = Recording::open(&path).unwrap();
        let script = Script::new().fail("lost").reply(Reply::new("", "schema_enforcement_failed")).say(stars(4));
        let ask = || Rating::request("a").policy(policy);
        assert!(matches!(ask().run(recording.wrap_as("a", &script)), Err(Error::Model(_))));
        assert!(recording.is_empty());
        ask().run(recording.wrap_as("a", &script)).unwrap();
        assert_eq!(replies(&ask().run(recording.replay("a")).unwrap()), [Reply::new(stars(4), "stop")]);
    }
}

#[test]
fn threads_that_send_one_request_at_once_see_what_a_later_run_sees() {
    let (_folder, path) = file();
    let (barrier, calls) = (Barrier::new(4), AtomicUsize::new(1));
    let model = Recording::open(&path).unwrap().wrap_as("a", |_: &Request| {
        barrier.wait();
        Reply::new(stars(calls.fetch_add(1, SeqCst)), "stop")
    });
    let seen = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| Rating::request("a").run(&model))).map(|it| it.join().unwrap().unwrap().value)
    });
    let later = Rating::request("a").run(Recording::open(&path).unwrap().replay("a")).unwrap().value;
    assert!(seen.iter().all(|value| *value == later), "{seen:?}");
}

#[tokio::test]
async fn an_async_call_is_send_and_shares_its_reply() {
    let (_folder, path) = file();
    let recording = Recording::open(&path).unwrap();
    let model = recording.wrap_as("a", |_: Request| async { Reply::new(stars(4), "stop") });
    let ask: Ask<Rating> = Rating::request("a");
    tokio::spawn(ask.run_async(model)).await.unwrap().unwrap();
    assert_eq!(Rating::request("a").run(recording.replay("a")).unwrap().value.stars, 4);
    assert_eq!(Rating::request("a").run_async(&recording.replay("a")).await.unwrap().value.stars, 4);
}

#[test]
fn a_turn_replays_its_calls() {
    #[derive(Debug, Tools)]
    enum Action {
        Rate(Rating),
    }

    let (_folder, path) = file();
    let (recording, tools) = (Recording::open(&path).unwrap(), ToolList::<Action>::new().unwrap());
    let name = tools.names().next().unwrap();
    let script = Script::new().reply(Reply::new("Well.", "tool_use").with_calls([Call::new("1", name, stars(4))]));
    let live = tools.turn("a").run(recording.wrap_as("a", &script)).unwrap();
    let again = tools.turn("a").run(recording.replay("a")).unwrap();
    assert_eq!(replies(&again), replies(&live));
    let TurnOutcome::Called { calls, .. } = again.value else { panic!() };
    assert!(matches!(calls[0].as_ref().unwrap().tool, Action::Rate(Rating { stars: 4 })));
    assert_eq!(changes(tools.without([name]).unwrap().turn("a").run(recording.replay("a"))), [Change::Schema]);
}

#[test]
fn an_extraction_replays_with_the_windows_that_it_split() {
    let (_folder, path) = file();
    let source = Source::new(String::from_iter((0..300).map(|line| format!("Line {line} is here.\n"))));
    let recording = Recording::open(&path).unwrap();
    let model = recording.wrap_as("a", |request: &Request| match request.messages()[0].text().len() {
        1500.. => Err(BoxError::from(ProviderError::new(ErrorKind::ContextLength, "no room"))),
        len => Ok(Reply::new(format!("[{}]", stars(1 + len % 5)), "stop")),
    });
    let live = Rating::extract(&source).window(2000).concurrency(3).run(&model).unwrap();
    let again = Rating::extract(&source).window(2000).run(Recording::open(&path).unwrap().replay("a")).unwrap();
    assert!(recording.len() > 4);
    assert_eq!(format!("{:?}", again.items), format!("{:?}", live.items));
}
