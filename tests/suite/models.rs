//! Models of the user's own: wrapped, boxed, cached, and replies that are rebuilt or stored.

use std::collections::HashMap;

use contract_core::exchange::{AsyncModel, BoxAsyncModel, BoxError, Evidence, Model};
use contract_core::journal::Cases;
use contract_core::provider::{Mode, Provider, Wire};
use contract_core::stream::{BoxAsyncStreamModel, BoxStreamModel, Delta, Event, Items, Text};
use contract_core::{
    Call, Code, ContextFree, Contract, Error, Fault, Journal, Kind, Message, Path, Policy, Reply, Request, Script,
    Stop, StopClass, Tools, Usage,
};
use futures_util::StreamExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::found;

/// Keeps each reply as JSON text, as a cache on disk would.
struct Cached<M> {
    model: M,
    replies: HashMap<String, String>,
}

impl<M: Model> Model for Cached<M> {
    fn call(&mut self, request: &Request) -> Result<Reply, BoxError> {
        let key = serde_json::to_string(&(request.schema(), request.system(), request.messages()))?;
        if !self.replies.contains_key(&key) {
            self.replies.insert(key.clone(), serde_json::to_string(&self.model.call(request)?)?);
        }
        Ok(serde_json::from_str(&self.replies[&key])?)
    }

    fn preflight(&self, request: &Request) -> Result<(), BoxError> {
        self.model.preflight(request)
    }
}

fn from_a_wire(mode: Mode, request: &Request, text: &str) -> Reply {
    let body = json!({ "choices": [{ "message": { "role": "assistant", "content": text }, "finish_reason": "stop" }] });
    Wire::new(Provider::OpenAiCompatible, "m").mode(mode).decode(request, 200, body.to_string().as_bytes()).unwrap()
}

