//! What is sent, what is sent again, and how an exchange ends.

use std::fmt::Debug;
use std::io;

use contract_core::exchange::{SetupError, Step, Verdict};
use contract_core::{Accepted, Code, Contract, Error, Fault, Kind, Limits, Message, Part, Policy, Refusal, Reply};
use contract_core::{Request, Script, Stop, StopClass, Usage};
use contract_examples::{Desk, Ticket};
use serde_json::json;

use crate::support::assert_has;

#[derive(Debug, PartialEq, Contract)]
#[contract(rule(n != 13, "n must not be 13"))]
struct Count {
    n: u8,
}

const GOOD: &str = r#"{"n": 7}"#;
const MALFORMED: &str = r#"{"n": "seven"}"#;
const INVALID: &str = r#"{"n": 13}"#;

#[track_caller]
fn refusal<T: Debug>(outcome: Result<Accepted<T>, Error>) -> Refusal {
    match outcome {
        Err(Error::Refused(refusal)) => refusal,
        other => panic!("expected a refusal, got {other:?}"),
    }
}

fn roles(request: &Request) -> Vec<&'static str> {
    request.messages().iter().map(Message::role).collect()
}

/// The request that follows `bad`.
fn repair_of(bad: Reply) -> Request {
    let model = Script::new().reply(bad).say(GOOD);
    Count::request("Count.").run(&model).unwrap();
    model.requests().remove(1)
}

#[test]
fn every_part_of_the_input_reaches_the_model() {
    let parts = vec![Part::image("image/png", [1, 2]), Part::pdf(*b"%PDF"), "Count these.".into()];
    let history = vec![Message::user("Hello."), Message::assistant("Hi."), Message::User(parts)];
    let model = Script::new().say(MALFORMED).say(GOOD);
    Count::request(&history).system("Be brief.").max_tokens(50).option("temperature", 0).run(&model).unwrap();

    assert_eq!(model.requests()[0].messages(), history);
    for request in model.requests() {
        assert_eq!(request.messages()[..3], history);
        assert_eq!(request.system(), format!("Be brief.\n\n{}", Count::prompt()));
        assert_eq!((request.max_tokens(), &request.options()["temperature"]), (Some(50), &json!(0)));
        assert_eq!(request.schema(), Some(&Count::schema()));
    }
}

#[test]
fn the_prompt_can_be_replaced_and_either_half_can_be_empty() {
    let sent = |system, prompt| Count::request("x").system(system).prompt(prompt).start().unwrap().request().system();
    assert_eq!([sent("a", "b"), sent("a", ""), sent("", "b"), sent("", "")], ["a\n\nb", "a", "b", ""]);
}

