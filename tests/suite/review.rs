//! The main job, end to end, on the README's contract.

use contract_core::{Contract, Error, Kind, Script};
use contract_examples::{Category, Review, Verdict};
use serde_json::json;

use crate::support::{assert_has, complaint, faults, found};

const APPROVE: &str = r#"{"reasoning": "The span matches.", "verdict": "approve"}"#;

#[test]
fn approve_passes() {
    let expected = Review { reasoning: "The span matches.".into(), verdict: Verdict::Approve, question: None };
    assert_eq!(Review::check(APPROVE, "end_turn").unwrap(), expected);
}

#[test]
fn ask_with_a_question_passes() {
    let review =
        Review::check(r#"{"reasoning": "Unclear.", "verdict": "ask", "question": "How wide?"}"#, "stop").unwrap();
    assert_eq!(review.question.as_deref(), Some("How wide?"));
}

#[test]
fn ask_without_a_question_fails() {
    assert_eq!(faults::<Review>(r#"{"reasoning": "Unclear.", "verdict": "ask"}"#), ["missing_field /question"]);
    assert_eq!(
        faults::<Review>(r#"{"reasoning": "Unclear.", "verdict": "ask", "question": null}"#),
        ["missing_field /question"]
    );
    assert_eq!(
        faults::<Review>(r#"{"reasoning": "Unclear.", "verdict": "ask", "question": " "}"#),
        ["empty /question"]
    );
}

#[test]
fn a_cut_reply_is_truncated_and_no_syntax_error() {
    for end in 0..APPROVE.len() {
        assert_eq!(found(Review::check(&APPROVE[..end], "max_tokens")), ["truncated"]);
        assert_eq!(faults::<Review>(&APPROVE[..end]), ["truncated"], "{}", &APPROVE[..end]);
    }
    assert_eq!(found(Review::check(APPROVE, "length")), ["truncated"]);
}

#[test]
fn prose_around_valid_json_fails() {
    for raw in [format!("Here it is: {APPROVE}"), format!("{APPROVE}\nHope this helps!")] {
        assert_eq!(faults::<Review>(&raw), ["not_json"]);
        assert_has(&complaint::<Review>(&raw), "prose");
    }
}

#[test]
fn an_invented_field_fails() {
    assert_eq!(
        faults::<Review>(r#"{"reasoning": "Fine.", "verdict": "approve", "score": 9}"#),
        ["unknown_field /score"]
    );
}

#[test]
fn empty_reasoning_fails() {
    for blank in ["", " ", r"\n\t", r"\u00a0\u200b"] {
        assert_eq!(
            faults::<Review>(&format!(r#"{{"reasoning": "{blank}", "verdict": "approve"}}"#)),
            ["empty /reasoning"]
        );
    }
}

#[test]
fn verdict_first_is_refused_after_one_call() {
    let model = Script::new().say(r#"{"verdict": "approve", "reasoning": "Fine."}"#).say(APPROVE);
    let Err(Error::Refused(refusal)) = Review::request("Review it.").run(&model) else { panic!("not refused") };
    assert_eq!(refusal.kind(), Kind::Invalid);
    assert_eq!(found::<()>(Err(refusal.rejection().clone())), ["order /verdict"]);
    assert_eq!(model.requests().len(), 1);
}

#[test]
fn two_bad_replies_mean_two_calls_and_no_value() {
    let model = Script::new().say("Looks good!").say("{}").say(APPROVE);
    let Err(Error::Refused(refusal)) = Review::request("Review it.").run(&model) else { panic!("not refused") };
    assert_eq!(
        refusal.evidence().attempts().iter().map(|attempt| attempt.raw()).collect::<Vec<_>>(),
        ["Looks good!", "{}"]
    );
    assert_eq!(model.requests().len(), 2);
}

#[derive(Debug, Contract)]
struct Routing {
    intent: Category,
    priority: u8,
}

#[test]
fn a_missing_priority_and_a_wrong_one_get_their_own_messages() {
    assert_has(&complaint::<Routing>(r#"{"intent": "bug"}"#), r#"/priority: the required key "priority" is missing"#);
    assert_has(
        &complaint::<Routing>(r#"{"intent": "bug", "priority": "high"}"#),
        r#"/priority: expected an integer, found the string "high""#,
    );
}

#[test]
fn a_value_outside_the_enum_is_rejected_with_the_allowed_ones() {
    assert_has(
        &complaint::<Routing>(r#"{"intent": "Billing Department", "priority": 1}"#),
        r#"/intent: "Billing Department" is not allowed; the allowed values are "billing", "bug", "feature_request", "other""#,
    );
}

#[test]
fn the_schema_states_every_rule_in_the_order_to_write() {
    let expected = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Review",
        "description": "Review a drawing against its brief.",
        "type": "object",
        "properties": {
            "reasoning": { "description": "Why, in a few sentences.", "type": "string", "minLength": 1 },
            "verdict": { "type": "string", "enum": ["approve", "reject", "ask"] },
            "question": { "description": "Required when `verdict` is \"ask\".", "type": ["string", "null"], "minLength": 1 },
        },
        "required": ["reasoning", "verdict"],
        "additionalProperties": false,
        "if": { "properties": { "verdict": { "const": "ask" } }, "required": ["verdict"] },
        "then": { "properties": { "question": { "not": { "type": "null" } } }, "required": ["question"] },
    });
    assert_eq!(Review::schema().as_value().to_string(), expected.to_string());
}

#[test]
fn the_prompt_is_a_short_list_of_fields() {
    let expected = r#"Review a drawing against its brief.

Reply with only the JSON object: no prose, no code fence. Its keys:
- "reasoning" (string, not empty): Why, in a few sentences.
- "verdict" (one of "approve", "reject", "ask")
- "question" (string, not empty, or null): Required when `verdict` is "ask".
Write these keys in this order: "reasoning", "verdict"."#;
    assert_eq!(Review::prompt(), expected);
}
