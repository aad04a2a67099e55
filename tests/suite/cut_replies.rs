//! A reply that was cut short is not repaired into one that lacks items.

use std::collections::{BTreeMap, BTreeSet};

use contract_core::stream::Text;
use contract_core::{Call, Contract, Decode, Error, Kind, Limits, Policy, Reply, Script, Tools};
use serde_json::Value;

use crate::support::assert_has;

#[derive(Debug, PartialEq, Contract)]
struct Holder<T> {
    held: T,
}

#[derive(Debug, PartialEq, Tools)]
enum Action {
    Count(Count),
}

#[derive(Debug, PartialEq, Contract)]
struct Count {
    n: u8,
}

fn is_asked_again<T: Contract + Decode>(reply: Reply) -> bool {
    let model = Script::new().reply(reply).say("No.");
    assert!(matches!(T::request("Go.").run(&model), Err(Error::Refused(_))));
    model.requests().len() == 2
}

#[test]
fn only_a_contract_without_a_list_is_repaired() {
    #[derive(Debug, PartialEq, Contract)]
    enum Either<T> {
        Nothing,
        Some { held: T },
    }

    #[derive(Debug, PartialEq, Contract)]
    struct Chain<T> {
        held: T,
        next: Option<Box<Chain<T>>>,
    }

    macro_rules! repaired {
        ($($held:ty),*) => {
            [$(is_asked_again::<Holder<$held>>(Reply::new("{", "length"))),*]
        };
    }
    assert_eq!(repaired!(Vec<u8>, BTreeSet<u8>, BTreeMap<String, u8>, Value, Option<Value>), [false; 5]);
    assert_eq!(repaired!(Option<Vec<u8>>, (u8, Vec<u8>), Either<Vec<u8>>, Chain<Vec<u8>>, Chain<u8>), [false; 5]);
    assert_eq!(repaired!(String, Option<Count>, (u8, bool), [u8; 3], Either<u8>), [true; 5]);
    assert!(is_asked_again::<contract_examples::Review>(Reply::new("{", "length")));
}

#[test]
fn every_sign_of_a_cut_counts_and_other_slips_are_repaired() {
    let repaired = |(text, stop)| is_asked_again::<Vec<u8>>(Reply::new(text, stop));
    let cut = [("[1]", "length"), ("", "length"), ("[1,", "stop"), ("[1,", "new"), ("```json\n[1,\n```", "stop")];
    assert_eq!(cut.map(repaired), [false; 5]);
    let whole = [("[true]", "stop"), ("", "stop"), ("[1]", "new"), ("```json\n[1]\n```", "stop")];
    assert_eq!(whole.map(repaired), [true; 4]);

    let model = Script::new().say("[1, 2, 3]").say("[1]");
    Vec::<u8>::request("Go.").limits(Limits::default().reply_bytes(4)).run(&model).unwrap_err();
}

#[test]
fn many_calls_are_a_list_and_one_call_is_not() {
    let call = |arguments, stop| Reply::calling([Call::new("t1", "Count", arguments)], stop);
    for (arguments, stop) in [(r#"{"n": 1}"#, "length"), (r#"{"n": 1}"#, "new"), (r#"{"n""#, "tool_use")] {
        let model = || Script::new().reply(call(arguments, stop)).reply(call(r#"{"n": 1}"#, "tool_use"));
        assert!(matches!(Action::request_many("Go.").run(&model()), Err(Error::Refused(_))));
        Action::request("Go.").run(&model()).unwrap();
    }
}

#[test]
fn a_stream_is_repaired_after_an_abort_but_not_after_a_cut() {
    for (reply, calls) in [(Reply::new("[true, 1, 2, 3, 4, 5, 6, 7, 8]", "stop"), 2), (Reply::new("[1,", "length"), 1)]
    {
        let model = Script::new().reply(reply).say("[1]");
        Vec::<u8>::request("Go.").stream(&model, Text::new()).for_each(drop);
        assert_eq!(model.requests().len(), calls);
    }
}

#[test]
fn a_cut_list_goes_to_the_fallback_or_is_asked_for_again_on_purpose() {
    let model = || Script::new().reply(Reply::new("[1, 2,", "length")).say("[1]");
    let ask = || Vec::<u8>::request("Go.");
    assert_eq!(ask().fallback(&Script::new().say("[1, 2, 3]")).run(&model()).unwrap().value, [1, 2, 3]);
    ask().policy(Policy::default().repair(Kind::Invalid, 1)).run(&model()).unwrap_err();

    let model = model();
    ask().policy(Policy::default().repair(Kind::Malformed, 1)).run(&model).unwrap();
    let complaint = model.requests()[1].messages()[1].text().into_owned();
    assert_has(&complaint, "Leave no item out.");
    assert!(!complaint.contains("shorter"));
}
