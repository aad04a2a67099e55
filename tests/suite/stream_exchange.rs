//! The events of a streamed exchange.

use std::cell::RefCell;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};

use contract_core::exchange::Attempt;
use contract_core::provider::{Provider, Wire};
use contract_core::stream::{Delta, Event, Items, Provisional, Text, Update};
use contract_core::{Call, Code, Contract, Error, Limits, Message, Reply, Request, Script, StopClass, Usage};
use futures_util::{StreamExt, stream};
use serde_json::json;

use crate::support::found;

type Numbers = Vec<u8>;

fn text(text: &str) -> Delta {
    Delta::Text(text.to_owned())
}

fn stop() -> Delta {
    Delta::Stop("stop".into())
}

fn sending(deltas: Vec<Delta>) -> impl FnMut(&Request) -> Vec<Result<Delta, Infallible>> {
    move |_| deltas.iter().cloned().map(Ok).collect()
}

fn told(event: Event<Numbers, Provisional<u8>>) -> String {
    match event {
        Event::Progress(item) => format!("{}: {}", item.index(), item.get()),
        Event::Restart(why) => format!("restart {:?}", why.map(|why| why.faults()[0].code())),
        Event::Accepted(accepted) => format!("{:?} for {}", accepted.value, accepted.evidence.usage().total()),
        Event::Refused(refusal) => format!("refused for {}", refusal.evidence().usage().total()),
        Event::Failed(Error::Model(failure)) => failure.to_string(),
        Event::Failed(other) => other.to_string(),
    }
}

fn events(deltas: Vec<Delta>) -> Vec<String> {
    Numbers::request("Count.").stream(sending(deltas), Items::root()).map(told).collect()
}

#[test]
fn a_repair_restarts_the_progress() {
    let model = Script::new().say("[1,   2,    300, 4]").say("[5, 6]");
    let events: Vec<_> = Numbers::request("Count.").stream(&model, Items::root()).map(told).collect();
    assert_eq!(events, ["0: 1", "1: 2", "restart Some(OutOfRange)", "0: 5", "1: 6", "[5, 6] for 0"]);
    let repair = model.requests().remove(1);
    assert_eq!(repair.messages().iter().map(Message::role).collect::<Vec<_>>(), ["user", "user"]);
    assert!(repair.messages()[1].text().contains("/2: expected an integer from 0 to 255, found 300"));
}

#[tokio::test]
async fn one_call_shows_the_updates_and_returns_the_result() {
    let script = || Script::new().say("[1,    300, 4]").say("[5, 6]");
    let note = |seen: &mut Vec<_>, update: Update<Provisional<u8>>| match update {
        Update::Progress(item) => seen.push(Ok(item.into_inner())),
        Update::Restart(why) => seen.push(Err(why.unwrap().faults()[0].code())),
    };
    let expected = [Ok(1), Err(Code::OutOfRange), Ok(5), Ok(6)];

    let mut seen = Vec::new();
    let accepted = Numbers::request("Count.").run_streaming(&script(), Items::root(), |update| note(&mut seen, update));
    assert_eq!((accepted.unwrap().value, &seen[..]), (vec![5, 6], &expected[..]));

    let spawned = tokio::spawn(async move {
        let (model, mut seen) = (script(), Vec::new());
        let show = |update| note(&mut seen, update);
        (Numbers::request("Count.").run_streaming_async(&model, Items::root(), show).await.unwrap().value, seen)
    });
    assert_eq!(spawned.await.unwrap(), (vec![5, 6], expected.to_vec()));

    let result = |deltas| Numbers::request("Count.").run_streaming(sending(deltas), Text::new(), drop);
    assert!(matches!(result(vec![text("[300]"), stop()]), Err(Error::Refused(_))));
    assert!(matches!(result(vec![text("[1]")]), Err(Error::Model(_))));
}

