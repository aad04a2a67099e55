//! Files of cases that a person typed.

use contract_core::journal::Cases;
use contract_core::{Called, Code, Contract, Source, Tools};

use crate::support::assert_has;

#[derive(Debug, PartialEq, Contract)]
struct Rating {
    stars: Vec<u8>,
}

const PASSES: &str = r#"{"reply": {"stars": [4]}, "stop": "end_turn", "expect": "accept"}"#;

fn cases(bytes: impl AsRef<[u8]>) -> Cases {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Cases::open(&file).unwrap()
}

#[track_caller]
fn failure(bytes: impl AsRef<[u8]>) -> String {
    cases(bytes).replay::<Rating>().into_result().unwrap_err().to_string()
}

#[test]
fn a_file_from_windows_reads_the_same_and_json_replies_are_taken_as_typed() {
    let lines = [
        PASSES,
        "",
        r#"  {"reply": "{\"stars\": [4]}", "stop": "length", "expect": "Truncated", "note": "mine"}"#,
        r#"{"reply": {"stars": [], "stars": []}, "stop": "stop", "expect": "duplicate_key", "contract": "rating"}"#,
        r#"{"reply": {"stars": []}, "stop": "brand_new_reason", "expect": "unknown_stop"}"#,
    ];
    let cases = cases(format!("\u{feff}{}", lines.join("\r\n")));
    assert_eq!(cases.iter().map(|case| case.line()).collect::<Vec<_>>(), [1, 3, 4, 5]);
    assert_eq!(cases.replay::<Rating>().into_result().unwrap().cases(), 4);
}

#[test]
fn a_change_is_named_and_faults_are_summed_by_field() {
    let line = r#"{"name": "many", "reply": {"stars": [300, 1, 400]}, "stop": "stop", "expect": "accept"}"#;
    let report = cases(format!("{PASSES}\n{line}")).replay::<Rating>();
    let tallies: Vec<_> = report.tallies().map(|(field, code, tally)| (field, code, tally.now)).collect();
    assert_eq!(tallies, [("/stars/*", Code::OutOfRange, 2)]);
    assert_has(&report.into_result().unwrap_err().to_string(), "line 2 (many): expected accept, now malformed");
}

#[test]
fn no_slip_in_a_case_passes_silently() {
    let slips = [
        (r#""stop": "stop", "expected": "malformed""#, r#"a key "expected" but no `expect`"#),
        (r#""stop": "stop", "expect": "fail""#, r#"`expect` is "fail""#),
        (r#""stop": "end-turn", "expect": "malformed""#, r#"`stop` is "end-turn""#),
        (r#""expect": "malformed""#, "missing field `stop`"),
        (r#""stop": "stop", "expect": "accept", "expect": "malformed""#, "duplicate field `expect`"),
        (r#""stop": "stop", "expect": "malformed", "contract": "Ratings""#, r#"`contract` is "Ratings""#),
        (r#""stop": "stop", "expect": "malformed", "Contract": "Other""#, "but no `contract`"),
        (r#""stop": "stop", "expect": "malformed", "tools": "rate""#, "but no `tool`"),
        (r#""stop": "stop", "expect": "malformed","#, "trailing comma"),
    ];
    for (members, problem) in slips {
        let failure = failure(format!("{PASSES}\n{{\"reply\": \"No.\", {members}}}"));
        assert_has(&failure, "line 2 was not run");
        assert_has(&failure, problem);
    }
}

#[test]
fn a_file_in_another_form_says_so() {
    assert_has(&failure(""), "0 cases of `Rating`");
    assert_has(&failure(format!("[{PASSES}]")), "each case is one JSON object, on one line");
    assert_has(&failure(PASSES.replace(", ", ",\n")), "each case is one JSON object, on one line");
    assert_has(&failure(b"{\"reply\": \"caf\xe9\"}"), "save the file as UTF-8");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_has(&failure(PASSES.encode_utf16().flat_map(order).collect::<Vec<_>>()), "save the file as UTF-8");
    }
}

#[test]
fn one_file_can_serve_several_contracts_with_contexts_of_their_own() {
    #[derive(Debug, PartialEq, Contract)]
    #[contract(context(Source))]
    struct Cite {
        #[contract(quote_from(ctx))]
        words: String,
    }

    #[derive(Debug, PartialEq, Tools)]
    enum Action {
        Rate(Rating),
    }

    let lines = [
        r#"{"contract": "Cite", "source": "red", "reply": {"words": "red"}, "stop": "stop", "expect": "accept"}"#,
        r#"{"contract": "Cite", "source": "blue", "reply": {"words": "red"}, "stop": "stop", "expect": "ungrounded"}"#,
        r#"{"contract": "Action", "tool": "Rating", "reply": {"stars": []}, "stop": "tool_use", "expect": "accept"}"#,
    ];
    let cases = cases(lines.join("\n"));
    let calls = cases.clone().skipping("Cite").replay::<Called<Action>>();
    let quotes = cases
        .skipping("Action")
        .replay_each::<Cite, _>(|case| Source::new(case.field("source").unwrap().as_str().unwrap()));
    assert_eq!([quotes, calls].map(|report| report.into_result().unwrap().cases()), [2, 1]);
}

#[test]
fn a_case_can_hold_what_only_a_bad_reply_would() {
    let lines = [
        r#"{"reply": {"stars": [1e999]}, "stop": "stop", "expect": "out_of_range"}"#,
        r#"{"reply": {"\ud800": 1}, "stop": "stop", "expect": "not_json"}"#,
        r#"{"reply": "{\"\\ud83d\ud800\": 1}", "stop": "stop", "expect": "not_json"}"#,
        r#"{"reply": {"stars": []}, "stop": null, "expect": "unknown_stop"}"#,
        r#"{"reply": {"stars": []}, "stop": null, "expect": "malformed"}"#,
    ];
    let cases = cases(lines.join("\n"));
    assert_eq!(cases.replay::<Rating>().into_result().unwrap().cases(), 5);
    assert_eq!(cases.iter().nth(2).unwrap().reply().text(), r#"{"\ud83d\ud800": 1}"#);
}