#[test]
fn examples_go_out_as_turns_and_are_not_the_callers_messages() {
    let model = Script::new().say("No.").say("No.");
    let refusal = refusal(Ticket::request("Help.").context(&Desk::new("Help.")).run(&model));
    let first = &model.requests()[0];
    assert_eq!(roles(first), ["user", "assistant", "user"]);
    assert_has(&first.messages()[1].text(), r#""owner": "bob""#);
    assert!(!first.system().contains("wrong address"));
    assert_eq!(refusal.messages(), [Message::user("Help.")]);
    assert_eq!(refusal.system(), first.system());
}

#[test]
fn a_bad_example_or_an_empty_history_sends_nothing() {
    #[derive(Debug, PartialEq, Contract)]
    #[contract(example(input = "One.", reply = r#"{"n": 1}"#), example(input = "Many.", reply = r#"{"n": 300}"#))]
    struct Taught {
        n: u8,
    }

    let model = Script::new().say(GOOD);
    let error = Taught::request("Count.").run(&model).unwrap_err();
    assert!(matches!(error, Error::Setup(SetupError::BadExample { index: 1, .. })));
    assert_has(&error.to_string(), "example 2 of `Taught`");
    assert!(matches!(Count::request(Vec::new()).run(&model), Err(Error::Setup(SetupError::NoMessages))));
    assert!(model.requests().is_empty());
}

#[test]
fn a_repair_echoes_the_reply_and_quotes_the_exact_complaint() {
    let repair = repair_of(Reply::new(MALFORMED, "stop"));
    assert_eq!(roles(&repair), ["user", "assistant", "user"]);
    assert_eq!(repair.messages()[1].text(), MALFORMED);
    let complaint = repair.messages()[2].text();
    assert_has(&complaint, &Count::check(MALFORMED, "stop").unwrap_err().to_string());
    ["/n", "an integer", "seven"].iter().for_each(|part| assert_has(&complaint, part));
}

#[test]
fn a_turn_that_is_empty_cut_off_or_flooded_is_not_echoed() {
    let flood = |spaces| format!(r#"{{"n":{}"#, " ".repeat(spaces));
    let replies = [
        Reply::new("", "stop"),
        Reply::new(" ", "stop"),
        Reply::new(GOOD, "length"),
        Reply::new(GOOD, "brand_new_reason"),
        Reply::new(flood(20_000), "length"),
        Reply::new(flood(5_000), "stop"),
        Reply::new(flood(256), "stop"),
        Reply::new(flood(20_000) + "7}", "stop"),
    ];
    for reply in replies {
        let repair = repair_of(reply);
        assert_eq!(roles(&repair), ["user", "user"]);
        assert!(repair.messages()[1].text().len() < 300);
    }
}

#[test]
fn feedback_is_capped_and_says_what_was_left_out() {
    let keys: String = (0..500).map(|key| format!(r#""key{key}": "{}","#, "x".repeat(100))).collect();
    let repair = repair_of(Reply::new(format!(r#"{{{keys} "n": 7}}"#), "stop"));
    let complaint = repair.messages()[2].text();
    assert!(complaint.len() < 4200, "{}", complaint.len());
    assert_has(&complaint, "- and 450 more");
}

#[test]
fn a_refusal_keeps_each_attempt_and_the_usage_adds_up() {
    let model = Script::new()
        .reply(Reply::new(r#"{"n": 7"#, "stop").with_usage(Usage::new(30, 10)))
        .reply(Reply::new(GOOD, "brand_new_reason").with_usage(Usage::new(45, 5)));
    let refusal = refusal(Count::request("Count.").trace_id("t-1").run(&model));
    let attempts = refusal.evidence().attempts();
    let kept: Vec<_> = attempts.iter().map(|one| (one.raw(), one.stop().as_str(), one.faults()[0].code())).collect();
    let expected =
        [(r#"{"n": 7"#.into(), "stop", Code::Truncated), (GOOD.into(), "brand_new_reason", Code::UnknownStop)];
    assert_eq!(kept, expected);
    assert_eq!(refusal.evidence().usage().total(), 90);
    assert_eq!(refusal.to_string(), "refused as malformed (unknown_stop) after 2 attempts, trace t-1");
}

#[test]
fn a_failed_call_is_no_refusal_and_keeps_the_attempts_before_it() {
    let first = Reply::new(MALFORMED, "stop").with_usage(Usage::new(30, 10));
    let model = Script::new().reply(first).fail(io::Error::from(io::ErrorKind::TimedOut));
    let fallback = Script::new().say(GOOD);
    let Err(Error::Model(failure)) = Count::request("Count.").fallback(&fallback).run(&model) else { panic!() };
    assert_eq!(failure.cause.downcast_ref::<io::Error>().unwrap().kind(), io::ErrorKind::TimedOut);
    assert_eq!((failure.evidence.attempts().len(), failure.evidence.usage().total()), (1, 40));
    assert!(fallback.requests().is_empty());
}

#[test]
fn a_model_that_declines_is_not_asked_again() {
    for stop in [Stop::from("refusal"), Stop::new(StopClass::Declined, "stop")] {
        let model = Script::new().reply(Reply::new("No.", stop)).say(GOOD);
        assert_eq!(refusal(Count::request("Count.").run(&model)).kind(), Kind::Declined);
        assert_eq!(model.requests().len(), 1);
    }
}

#[test]
fn refusing_one_kind_leaves_the_rest_of_the_policy() {
    let policy = Policy::default().repair(Kind::Invalid, 2).refuse(Kind::Malformed);
    let model = Script::new().say(INVALID).say(MALFORMED).say(GOOD);
    assert_eq!(refusal(Count::request("Count.").policy(policy).run(&model)).kind(), Kind::Malformed);
    assert_eq!((model.requests().len(), policy.max_calls()), (2, 3));
}

#[test]
fn the_limits_of_a_request_hold_for_its_replies() {
    let model = Script::new().say(GOOD).say(GOOD);
    let refusal = refusal(Count::request("Count.").limits(Limits::default().reply_bytes(4)).run(&model));
    assert_eq!(refusal.rejection().faults()[0].code(), Code::TooLarge);
}

#[test]
fn each_exchange_has_a_trace_id_of_its_own() {
    let id = || Count::request("Count.").start().unwrap().evidence().trace_id().to_owned();
    assert_eq!(id().len(), 32);
    assert_ne!(id(), id());
}

#[test]
fn a_failure_keeps_the_chain_of_its_causes() {
    use std::error::Error as _;

    let inner = Count::request("Count.").start().unwrap().fail("no route");
    let outer = Count::request("Count.").start().unwrap().fail(inner);
    assert_eq!(outer.source().unwrap().source().unwrap().to_string(), "no route");
}

#[test]
fn a_format_slip_does_not_buy_a_graver_fault_a_repair() {
    let model = Script::new().say(r#"{"extra": 1, "n": 13}"#).say(GOOD);
    let refusal = refusal(Count::request("Count.").limits(Limits::default().faults(1)).run(&model));
    assert_eq!((refusal.kind(), model.requests().len()), (Kind::Invalid, 1));
}

#[test]
fn asking_afresh_and_falling_back_leave_no_trace_of_bad_replies() {
    let model = Script::new().say(MALFORMED).say(INVALID).say(INVALID);
    let fallback = Script::new().say(MALFORMED).say(GOOD);
    let policy = Policy::default().ask_afresh(Kind::Invalid, 1);
    let accepted = Count::request("Count.").policy(policy).fallback(&fallback).run(&model).unwrap();

    let turns = |model: &Script| model.requests().iter().map(|request| request.messages().len()).collect::<Vec<_>>();
    assert_eq!((turns(&model), turns(&fallback)), (vec![1, 3, 1], vec![1, 3]));
    let by_fallback: Vec<_> = accepted.evidence.attempts().iter().map(|attempt| attempt.is_fallback()).collect();
    assert_eq!(by_fallback, [false, false, false, true, true]);
    assert_eq!(accepted.to_message(), Message::assistant(GOOD));
}

fn in_stock(count: &Count) -> Result<Vec<Fault>, &'static str> {
    match count.n {
        0 => Err("db-7 is down"),
        7 => Ok(Vec::new()),
        _ => Ok(vec![Fault::new("n", Code::UnknownId, "not in stock")]),
    }
}

#[test]
fn the_faults_of_a_verify_step_go_through_the_policy() {
    let model = || Script::new().say(r#"{"n": 8}"#).say(GOOD);
    assert_eq!(refusal(Count::request("Count.").verify(in_stock).run(&model())).kind(), Kind::Invalid);

    let (model, policy) = (model(), Policy::default().repair(Kind::Invalid, 1));
    assert_eq!(Count::request("Count.").verify(in_stock).policy(policy).run(&model).unwrap().value.n, 7);
    assert_has(&model.requests()[1].messages()[2].text(), "/n: not in stock");
}

#[tokio::test]
async fn an_outage_is_neither_a_pass_nor_shown_to_any_model() {
    let (model, fallback) = (Script::new().say(r#"{"n": 0}"#).say(r#"{"n": 0}"#), Script::new().say(GOOD));
    let ask = || Count::request("Count.").policy(Policy::default().repair(Kind::Invalid, 3)).fallback(&fallback);
    let blocking = ask().verify(in_stock).run(&model);
    let awaited = ask().verify_async(async |count| in_stock(count)).run_async(&model).await;
    for outcome in [blocking, awaited] {
        let Err(Error::Verify(outage)) = outcome else { panic!("{outcome:?}") };
        assert_eq!((outage.to_string(), outage.evidence.attempts().len()), ("db-7 is down".to_owned(), 1));
    }
    assert_eq!(model.requests().iter().map(roles).collect::<Vec<_>>(), [["user"], ["user"]]);
    assert!(fallback.requests().is_empty());
}

#[test]
fn the_machine_can_be_driven_by_hand() {
    let exchange = Count::request("Count.").start().unwrap().with_fallback();
    let Step::Checked(candidate) = exchange.receive(Reply::new(r#"{"n": 8}"#, "stop")) else { panic!() };
    let faults = in_stock(candidate.value()).unwrap();
    let Verdict::Again(exchange) = candidate.conclude(faults) else { panic!() };
    assert!(exchange.on_fallback());
    assert_eq!(roles(exchange.request()), ["user"]);
    let Step::Rejected(Verdict::Again(exchange)) = exchange.receive(Reply::new(MALFORMED, "stop")) else { panic!() };
    assert_eq!(exchange.fail("no route").evidence().unwrap().attempts().len(), 2);
}

#[test]
fn an_error_is_small_and_crosses_threads() {
    fn size_of_error<E: std::error::Error + Send + Sync + 'static>() -> usize {
        size_of::<E>()
    }
    // Clippy's `result_large_err` starts at 128 bytes. Users' own errors wrap ours, so leave room.
    assert!(size_of_error::<Error>() <= 96);
    assert!(size_of_error::<contract_core::journal::ReplayError>() <= 96);
}

#[test]
fn debug_leads_with_the_faults_and_leaves_the_prompts_out() {
    let rejection = format!("{:?}", Count::check(MALFORMED, "stop").unwrap_err());
    assert!(rejection.starts_with(r#"Rejection { kind: Malformed, faults: [Fault { path: "/n","#), "{rejection}");

    let ask = Count::request("secret").system("secret");
    let mut shown = format!("{ask:?}");
    shown += &format!("{:?}", ask.start().unwrap().receive(Reply::new(MALFORMED, "stop")));
    assert_has(&shown, r#"Again(Exchange { contract: "Count""#);
    assert!(!shown.contains("secret"), "{shown}");
}

#[test]
fn evidence_serializes_every_attempt() {
    let model = Script::new().say(INVALID);
    let fallback = Script::new().reply(Reply::new(GOOD, "end_turn").with_model("big").with_usage(Usage::new(9, 4)));
    let accepted = Count::request("Count.").trace_id("t").fallback(&fallback).run(&model).unwrap();
    let attempts = json!([
        {
            "raw": INVALID, "calls": [], "stop": "stop", "refusal": null,
            "model": null, "usage": {"input": 0, "output": 0}, "fallback": false,
            "kind": "invalid", "faults": [{"path": "", "code": "rule", "message": "n must not be 13"}], "omitted": 0,
        },
        {
            "raw": GOOD, "calls": [], "stop": "end_turn", "refusal": null,
            "model": "big", "usage": {"input": 9, "output": 4}, "fallback": true,
            "kind": null, "faults": [], "omitted": 0,
        },
    ]);
    assert_eq!(json!(accepted.evidence), json!({"trace_id": "t", "attempts": attempts}));
}