#[test]
fn a_stream_with_no_stop_reason_is_an_error() {
    assert_eq!(events(vec![text("[1]")]), ["0: 1", "the stream ended with no stop reason"]);
    let begun_anew = vec![text("["), stop(), Delta::Begin(Reply::new("", "stop")), text("[]")];
    assert_eq!(events(begun_anew), ["restart None", "the stream ended with no stop reason"]);
}

#[test]
fn a_stream_that_fails_midway_leaves_its_text_and_usage() {
    let model = |_: &Request| [Ok(Delta::Usage(Usage::new(30, 2))), Ok(text("[1, 2")), Err("overloaded")];
    let Some(Event::Failed(error)) = Vec::<u8>::request("Count.").stream(model, Text::new()).last() else { panic!() };
    let evidence = error.evidence().unwrap();
    assert_eq!((&*evidence.attempts()[0].raw(), evidence.usage().total()), ("[1, 2", 32));
}

#[test]
fn usage_counts_whenever_it_comes() {
    let usage = || Delta::Usage(Usage::new(30, 10));
    assert_eq!(events(vec![text("[]"), stop(), usage()]), ["[] for 40"]);
    assert_eq!(events(vec![usage(), Delta::Begin(Reply::new("", "stop")), text("[]"), stop()]), ["[] for 40"]);
    assert_eq!(events(vec![usage(), text("No.")]), ["restart Some(NotJson)", "refused for 80"]);
}

#[test]
fn a_fault_at_the_closing_brace_costs_neither_the_usage_nor_the_echo() {
    let mut requests = Vec::new();
    let mut deltas = sending(vec![text("{}"), text("\n"), stop(), Delta::Usage(Usage::new(30, 10))]);
    let model = |request: &Request| {
        requests.push(request.clone());
        deltas(request)
    };
    let last = contract_examples::Review::request("Look.").stream(model, Text::new()).last();
    let Some(Event::Refused(refusal)) = last else { panic!("{last:?}") };
    assert_eq!((refusal.evidence().usage().total(), refusal.rejection().stop().as_str()), (80, "stop"));
    assert_eq!(requests[1].messages()[1], Message::assistant("{}\n"));
}

#[test]
fn an_abort_drops_the_models_stream_before_the_next_event() {
    for (start, filler) in [("[300", ", 1"), ("[300]", " and so on"), ("[300]", "    ")] {
        // Each stream holds a count of the `Arc` for as long as it lives.
        let pulled = Arc::new(AtomicUsize::new(0));
        let endless = |_: &Request| {
            let pulled = Arc::clone(&pulled);
            let pieces = std::iter::once(start).chain(std::iter::repeat(filler));
            pieces.map(|piece| Ok::<_, Infallible>(text(piece))).inspect(move |_| _ = pulled.fetch_add(1, SeqCst))
        };
        let mut events = Numbers::request("Count.").stream(endless, Items::root());
        let Some(Event::Restart(Some(why))) = events.next() else { panic!() };
        assert_eq!((why.stop().class(), Arc::strong_count(&pulled)), (StopClass::Aborted, 1));
        assert!(pulled.load(SeqCst) < if filler.trim().is_empty() { 4300 } else { 3 });
    }
}

