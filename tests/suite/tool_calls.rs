//! Exchanges whose answer is a turn of tool calls.

use contract_core::stream::{Event, Text};
use contract_core::{
    Call, Contract, Error, Kind, Limits, Message, Policy, Reply, Request, Script, Source, StopClass, Tools,
};

use crate::support::{assert_has, found};

#[derive(Debug, PartialEq, Contract)]
#[contract(name = "cite", context(Source))]
struct Cite {
    #[contract(quote_from(ctx))]
    words: String,
    page: Option<u8>,
}

/// End the search.
#[derive(Debug, PartialEq, Contract)]
#[contract(name = "stop")]
struct Done {}

#[derive(Debug, PartialEq, Tools)]
#[contract(context(Source))]
enum Action {
    Cite(Cite),
    Done(Done),
}

const GOOD: (&str, &str) = ("cite", r#"{"words": "red box"}"#);
const MALFORMED: (&str, &str) = ("cite", r#"{"words": "red box", "page": "two"}"#);
const INVENTED: (&str, &str) = ("cite", r#"{"words": "blue box", "page": 200}"#);

fn source() -> Source {
    Source::new("The red box is heavy.")
}

fn turn(calls: &[(&str, &str)]) -> Reply {
    Reply::calling(calls.iter().zip(1..).map(|(call, id)| Call::new(format!("t{id}"), call.0, call.1)), "tool_use")
}

/// The id and content of each result in the request's last message.
fn results(request: &Request) -> Vec<(String, String)> {
    let Some(Message::ToolResults(results)) = request.messages().last() else { panic!("{:?}", request.messages()) };
    assert!(results.iter().all(|result| result.is_error));
    results.iter().map(|result| (result.id.clone(), result.content.clone())).collect()
}

#[test]
fn calls_keep_their_ids_and_empty_arguments_are_an_empty_object() {
    let model = Script::new().reply(turn(&[GOOD, ("stop", "")]));
    let calls = Action::request_many("Go.").context(&source()).run(&model).unwrap().value;
    assert_eq!(calls.iter().map(|call| (&*call.id, call.name)).collect::<Vec<_>>(), [("t1", "cite"), ("t2", "stop")]);
    assert_eq!(calls[1].tool, Action::Done(Done {}));
    assert_eq!(model.requests()[0].wanted().definitions().len(), 2);
}

#[test]
fn a_repair_answers_every_call_with_its_own_faults() {
    let bad = turn(&[MALFORMED, GOOD, ("site", "{}")]);
    let model = Script::new().reply(bad.clone()).reply(turn(&[GOOD]));
    Action::request_many("Go.").context(&source()).run(&model).unwrap();
    let repair = &model.requests()[1];
    assert_eq!(repair.messages()[1], bad.to_message());
    let (ids, contents): (Vec<_>, Vec<_>) = results(repair).into_iter().unzip();
    assert_eq!(ids, ["t1", "t2", "t3"]);
    assert_has(&contents[0], "- /page: expected an integer");
    assert_has(&contents[1], "was not run");
    assert_has(&contents[2], r#"there is no tool "site"; did you mean "cite"?"#);
}

#[test]
fn several_calls_where_one_was_asked_for_are_all_answered() {
    let model = Script::new().reply(turn(&[GOOD, GOOD])).reply(turn(&[GOOD]));
    Action::request("Go.").context(&source()).run(&model).unwrap();
    let results = results(&model.requests()[1]);
    assert_eq!(results.len(), 2);
    results.iter().for_each(|(_, content)| assert_has(content, "exactly one call, not 2"));
}

#[test]
fn text_is_no_call() {
    let model = Script::new().say(GOOD.1).reply(turn(&[GOOD]));
    Action::request("Go.").context(&source()).run(&model).unwrap();
    let complaint = model.requests()[1].messages()[2].clone();
    assert_eq!(complaint.role(), "user");
    assert_has(&complaint.text(), "no tool was called");
}

#[test]
fn a_cut_off_call_is_neither_run_nor_echoed() {
    let model = Script::new().reply(Reply::calling([Call::new("t1", "stop", "")], "max_tokens")).reply(turn(&[GOOD]));
    Action::request("Go.").context(&source()).run(&model).unwrap();
    assert_eq!(model.requests()[1].messages().iter().map(Message::role).collect::<Vec<_>>(), ["user", "user"]);
}

#[test]
fn one_call_too_many_does_not_launder_an_invented_quote() {
    let (source, limits) = (source(), Limits::default().faults(1));
    let model = Script::new().reply(turn(&[MALFORMED, INVENTED]));
    let outcome = Action::request("Go.").context(&source).limits(limits).run(&model);
    assert!(matches!(outcome, Err(Error::Refused(refusal)) if refusal.kind() == Kind::Ungrounded));

    // Nor when the stream is aborted at the second call.
    let model = Script::new().reply(turn(&[INVENTED, GOOD]));
    let last = Cite::request("Go.").context(&source).stream(&model, Text::new()).last();
    assert!(matches!(&last, Some(Event::Refused(refusal)) if refusal.kind() == Kind::Ungrounded), "{last:?}");
}

#[test]
fn the_calls_of_an_accepted_turn_can_be_taken_and_replayed() {
    let reply = turn(&[GOOD, ("stop", "")]);
    let accepted = Action::request_many("Go.").context(&source()).run(&Script::new().reply(reply.clone())).unwrap();
    let Message::Assistant(kept) = accepted.to_message() else { panic!() };
    assert_eq!((kept.text(), kept.calls()), ("", reply.calls()));
    assert_eq!(accepted.value.into_iter().map(|call| call.id).collect::<Vec<_>>(), ["t1", "t2"]);

    let Message::Assistant(said) = Message::assistant("Hi.") else { panic!() };
    assert_eq!(said.text(), "Hi.");
}

/// The faults of a turn where any number of calls was asked for.
fn faults(reply: Reply, limits: Limits) -> Vec<String> {
    let (source, policy) = (source(), Policy::default().refuse(Kind::Malformed));
    match Action::request_many("Go.").context(&source).limits(limits).policy(policy).run(&Script::new().reply(reply)) {
        Err(Error::Refused(refusal)) => found::<()>(Err(refusal.rejection().clone())),
        other => other.map(|_| Vec::new()).unwrap(),
    }
}

#[test]
fn the_size_limit_is_for_all_calls_together() {
    let within = |bytes| faults(turn(&[GOOD, GOOD]), Limits::default().reply_bytes(bytes)).concat();
    assert_eq!([within(2 * GOOD.1.len()), within(2 * GOOD.1.len() - 1)], ["", "too_large"]);
}

#[test]
fn the_stop_reason_is_for_the_whole_turn() {
    let calls = turn(&[GOOD, GOOD]).calls().to_vec();
    assert_eq!(faults(Reply::calling(calls, "max_tokens"), Limits::default()), ["truncated"]);
    assert_eq!(faults(Reply::new("No.", "refusal"), Limits::default()), ["declined"]);
}

#[test]
fn a_contract_that_was_to_be_called_says_so_when_it_was_not() {
    let model = Script::new().reply(turn(&[])).reply(turn(&[("stop", "{}")]));
    let accepted = Done::request("Go.").run(&model).unwrap();
    assert_has(&accepted.evidence.attempts()[0].rejection().unwrap().to_string(), "no tool was called");
}

#[test]
fn an_abort_is_not_held_against_the_calls_before_it() {
    let (source, model) = (source(), Script::new().reply(turn(&[GOOD, INVENTED])));
    let ask = Cite::request("Go.").context(&source).policy(Policy::default().refuse(Kind::Malformed));
    let last = ask.stream(&model, Text::new()).last();
    let Some(Event::Refused(refusal)) = last else { panic!("{last:?}") };
    assert_eq!(refusal.rejection().stop().class(), StopClass::Aborted);
    assert_eq!(found::<()>(Err(refusal.rejection().clone())), ["not_allowed"]);
}

#[test]
fn a_call_too_many_is_not_told_the_faults_of_another() {
    let model = Script::new().reply(turn(&[MALFORMED, GOOD])).reply(turn(&[GOOD]));
    Action::request("Go.").context(&source()).run(&model).unwrap();
    let told: Vec<_> = results(&model.requests()[1]).iter().map(|(_, content)| content.contains("/page")).collect();
    assert_eq!(told, [true, false]);
}

#[test]
fn a_tool_is_described_by_its_doc_comment() {
    let exchange = Done::request("Go.").start().unwrap();
    assert_eq!(exchange.request().wanted().definitions()[0].description(), Some("End the search."));
}

#[test]
fn arguments_that_are_no_json_object_are_not_echoed() {
    for arguments in [r#"{"words": "red box",}"#, r#"{"words": "#, "[]"] {
        let model = Script::new().reply(turn(&[GOOD, ("cite", arguments)])).reply(turn(&[GOOD]));
        let policy = Policy::default().repair(Kind::Malformed, 1);
        Action::request_many("Go.").context(&source()).policy(policy).run(&model).unwrap();
        assert_eq!(model.requests()[1].messages().iter().map(Message::role).collect::<Vec<_>>(), ["user", "user"]);
    }
}

#[test]
fn the_limit_on_a_complaint_is_for_all_calls_together() {
    for (count, role) in [(80, "tool"), (5000, "user")] {
        let model = Script::new().reply(turn(&vec![MALFORMED; count])).reply(turn(&[GOOD]));
        Action::request("Go.").context(&source()).run(&model).unwrap();
        let feedback = model.requests()[1].messages().last().unwrap().clone();
        assert!(feedback.text().len() < 4096 + 128, "{} bytes", feedback.text().len());
        assert_eq!(feedback.role(), role);
        assert_has(&feedback.text(), "/page: expected an integer");
    }
}
