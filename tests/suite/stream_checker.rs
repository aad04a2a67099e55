//! What a checker reports, and when.

use std::cell::Cell;

use contract_core::stream::Checker;
use contract_core::{Code, Contract, Limits, Source};
use contract_examples::Review;

use crate::support::found;

#[derive(Debug, PartialEq, Contract)]
#[serde(rename_all = "snake_case")]
enum State {
    Open,
    Done,
}

#[derive(Debug, PartialEq, Contract)]
#[contract(context(Source), order(reasoning, state))]
struct Task {
    notes: Option<String>,
    reasoning: String,
    state: State,
    #[contract(required_if(state = State::Done))]
    owner: Option<String>,
    #[contract(quote_from(ctx))]
    quote: Option<String>,
}

/// Feeds `doomed` and then `filler` byte by byte, and asserts that `code` is reported soon after the former.
#[track_caller]
fn assert_prompt(doomed: &str, filler: &str, code: Code) {
    let source = Source::new("The red box.");
    let mut checker = Checker::<Task, _>::with(&source);
    let mut bytes = doomed.bytes().chain(filler.bytes().cycle().take(10_000));
    let rejection = bytes.try_for_each(|byte| checker.push([byte])).unwrap_err();
    assert_eq!(rejection.faults()[0].code(), code);
    let seen = rejection.raw().len();
    assert!(seen.saturating_sub(doomed.len()) <= 32.max(seen * 3 / 100), "{code} at {} came at {seen}", doomed.len());
}

#[test]
fn each_early_fault_comes_within_32_bytes_or_3_percent() {
    assert_prompt("S", "ure! ", Code::NotJson);
    assert_prompt("no", " thanks ", Code::NotJson);
    assert_prompt("`", "``json\n{", Code::NotJson);
    assert_prompt("[", "1, ", Code::WrongType);
    for length in [0, 700, 1_500, 60_000] {
        let after = |members: &str| format!(r#"{{"notes": "{}", {members}"#, "x".repeat(length));
        assert_prompt(&after(r#""score""#), " ", Code::UnknownField);
        assert_prompt(&after(r#""reasoning": "r", "state": "late""#), " ", Code::NotAllowed);
        assert_prompt(&after(r#""state": ""#), "x", Code::Order);
        assert_prompt(&after(r#""quote": "blue box""#), " ", Code::Ungrounded);
        assert_prompt(&after(&" ".repeat(16 << 10)), " ", Code::Truncated);
    }
}

#[test]
fn a_character_may_be_split_but_not_broken() {
    let mut checker = Checker::<Vec<String>>::new();
    [&b"[\"\xc3"[..], b"\xa9\"]"].iter().for_each(|chunk| checker.push(chunk).unwrap());
    assert_eq!(checker.finish("stop").unwrap(), ["é"]);

    assert_eq!(found(Checker::<Vec<String>>::new().push(b"[\"\xc3(")), ["not_json"]);
    let mut checker = Checker::<Vec<String>>::new();
    checker.push(b"[]\xc3").unwrap();
    assert_eq!(found(checker.finish("stop")), ["not_json"]);
}

#[test]
fn rules_wait_for_the_closing_brace() {
    let source = Source::new("");
    let mut checker = Checker::<Task, _>::with(&source);
    [r#"{"reasoning": "r", "state": "do"#, r#"ne""#].iter().for_each(|chunk| checker.push(chunk).unwrap());
    assert_eq!(found(checker.push(" }")), ["missing_field /owner"]);
}

#[test]
fn a_misspelled_key_is_not_taken_for_a_late_one() {
    let early = Checker::<Review>::new().push(r#"{"reasons": "Fine.", "verdict": "appr"#);
    assert_eq!(found(early), ["unknown_field /reasons"]);
    let early = Checker::<Review>::new().push(r#"{"verdict": "approve", "reasons": "Fi"#);
    assert_eq!(found(early), ["order /verdict", "unknown_field /reasons"]);
}

#[test]
fn only_a_clean_stop_after_a_whole_reply_gives_a_value() {
    let finished = |text: &str, stop: Option<&str>| {
        let mut checker = Checker::<Review>::new();
        checker.push(text).unwrap();
        found(checker.finish(stop))
    };
    let whole = r#"{"reasoning": "Fine.", "verdict": "approve"}"#;
    assert_eq!(finished(whole, None), ["unknown_stop"]);
    assert_eq!(finished(whole, Some("length")), ["truncated"]);
    assert_eq!(finished(&whole[..whole.len() - 1], Some("stop")), ["truncated"]);
}

#[test]
fn the_size_limit_holds_at_once_and_nothing_more_is_kept() {
    let mut checker = Checker::<Vec<String>>::new().limits(Limits::default().reply_bytes(10_000));
    checker.push(format!("[\"{}", "x".repeat(9_998))).unwrap();
    assert_eq!([found(checker.push("x")), found(checker.push("x"))], [["too_large"], ["too_large"]]);
    assert_eq!(checker.text().len(), 10_001);
}

#[test]
fn the_work_is_linear_in_the_length_of_the_reply() {
    type Reads = Cell<usize>;

    fn count(_: &u8, reads: &Reads) -> Result<(), String> {
        reads.set(reads.get() + 1);
        Ok(())
    }

    #[derive(Contract)]
    #[contract(context(Reads))]
    struct Item(#[contract(custom(count))] u8);

    let reads = Reads::new(0);
    let mut checker = Checker::<Vec<Item>, _>::with(&reads);
    format!("[{}1]", "1,".repeat(9_999)).bytes().for_each(|byte| checker.push([byte]).unwrap());
    assert_eq!(checker.finish("stop").unwrap().iter().map(|item| usize::from(item.0)).sum::<usize>(), 10_000);
    assert!(reads.get() < 45 * 10_000, "{} reads", reads.get());
}

#[test]
fn pushes_after_a_failure_share_one_copy_of_the_reply() {
    let mut checker = Checker::<Review>::new();
    let [first, later] = [r#"{"score""#, ": 1"].map(|text| checker.push(text).unwrap_err());
    assert!(std::ptr::eq(first.raw(), later.raw()));
}
