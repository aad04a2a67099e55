//! A turn: prose, calls with a verdict each, or the final answer.

use std::collections::HashSet;
use std::sync::Arc;

use contract_core::exchange::{CallVerdict, SetupError, ToolResult};
use contract_core::journal::Cases;
use contract_core::provider::{Provider, Wire};
use contract_core::{
    Call, Code, Contract, Error, Fault, Journal, Kind, Limits, Message, Reply, Script, Source, ToolList, Tools,
    TurnOutcome,
};
use serde_json::{Value, json};

use crate::support::assert_has;

pub type Orders = HashSet<u32>;

#[derive(Clone, Debug, PartialEq, Contract)]
#[contract(name = "find", context(Orders))]
pub struct Find {
    #[contract(exists_in(ctx))]
    pub id: u32,
}

#[derive(Clone, Debug, PartialEq, Contract)]
#[contract(name = "refund")]
pub struct Refund {}

#[derive(Clone, Debug, PartialEq, Tools)]
#[contract(context(Orders))]
pub enum Action {
    Find(Find),
    Refund(Refund),
}

#[derive(Debug, PartialEq, Contract)]
#[contract(name = "resolve", partial)]
pub struct Resolution {
    pub summary: String,
}

pub const FIND: (&str, &str) = ("find", r#"{"id": 7}"#);
pub const UNKNOWN_ID: (&str, &str) = ("find", r#"{"id": 8}"#);
pub const RESOLVE: (&str, &str) = ("resolve", r#"{"summary": "It is at the depot."}"#);
pub const PROVIDERS: [Provider; 4] = [Provider::Anthropic, Provider::OpenAi, Provider::OpenAiChat, Provider::Gemini];

pub fn tools() -> ToolList<Action> {
    ToolList::with_context(Arc::new(Orders::from([7]))).unwrap()
}

pub fn calling(text: &str, calls: &[(&str, &str)], stop: &str) -> Reply {
    let calls = calls.iter().enumerate().map(|(index, (name, json))| Call::new(format!("c{index}"), *name, *json));
    Reply::new(text, stop).with_calls(calls)
}

fn script(calls: &[(&str, &str)]) -> Script {
    Script::new().reply(calling("Let me look.", calls, "tool_use"))
}

/// The tool's name, or the code of the first fault.
pub fn verdict<T>(call: &CallVerdict<T>) -> String {
    call.as_ref().map_or_else(|bad| bad.rejection.faults()[0].code().to_string(), |call| call.name.clone())
}

fn calls_of<T, A>(outcome: TurnOutcome<T, A>) -> Vec<CallVerdict<T>> {
    let TurnOutcome::Called { calls, .. } = outcome else { panic!("no calls") };
    calls
}

fn body(provider: Provider, tools: &ToolList<Action>, history: &[Message]) -> Value {
    let exchange = tools.turn(history).start().unwrap();
    Wire::new(provider, "m").encode(exchange.request()).unwrap().parse().unwrap()
}

#[test]
fn prose_is_accepted_and_silence_is_repaired() {
    let model = Script::new().say(" ").say("Which order?");
    let accepted = tools().turn("Where is it?").run(&model).unwrap();
    assert_eq!(accepted.value, TurnOutcome::Said("Which order?".into()));
    assert_eq!(accepted.evidence.attempts()[0].faults()[0].code(), Code::Empty);
    assert_eq!(accepted.to_messages(), [Message::assistant("Which order?")]);
    assert_eq!(model.requests()[0].system(), "");
}

#[test]
fn each_call_has_its_own_verdict() {
    let model = script(&[UNKNOWN_ID, FIND, ("find", "{]"), ("refund", ""), ("other", "{}")]);
    let accepted = tools().turn("Go.").run(&model).unwrap();
    let paths: Vec<_> = accepted.evidence.rejected_items().iter().map(|item| item.path().to_string()).collect();
    assert_eq!((paths, model.requests().len()), (vec!["/0".into(), "/2".into(), "/4".into()], 1));
    let TurnOutcome::Called { text, calls } = accepted.value else { panic!() };
    assert_eq!(text, "Let me look.");
    assert_eq!(Vec::from_iter(calls.iter().map(verdict)), ["unknown_id", "find", "not_json", "refund", "not_allowed"]);
    assert_eq!(calls[1].as_ref().unwrap().tool, Action::Find(Find { id: 7 }));
    let result = ToolResult::from(calls[0].clone().unwrap_err());
    assert_eq!((&*result.id, result.is_error), ("c0", true));
    assert_has(&result.content, "- /id: ");
}

#[test]
fn a_withheld_tool_is_not_sent_accepted_or_suggested() {
    for tools in [tools().without(["refund"]).unwrap(), tools().only(["find"]).unwrap()] {
        let model = script(&[("refund", "{}"), ("refunds", "{}")]);
        let calls = calls_of(tools.turn("Go.").run(&model).unwrap().value);
        assert!(calls.iter().map(verdict).eq(["not_allowed"; 2]));
        assert!(!calls[1].as_ref().unwrap_err().result().content.contains(r#""refund""#));
        assert_eq!(model.requests()[0].wanted().definitions().len(), 1);
    }
}

#[test]
fn unknown_and_duplicate_names_are_errors() {
    let error = tools().without(["Refund"]).unwrap_err();
    assert_eq!(error.to_string(), r#"there is no tool "Refund" in the list, which has ["find", "refund"]"#);
    assert!(matches!(tools().only(["x"]), Err(SetupError::UnknownTool { .. })));
    assert!(matches!(tools().join(tools()), Err(SetupError::DuplicateTool(name)) if name == "find"));
    assert!(matches!(tools().turn_with_answer::<Refund>("Go.").start(), Err(SetupError::DuplicateTool(_))));
}

#[test]
fn lists_are_mapped_and_joined() {
    let named = |name, number| tools().only([name]).unwrap().map(move |_| number);
    let list = named("refund", 1).join(named("find", 2)).unwrap();
    let calls = calls_of(list.turn("Go.").run(&script(&[FIND, ("refund", "{}")])).unwrap().value);
    assert!(calls.into_iter().map(|call| call.unwrap().tool).eq([2, 1]));
}

#[test]
fn a_bad_stop_reason_voids_every_call() {
    for (stop, code) in [("max_tokens", Code::Truncated), ("refusal", Code::Declined), ("odd", Code::UnknownStop)] {
        let model = Script::new().reply(calling("", &[FIND, FIND], stop));
        let Err(Error::Refused(refusal)) = tools().turn("Go.").run(&model) else { panic!("{stop}") };
        assert_eq!(refusal.rejection().faults()[0].code(), code);
    }
}

#[test]
fn prose_counts_towards_the_size_limit() {
    let model = Script::new().say("x".repeat(101)).say("Short.");
    let accepted = tools().turn("Go.").limits(Limits::default().reply_bytes(100)).run(&model).unwrap();
    assert_eq!(accepted.evidence.attempts()[0].faults()[0].code(), Code::TooLarge);
}

#[test]
fn an_answer_must_pass_and_come_alone() {
    for first in [&[FIND, RESOLVE][..], &[RESOLVE, RESOLVE], &[("resolve", "{}")]] {
        let model = script(first).reply(calling("", &[RESOLVE], "tool_use"));
        let accepted = tools().turn_with_answer::<Resolution>("Go.").run(&model).unwrap();
        assert_eq!(accepted.value, TurnOutcome::Answered(Resolution { summary: "It is at the depot.".into() }));
        let requests = model.requests();
        let Some(Message::ToolResults(results)) = requests[1].messages().last() else { panic!() };
        assert_eq!(results.iter().filter(|result| result.is_error).count(), first.len());

        let [Message::Assistant(_), Message::ToolResults(receipt)] = &accepted.to_messages()[..] else { panic!() };
        assert_eq!((&*receipt[0].id, receipt[0].is_error), ("c0", false));
    }
}

#[test]
fn an_invented_quote_in_the_answer_is_not_repaired() {
    #[derive(Debug, Contract)]
    #[contract(name = "cite", context(Source))]
    struct Cite {
        #[contract(quote_from(ctx))]
        words: String,
    }
    let (source, invented) = (Source::new("a red box"), ("cite", r#"{"words": "blue box"}"#));
    for calls in [&[invented][..], &[FIND, invented]] {
        let result = tools().turn_with_answer::<Cite>("Go.").context(&source).run(&script(calls));
        assert!(matches!(result, Err(Error::Refused(refusal)) if refusal.kind() == Kind::Ungrounded));
    }
}

#[test]
fn verify_and_fallback_apply() {
    let second = script(&[FIND]);
    let verify = |outcome: &TurnOutcome<Action>| {
        let is_prose = matches!(outcome, TurnOutcome::Said(_));
        Ok::<_, Error>(Vec::from_iter(is_prose.then(|| Fault::new("text", Code::UnknownId, "no"))))
    };
    let first = Script::new().say("No.").say("No.");
    let accepted = tools().turn("Go.").verify(verify).fallback(&second).run(&first).unwrap();
    assert!(accepted.evidence.attempts().last().unwrap().is_fallback());
}

#[test]
fn bad_calls_are_journalled_and_replayed() {
    let path = std::env::temp_dir().join(format!("contract-turn-{}.jsonl", std::process::id()));
    let (journal, narrow) = (Journal::open(&path).unwrap(), tools().without(["refund"]).unwrap());
    narrow.turn("Go.").journal(&journal).run(&script(&[FIND, ("refund", "{}")])).unwrap();
    let cases = Cases::open(&path).unwrap();
    assert_eq!(cases.replay_request(&narrow.turn("")).into_result().unwrap().cases(), 1);
    assert_eq!(cases.replay_request(&tools().turn("")).changes().len(), 1);
    std::fs::remove_file(path).unwrap();
}

#[test]
fn every_format_leaves_the_choice_to_the_model() {
    let choices = ["/tool_choice/type", "/tool_choice", "/tool_choice", "/toolConfig/functionCallingConfig/mode"];
    for (provider, choice) in PROVIDERS.into_iter().zip(choices) {
        let history = [Message::user("Go.")];
        let sent = body(provider, &tools(), &history);
        assert_eq!(sent.pointer(choice).unwrap().as_str().unwrap().to_lowercase(), "auto");
        assert!(!body(provider, &ToolList::empty(), &history).to_string().contains("tool"));
    }
}

#[test]
fn the_history_after_a_bad_call_is_one_that_providers_take() {
    let accepted = tools().turn("Go.").run(&script(&[("find", r#"{"id"#), ("no such.tool", "[]")])).unwrap();
    let mut history = [vec![Message::user("Go.")], accepted.to_messages()].concat();
    let results = calls_of(accepted.value).into_iter().map(|call| call.unwrap_err().result());
    history.push(Message::ToolResults(results.collect()));
    let [anthropic, responses, chat, gemini] = PROVIDERS.map(|provider| body(provider, &tools(), &history));
    assert_eq!(anthropic["messages"][1]["content"][1]["input"], json!({}));
    assert_eq!(responses["input"][2]["arguments"], "{}");
    assert_eq!(chat["messages"][1]["tool_calls"][1]["function"], json!({ "name": "unknown_tool", "arguments": "{}" }));
    assert_eq!(gemini["contents"][1]["parts"][1]["functionCall"]["args"], json!({}));
}
