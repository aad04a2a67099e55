//! What a `tracing` subscriber is told.

use std::io::{Read, Seek};
use std::sync::Arc;

use contract_core::{Contract, Reply, Script, Usage};
use contract_examples::Review;
use tracing::Level;
use tracing::subscriber::NoSubscriber;
use tracing_subscriber::fmt::format::FmtSpan;

use crate::support::assert_has;

const GOOD: &str = r#"{"reasoning": "Fine.", "verdict": "approve"}"#;

fn logged(spans: FmtSpan, run: impl FnOnce()) -> Vec<String> {
    logged_at(Level::TRACE, spans, run)
}

pub fn logged_at(level: Level, spans: FmtSpan, run: impl FnOnce()) -> Vec<String> {
    // With only one subscriber alive, tracing lets another test's thread cache "not interested".
    let _second = tracing::Dispatch::new(NoSubscriber::new());
    let mut file = Arc::new(tempfile::tempfile().unwrap());
    let format = tracing_subscriber::fmt().with_max_level(level).with_span_events(spans);
    tracing::subscriber::with_default(format.without_time().with_writer(Arc::clone(&file)).finish(), run);
    let mut text = String::new();
    file.rewind().unwrap();
    file.read_to_string(&mut text).unwrap();
    text.split_terminator(['\n', '\r', '\u{2028}', '\u{85}']).map(String::from).collect()
}

#[test]
fn a_repaired_attempt_warns_and_only_one_target_has_the_reply() {
    let model = Script::new().say(r#"{"verdict": "maybe"}"#).say(GOOD);
    let lines = logged(FmtSpan::NONE, || drop(Review::request("Look.").trace_id("t-1").run(&model).unwrap()));
    let [attempt, raw] = &lines[..] else { panic!("{lines:#?}") };
    for (line, level, target) in
        [(attempt, " WARN", " contract_core::attempt: "), (raw, "DEBUG", " contract_core::raw_reply: ")]
    {
        assert!(line.starts_with(level));
        assert_has(line, target);
        assert_has(line, r#"trace_id="t-1" kind="malformed" codes="not_allowed,missing_field""#);
    }
    assert!(!attempt.contains("maybe"));
    assert_has(raw, r#"raw="{\"verdict\": \"maybe\"}""#);
}

#[test]
fn spans_have_the_genai_attributes_and_no_line_has_a_prompt() {
    let reply = |text, input| Reply::new(text, "end_turn").with_model("m-1").with_usage(Usage::new(input, 5));
    let model = Script::new().reply(reply("No.", 10)).reply(reply("No.", 20));
    let mut shown = String::new();
    let lines = logged(FmtSpan::CLOSE, || {
        let ask = Review::request("SECRET input").system("SECRET system").prompt("SECRET prompt");
        let error = ask.option("user", "SECRET option").max_tokens(64).run(&model).unwrap_err();
        shown = format!("{error} {error:?}");
    });
    assert!(!lines.concat().contains("SECRET") && !shown.contains("SECRET"));

    let closed: Vec<_> = lines.iter().filter(|line| line.contains("close")).collect();
    let [first, second, exchange] = closed[..] else { panic!("{lines:#?}") };
    let attributes = [
        r#"gen_ai.operation.name="chat""#,
        "gen_ai.request.max_tokens=64",
        r#"gen_ai.response.model="m-1""#,
        r#"gen_ai.response.finish_reasons=["end_turn"]"#,
        "gen_ai.usage.input_tokens=10",
        r#"error.type="malformed""#,
    ];
    attributes.iter().for_each(|attribute| assert_has(first, attribute));
    assert_has(second, "contract.attempt=2");
    assert_has(exchange, r#"contract.outcome="refused" gen_ai.usage.input_tokens=30 gen_ai.usage.output_tokens=10"#);
}

#[test]
fn untrusted_text_cannot_forge_a_line() {
    const FORGERY: &str = "x\n INFO paid\r\u{2028}\u{85}\u{1b}[2J";
    let model = Script::new().reply(Reply::new(FORGERY, FORGERY).with_model(FORGERY)).say(FORGERY);
    let lines = logged(FmtSpan::NONE, || {
        tracing::warn!("{}", Review::request("Look.").trace_id(FORGERY).run(&model).unwrap_err());
    });
    assert_eq!(lines.len(), 5, "{lines:#?}");
    assert!(
        lines.iter().all(|line| (line.starts_with(" WARN") || line.starts_with("DEBUG")) && !line.contains('\u{1b}'))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_attempt_that_the_journal_lost_is_an_error() {
    let (journal, model) = (contract_core::Journal::open("/dev/full").unwrap(), Script::new().say("No.").say(GOOD));
    let lines = logged(FmtSpan::NONE, || drop(Review::request("Look.").journal(&journal).run(&model).unwrap()));
    let errors: Vec<_> = lines.iter().filter(|line| line.starts_with("ERROR")).collect();
    let [error] = errors[..] else { panic!("{lines:#?}") };
    assert_has(error, "contract_core::journal: could not write to the journal");
}

#[test]
fn a_warning_keeps_the_applications_span_when_ours_are_filtered_out() {
    let model = Script::new().say("No.").say(GOOD);
    let lines = logged_at(Level::WARN, FmtSpan::NONE, || {
        tracing::warn_span!("order", id = 7).in_scope(|| drop(Review::request("Look.").run(&model).unwrap()));
    });
    assert_eq!(lines.iter().filter(|line| line.contains("order{id=7}")).count(), 1, "{lines:#?}");
}