#[test]
fn a_model_that_is_pending_wakes_the_reader() {
    struct Flag(AtomicBool);

    impl Wake for Flag {
        fn wake(self: Arc<Self>) {
            self.0.store(true, SeqCst);
        }
    }

    // The next poll's answer, and the waker that the model was last given.
    let (arrived, waiting) = (RefCell::new(None::<Option<Delta>>), RefCell::new(None));
    let model = |_: Request| {
        stream::poll_fn(|cx| {
            waiting.replace(Some(cx.waker().clone()));
            arrived.take().map_or(Poll::Pending, |delta| Poll::Ready(delta.map(Ok::<_, Infallible>)))
        })
    };
    let send = |delta| {
        arrived.replace(Some(delta));
        waiting.take().unwrap().wake();
    };
    let flag = Arc::new(Flag(AtomicBool::new(false)));
    let waker = Waker::from(Arc::clone(&flag));
    let mut events = Numbers::request("Count.").stream_async(model, Items::root());
    let mut ready = || {
        let poll = || match events.poll_next_unpin(&mut Context::from_waker(&waker)) {
            Poll::Ready(event) => event.map(told),
            Poll::Pending => None,
        };
        std::iter::from_fn(poll).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(ready(), "");
    for (delta, expected) in [(text("[1, 2, "), "0: 1, 1: 2"), (text("3"), ""), (text("]"), "2: 3"), (stop(), "")] {
        send(Some(delta));
        assert!(flag.0.swap(false, SeqCst));
        assert_eq!(ready(), expected);
    }
    send(None);
    assert!(flag.0.load(SeqCst));
    assert_eq!(ready(), "[1, 2, 3] for 0");
}

#[test]
fn a_second_call_does_not_launder_the_first() {
    use contract_examples::{Desk, Ticket};
    let begin = |id| Delta::Begin(Reply::calling([Call::new(id, "save_ticket", "")], "stop"));
    let invented = r#"{"category": "bug", "urgency": 1, "owner": "bob", "quote": "invented"}"#;
    let (model, desk) = (sending(vec![begin("1"), text(invented), begin("2"), text(r#"{"z":"#)]), Desk::new("Hello."));
    let Some(Event::Refused(refusal)) = Ticket::request("Hello.").context(&desk).stream(model, Text::new()).last()
    else {
        panic!()
    };
    let [only] = refusal.evidence().attempts() else { panic!("it was repaired") };
    assert_eq!((refusal.kind().as_str(), only.reply().calls().len()), ("ungrounded", 2));
}

#[test]
fn a_later_clean_stop_does_not_undo_a_cut() {
    assert_eq!(events(vec![text("[]"), Delta::Stop("length".into()), stop()]), ["refused for 0"]);
}

#[test]
fn a_call_that_was_not_asked_for_aborts_the_stream() {
    for (name, pulls) in [("list", 3), ("other", 1)] {
        let pulled = AtomicUsize::new(0);
        let model = |_: &Request| {
            let call = [Delta::Begin(Reply::calling([Call::new("1", name, "")], "stop")), text("[1]")];
            call.into_iter().cycle().take(100).map(Ok::<_, Infallible>).inspect(|_| _ = pulled.fetch_add(1, SeqCst))
        };
        let mut events = Numbers::request("Count.").stream(model, Text::new());
        let why = events.find_map(|event| if let Event::Restart(why) = event { why } else { None }).unwrap();
        assert_eq!((why.stop().class(), pulled.load(SeqCst)), (StopClass::Aborted, pulls));
        assert_eq!(found::<()>(Err(why)), ["not_allowed"]);
    }
}

/// The first attempt of an exchange whose model sends these events, and how many attempts there were.
fn first_attempt(provider: Provider, events: &[&str]) -> (Attempt, usize) {
    let body: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    let model = |request: &Request| {
        let mut reader = Wire::new(provider, "model").stream_reader(request);
        [reader.push(body.as_bytes()), reader.finish()].concat()
    };
    let evidence = match Numbers::request("Count.").stream(model, Text::new()).last().unwrap() {
        Event::Refused(refusal) => refusal.evidence().clone(),
        Event::Failed(error) => error.evidence().unwrap().clone(),
        other => panic!("{other:?}"),
    };
    (evidence.attempts()[0].clone(), evidence.attempts().len())
}

#[test]
fn a_stop_reason_is_read_before_the_text_that_comes_with_it() {
    let gemini = r#"{"candidates":[{"content":{"parts":[{"text":"I cannot"}]},"finishReason":"@"}]}"#;
    let chat = r#"{"choices":[{"delta":{"content":"I cannot"},"finish_reason":"@"}]}"#;
    let cases = [
        (Provider::Gemini, gemini, "SAFETY", Code::Declined, 1),
        (Provider::Gemini, gemini, "STOP", Code::NotJson, 2),
        (Provider::OpenAiChat, chat, "content_filter", Code::Declined, 1),
    ];
    for (provider, event, stop, code, count) in cases {
        let (first, attempts) = first_attempt(provider, &[&event.replace('@', stop)]);
        assert_eq!((first.stop().as_str(), first.faults()[0].code(), attempts), (stop, code, count));
        assert_eq!(first.raw(), "I cannot");
    }
}

#[test]
fn what_a_provider_has_reported_outlives_an_abort_or_an_error() {
    let prose = r#"{"choices":[{"delta":{"content":"No"}}],"usage":{"prompt_tokens":9,"completion_tokens":1}}"#;
    let cut = r#"{"choices":[{"finish_reason":"length"}],"usage":{"prompt_tokens":9,"completion_tokens":1}}"#;
    let failed =
        r#"{"type":"response.failed","response":{"status":"failed","usage":{"input_tokens":9,"output_tokens":1}}}"#;
    let cases = [
        (Provider::OpenAiChat, &[prose][..], "aborted", 2),
        (Provider::OpenAiChat, &[cut, r#"{"error":"Lost."}"#], "length", 1),
        (Provider::OpenAi, &[failed], "failed", 1),
    ];
    for (provider, events, stop, count) in cases {
        let (first, attempts) = first_attempt(provider, events);
        let Usage { input, output, incomplete, .. } = first.usage();
        assert_eq!((first.stop().as_str(), input, output, attempts), (stop, 9, 1, count));
        assert_eq!(incomplete, stop == "aborted");
    }
}

#[test]
fn text_without_end_after_a_stop_reason_is_cut_at_the_size_limit() {
    let endless = |_: &Request| std::iter::once(stop()).chain(std::iter::repeat(text("No."))).map(Ok::<_, Infallible>);
    let last = Numbers::request("Count.").limits(Limits::default().reply_bytes(99)).stream(endless, Text::new()).last();
    let Some(Event::Refused(refusal)) = last else { panic!("{last:?}") };
    assert_eq!(refusal.rejection().stop().class(), StopClass::Aborted);
}

#[test]
fn usage_that_was_not_reported_is_told_apart_from_zero() {
    let start = r#"{"type":"message_start","message":{"usage":{"input_tokens":9,"output_tokens":1}}}"#;
    let block = r#"{"type":"content_block_start","content_block":{"type":"text","text":"No"}}"#;
    let stopped = r#"{"choices":[{"delta":{"content":"No"},"finish_reason":"stop"}]}"#;
    let zero = r#"{"usage":{"prompt_tokens":0,"completion_tokens":0}}"#;
    let unknown = json!({"input": 0, "output": 0, "incomplete": true});
    let cases = [
        (Provider::OpenAiChat, &[r#"{"choices":[{"delta":{"content":"No"}}]}"#][..], &unknown),
        (Provider::OpenAiChat, &[r#"{"choices":[{"delta":{"content":"{"}}]}"#, r#"{"error":"Lost."}"#], &unknown),
        (Provider::OpenAiChat, &[stopped], &unknown),
        (Provider::OpenAiChat, &[stopped, zero], &json!({"input": 0, "output": 0})),
        (Provider::Anthropic, &[start, block], &json!({"input": 9, "output": 1, "incomplete": true})),
    ];
    for (provider, events, usage) in cases {
        assert_eq!(&json!(first_attempt(provider, events).0)["usage"], usage, "{events:?}");
    }
}

#[test]
fn an_aborted_attempt_marks_the_total_and_its_journal_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let journal = contract_core::Journal::open(file.path()).unwrap();
    let model = Script::new().say("No, never.").reply(Reply::new("[]", "stop").with_usage(Usage::new(9, 1)));
    let last = Numbers::request("Count.").journal(&journal).stream(&model, Text::new()).last();
    let Some(Event::Accepted(accepted)) = last else { panic!("{last:?}") };
    assert_eq!(json!(accepted.evidence.usage()), json!({"input": 9, "output": 1, "incomplete": true}));
    assert!(!accepted.evidence.attempts()[1].usage().incomplete);
    assert!(std::fs::read_to_string(file.path()).unwrap().contains(r#""incomplete":true"#));
}