fn through_serde<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// One attempt, through the one bound.
fn once<T: ContextFree>(model: impl Model) -> Result<T, contract_core::Rejection> {
    match T::request("Go.").policy(Policy::default().refuse(Kind::Malformed)).run(model) {
        Ok(accepted) => Ok(accepted.value),
        Err(Error::Refused(refusal)) => Err(refusal.rejection().clone()),
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn a_cache_answers_a_repeated_exchange_with_its_repair() {
    let mut texts = vec![r#"{"value": [1, 2]}"#, r#"{"value": [300]}"#];
    let provider = |request: &Request| from_a_wire(Mode::Native, request, texts.pop().expect("a third call"));
    let cached: &mut dyn Model = &mut Cached { model: provider, replies: HashMap::new() };
    for _ in 0..3 {
        let accepted = Vec::<u8>::request("Count.").run(&mut *cached).unwrap();
        assert_eq!((accepted.value, accepted.evidence.attempts().len()), (vec![1, 2], 2));
    }
}

#[test]
fn a_reply_built_by_hand_may_be_wrapped_or_bare() {
    #[derive(Debug, PartialEq, Contract)]
    struct Numbers(Vec<u8>);

    #[derive(Debug, PartialEq, Tools)]
    enum Action {
        Numbers(Numbers),
    }

    for text in ["[1, 2]", r#" { "value": [1, 2] }"#] {
        let call = Reply::calling([Call::new("1", "Numbers", text)], "tool_use");
        for reply in [Reply::new(text, "stop"), call.clone()] {
            assert_eq!(once(|_: &Request| reply.clone()), Ok(Numbers(vec![1, 2])));
        }
        let calls = Action::request_many("Go.").run(|_: &Request| call.clone()).unwrap().value;
        assert_eq!(calls[0].tool, Action::Numbers(Numbers(vec![1, 2])));
    }
    let faults = |text| found(once::<Vec<u8>>(&Script::new().say(text)));
    assert_eq!(faults(r#"{"value": [300]}"#), ["out_of_range /value/0"]);
    assert_eq!(faults(r#"{"value": [1], "more": 2}"#), ["wrong_type"]);
    assert_eq!(faults(r#"{"rows": [1]}"#), ["wrong_type"]);
}

#[test]
fn an_object_is_never_unwrapped() {
    #[derive(Debug, Contract)]
    struct Rating {
        stars: u8,
    }

    assert!(once::<Rating>(&Script::new().say(r#"{"value": {"stars": 4}}"#)).is_err());
}

#[test]
fn the_wire_decides_where_both_readings_pass() {
    let text = r#"{"value": 3}"#;
    let stored = |mode| once::<Value>(|request: &Request| through_serde(&from_a_wire(mode, request, text))).unwrap();
    assert_eq!(stored(Mode::Native), 3);
    assert_eq!(stored(Mode::Prompt), json!({ "value": 3 }));
    assert_eq!(once::<Value>(&Script::new().say(text)).unwrap(), json!({ "value": 3 }));
}

#[test]
fn a_stream_of_text_may_be_wrapped_or_bare_in_any_split() {
    let run = |text: &str, size: usize| {
        let pieces = text.as_bytes().chunks(size).map(|piece| Delta::Text(String::from_utf8_lossy(piece).into()));
        let deltas: Vec<_> = pieces.chain([Delta::Stop("stop".into())]).collect();
        let model = |_: &Request| deltas.clone().into_iter().map(Ok::<_, BoxError>);
        let (mut shown, mut events) = (Vec::new(), Vec::<u8>::request("Go.").stream(model, Items::root()));
        loop {
            match events.next().unwrap() {
                Event::Progress(item) => shown.push(item.into_inner()),
                Event::Restart(_) => shown.clear(),
                Event::Accepted(accepted) => break (shown, Ok(accepted.value)),
                Event::Refused(refusal) => break (shown, Err(refusal.rejection().clone())),
                Event::Failed(error) => panic!("{error}"),
            }
        }
    };
    for size in 1..30 {
        for text in ["[1, 2, 3]", r#" {"value": [1, 2, 3]}"#] {
            assert_eq!(run(text, size), (vec![1, 2, 3], Ok(vec![1, 2, 3])), "{text} by {size}");
        }
    }
    let aborted = run(r#"{"value": [1, 300, 3, 4]}"#, 1).1;
    assert_eq!(aborted.as_ref().unwrap_err().stop().class(), StopClass::Aborted);
    assert_eq!(found(aborted), ["out_of_range /value/1"]);
}

#[test]
fn a_journal_records_the_form_that_was_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let model = Script::new().say(r#"{"value": [300]}"#).say("[300]");
    Vec::<u8>::request("Go.").journal(&Journal::open(&file).unwrap()).run(&model).unwrap_err();
    let text = std::fs::read_to_string(&file).unwrap();
    let wrapped: Vec<_> = text.lines().map(|line| line.parse::<Value>().unwrap()["asked"]["wrapped"].take()).collect();
    assert_eq!(wrapped, [true, false]);
    assert!(Cases::open(&file).unwrap().replay::<Vec<u8>>().tallies().all(|(_, _, tally)| tally.recorded == tally.now));
}

#[test]
fn every_part_of_a_reply_survives_serde() {
    let full = Reply::new("Let me look.", Stop::new(StopClass::Clean, "own_word"))
        .with_calls([Call::new("1", "a", "{}"), Call::new("2", "b", "[1.50]")])
        .with_native("toy", r#"{"signature": "abc"}"#)
        .with_usage(Usage::new(3, 4))
        .with_model("m");
    let declined = Reply::new("[1]", "stop").with_refusal("No.");
    assert_eq!(found(once::<Vec<u8>>(|_: &Request| declined.clone())), ["declined"]);
    for reply in [full.clone(), full.clone().with_refusal("No."), declined, Reply::calling([], "aborted")] {
        assert_eq!(through_serde(&reply), reply);
    }
    let Message::Assistant(turn) = through_serde(&full.to_message()) else { panic!() };
    assert_eq!((turn.native("toy"), turn.native("other")), (Some(r#"{"signature": "abc"}"#), None));
}

#[test]
fn evidence_and_faults_read_back() {
    let model = Script::new().say("[300]").say("[3]");
    let evidence = Vec::<u8>::request("Go.").run(&model).unwrap().evidence;
    for (back, attempt) in through_serde(&evidence).attempts().iter().zip(evidence.attempts()) {
        assert_eq!((back.reply(), back.rejection()), (attempt.reply(), attempt.rejection()));
    }
    let fault = Fault::new(Path::root().key("a/~1").index(2).key("").key("07"), Code::Rule, "no");
    assert_eq!(through_serde(&fault), fault);
    assert!(serde_json::from_value::<Fault>(json!({ "path": "a", "code": "rule", "message": "" })).is_err());
}

#[test]
fn evidence_with_no_stop_class_reads_back() {
    let attempt = |stop, refusal: Option<&str>, kind, code| {
        json!({
            "raw": "[", "calls": [], "stop": stop, "refusal": refusal, "model": null,
            "usage": { "input": 1, "output": 2 }, "fallback": false, "kind": kind,
            "faults": [{ "path": "", "code": code, "message": "no" }], "omitted": 0,
        })
    };
    let attempts =
        [attempt("aborted", None, "malformed", "truncated"), attempt("stop", Some("No."), "declined", "declined")];
    let stored = json!({ "trace_id": "t", "attempts": attempts });
    let evidence: Evidence = serde_json::from_value(stored.clone()).unwrap();
    let classes: Vec<_> = evidence.attempts().iter().map(|attempt| attempt.stop().class()).collect();
    assert_eq!((classes, json!(evidence)), (vec![StopClass::Aborted, StopClass::Declined], stored));
}

#[test]
fn a_boxed_model_is_a_model_and_keeps_its_preflight() {
    struct Unfit;

    impl Model for Unfit {
        fn call(&mut self, _: &Request) -> Result<Reply, BoxError> {
            panic!("called")
        }

        fn preflight(&self, _: &Request) -> Result<(), BoxError> {
            Err("unfit".into())
        }
    }

    let script = Script::new().say("[1]").say("[2]");
    let mut boxed: Box<dyn Model + Send> = Box::new(&script);
    assert_eq!(once(&mut *boxed), Ok(vec![1u8]));
    assert_eq!(once(Cached { model: boxed, replies: HashMap::new() }), Ok(vec![2u8]));
    let unfit: Box<dyn Model> = Box::new(Unfit);
    assert!(matches!(Vec::<u8>::request("Go.").fallback(unfit).run(Unfit), Err(Error::Model(_))));
}

#[tokio::test]
async fn async_and_streaming_models_can_be_boxed() {
    fn boxed(model: impl AsyncModel<Future: Send + 'static> + Send + 'static) -> BoxAsyncModel<'static> {
        BoxAsyncModel::new(model)
    }

    let mut model = boxed(|_: Request| async { Reply::new("[1]", "stop") });
    assert_eq!(Vec::<u8>::request("Go.").run_async(&mut model).await.unwrap().value, [1]);
    assert_eq!(tokio::spawn(Vec::<u8>::request("Go.").run_async(model)).await.unwrap().unwrap().value, [1]);

    let script = Script::new().say("[2]");
    let last = Vec::<u8>::request("Go.").stream(BoxStreamModel::new(&script), Text::new()).last();
    assert!(matches!(last, Some(Event::Accepted(accepted)) if accepted.value == [2]));

    let deltas = || [Delta::Text("[3]".into()), Delta::Stop("stop".into())].map(Ok::<_, std::io::Error>);
    let model = BoxAsyncStreamModel::new(move |_: Request| futures_util::stream::iter(deltas()));
    let task = async move { Vec::<u8>::request("Go.").stream_async(model, Text::new()).collect::<Vec<_>>().await };
    assert!(
        matches!(tokio::spawn(task).await.unwrap().pop(), Some(Event::Accepted(accepted)) if accepted.value == [3])
    );
}

#[tokio::test]
async fn a_task_can_own_a_boxed_model() {
    let mut model = BoxAsyncModel::new(|_: Request| async { Reply::new("[1]", "stop") });
    let task = tokio::spawn(async move {
        let first = Vec::<u8>::request("Go.").run_async(&mut model).await.unwrap().value;
        (first, Vec::<u8>::request("Go.").run_async(model).await.unwrap().value)
    });
    assert_eq!(task.await.unwrap(), (vec![1], vec![1]));
}
