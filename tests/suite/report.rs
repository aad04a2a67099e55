//! Stop reasons, kinds, the order of faults, and limits.

use std::collections::BTreeMap;

use contract_core::{Contract, Kind, Limits, Stop};
use serde_json::Value;

use crate::contracts::{Facts, Grounded, Open, Row, Shouted, Span, Tree};
use crate::support::{assert_has, complaint, faults, found};

#[test]
fn every_stop_word_has_its_meaning() {
    let clean = "end_turn tool_use stop tool_calls completed STOP";
    let truncated = "max_tokens model_context_window_exceeded length max_output_tokens MAX_TOKENS CONTINUATION";
    let declined = "refusal content_filter SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION \
        MODEL_ARMOR PUP_LIMITED_DISABLED IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION guardrail_intervened \
        content_filtered JAILBREAK BLOCKED_REASON_UNSPECIFIED blockReason/OTHER";
    let unknown = "schema_enforcement_failed pause_turn stop_sequence compaction server_timeout function_call \
        incomplete max_messages steered reasoning_deadline_exceeded queued in_progress cancelled failed \
        MALFORMED_FUNCTION_CALL MALFORMED_RESPONSE UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS MISSING_THOUGHT_SIGNATURE \
        OTHER IMAGE_OTHER NO_IMAGE FINISH_REASON_UNSPECIFIED malformed_model_output malformed_tool_use Stop aborted";
    for (words, code) in [(clean, ""), (truncated, "truncated"), (declined, "declined"), (unknown, "unknown_stop")] {
        for word in words.split_whitespace() {
            assert_eq!(found(Row::check(r#"{"n": 1}"#, word)).concat(), code, "{word}");
            assert_eq!(Stop::from(word).as_str(), word);
        }
    }
    assert_eq!(found(Row::check(r#"{"n": 1}"#, None::<&str>)), ["unknown_stop"]);
}

#[test]
fn the_stop_reason_is_read_first() {
    let rejection = Row::check("No.", "refusal").unwrap_err();
    assert_eq!((rejection.kind(), rejection.faults().len(), rejection.raw()), (Kind::Declined, 1, "No."));
    assert_has(&Row::check("{}", "brand_new").unwrap_err().to_string(), "brand_new");
}

#[test]
fn a_syntax_fault_or_a_passed_limit_stands_alone() {
    assert_eq!(faults::<Row>(r#"{"x": 1, "n": "a", }"#), ["not_json"]);
    assert_eq!(faults::<Row>(r#"{"x": 1, "n": "a""#), ["truncated"]);
    assert_eq!(faults::<Row>(&format!(r#"{{"x": 1, "n": {}"#, "[".repeat(200))), ["too_deep"]);
    assert_eq!(faults::<Row>(""), ["truncated"]);
}

#[test]
fn faults_are_in_text_order_with_missing_keys_at_the_brace() {
    let raw = r#"{"kids": [{"kids": [], "x": 1}, {"name": "", "kids": 1}], "y": 1}"#;
    let expected = [
        "unknown_field /kids/0/x",
        "missing_field /kids/0/name",
        "empty /kids/1/name",
        "wrong_type /kids/1/kids",
        "unknown_field /y",
        "missing_field /name",
    ];
    assert_eq!(faults::<Tree>(raw), expected);
    assert_eq!(faults::<Vec<Span>>(r#"[{"first": 2, "last": 1}, 0]"#), ["rule /0", "wrong_type /1"]);
}

#[test]
fn duplicates_are_found_after_unescaping_and_conversion() {
    assert_eq!(faults::<Row>(r#"{"n": 1, "\u006e": 1}"#), ["duplicate_key /n"]);
    assert_eq!(faults::<Open>(r#"{"x": [{"a": 1, "a": 1}], "x": 1}"#), ["duplicate_key /x/0/a", "duplicate_key /x"]);
    let (lower, upper) = ("67e55044-10b1-426f-9247-bb680e5fe0c8", "67E55044-10B1-426F-9247-BB680E5FE0C8");
    let raw = format!(r#"{{"{lower}": "yes", "{upper}": "no"}}"#);
    assert_eq!(faults::<BTreeMap<uuid::Uuid, Shouted>>(&raw), [format!("duplicate_key /{upper}")]);
}

#[test]
fn a_key_with_a_bad_value_is_a_duplicate_only_of_itself() {
    let faults = faults::<BTreeMap<String, u8>>;
    assert_eq!(faults(r#"{"a": null, "b": 1}"#), ["wrong_type /a"]);
    assert_eq!(faults(r#"{"a": null, "a": 1}"#), ["wrong_type /a", "duplicate_key /a"]);
}

#[test]
fn the_gravest_kind_counts_even_past_the_cap() {
    let raw = r#"{"page": 0, "owner": "z", "quote": "zz"}"#;
    let rejection = Grounded::check_within(raw, "stop", &Facts::new(), &Limits::default().faults(1)).unwrap_err();
    assert_eq!((rejection.faults().len(), rejection.omitted(), rejection.kind()), (1, 2, Kind::Ungrounded));
    assert_eq!(rejection.kinds().collect::<Vec<_>>(), [Kind::Malformed, Kind::Invalid, Kind::Ungrounded]);
    assert_has(&rejection.to_string(), "and 2 more");
}

#[test]
fn each_limit_can_be_set_and_is_inclusive() {
    let within = |raw, limits| found(Value::check_within(raw, "stop", &(), &limits)).concat();
    let limits = Limits::default();
    assert_eq!([within("[1]", limits.reply_bytes(3)), within("[1]", limits.reply_bytes(2))], ["", "too_large"]);
    assert_eq!([within("[{}]", limits.depth(2)), within("[{}]", limits.depth(1))], ["", "too_deep"]);
    assert_eq!([within("[  ]", limits.whitespace(2)), within("[  ]", limits.whitespace(1))], ["", "too_large"]);
    for bytes in 0..120 {
        let rejection = Row::check_within(r#"{"é語": 1}"#, "stop", &(), &limits.complaint_bytes(bytes)).unwrap_err();
        assert!(rejection.to_string().len() <= bytes);
    }
}

#[test]
fn a_flood_of_whitespace_is_truncation_and_is_not_echoed() {
    let raw = format!("{{\"n\":{}", " ".repeat(20_000));
    assert_eq!(found(Row::check(&raw, "length")), ["truncated"]);
    assert_eq!(faults::<Row>(&raw), ["truncated"]);
    assert!(complaint::<Row>(&raw).len() < 200);
}

#[test]
fn a_message_has_the_place_the_expectation_and_a_short_excerpt() {
    let expected = "The reply was rejected:\n- /n: expected an integer, found the string \"seven\"";
    assert_eq!(complaint::<Row>(r#"{"n": "seven"}"#), expected);
    let long = complaint::<Open>(&format!(r#"{{"row": {{"n": 1, "a\n{0}": 1}}, "n": "{0}"}}"#, "語".repeat(9000)));
    assert!(long.len() < 700 && long.lines().count() == 3, "{long}");
}

#[test]
fn a_rejection_keeps_the_whole_reply() {
    for raw in [r#"{"n": 1,}"#, r#"{"n": "#, r#"{"n": "x"}"#, &Row::schema().as_value().to_string()] {
        assert_eq!(Row::check(raw, "stop").unwrap_err().raw(), raw);
    }
}

#[test]
fn a_long_refusal_is_still_a_refusal() {
    let limits = Limits::default().reply_bytes(4);
    assert_eq!(found(Row::check_within("I cannot help.", "refusal", &(), &limits)), ["declined"]);
}

#[test]
fn a_flood_after_a_whole_value_is_no_truncation() {
    assert_eq!(faults::<Row>(&format!(r#"{{"n": 1}}{}"#, " ".repeat(20_000))), ["too_large"]);
}

#[test]
fn punctuation_inside_strings_does_not_move_a_path() {
    for padding in 0..70 {
        let text = format!(r#"{}],{{\"[\\\",}}\\"#, "a".repeat(padding));
        let raw = format!(r#"{{"{text}": ["{text}", 1], "b": ["{text}", "", 2]}}"#);
        let key: String = serde_json::from_str(&format!("\"{text}\"")).unwrap();
        let expected = [format!("wrong_type /{key}/1"), "wrong_type /b/2".to_owned()];
        assert_eq!(faults::<std::collections::BTreeMap<String, Vec<String>>>(&raw), expected);
    }
}
