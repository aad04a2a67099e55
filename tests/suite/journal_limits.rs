//! Journals that are locked, long or damaged, and what a report keeps and shows of them.

use std::fs::{self, File};
use std::io::Write;
use std::sync::mpsc;
use std::time::Duration;

use contract_core::journal::{self, Cases};
use contract_core::{Code, Contract, Journal, Script, Source};
use futures_util::FutureExt;
use serde_json::json;
use tempfile::NamedTempFile;

use crate::support::assert_has;

#[derive(Debug, Contract)]
#[allow(dead_code, reason = "it is only checked")]
struct Rating {
    stars: u8,
}

const PASSES: &str = r#"{"reply": {"stars": 4}, "stop": "stop", "expect": "accept"}"#;

fn file_of(text: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    file
}

fn journal_line(prompt: &str, reply: &str) -> String {
    let file = file_of("");
    let model = Script::new().say(reply).say(r#"{"stars": 4}"#);
    Rating::request(prompt).journal(&Journal::open(&file).unwrap()).run(&model).unwrap();
    fs::read_to_string(&file).unwrap()
}

#[cfg(unix)]
#[test]
fn a_lock_that_is_held_elsewhere_stops_no_task_and_loses_no_line() {
    let file = file_of("");
    let (holder, journal) = (File::open(&file).unwrap(), Journal::open(&file).unwrap());
    holder.lock().unwrap();
    let (done, wait) = mpsc::channel();
    std::thread::spawn(move || {
        let model = Script::new().say("No.").say("No.");
        done.send(Rating::request("Rate.").journal(&journal).run_async(&model).now_or_never().is_some())
    });
    // The limit only turns a hang into a failure.
    assert_eq!(wait.recv_timeout(Duration::from_secs(60)), Ok(true));
    assert_eq!(journal::replay::<Rating>(&file).unwrap().cases(), 2);
}

#[test]
fn a_long_file_is_replayed_as_it_was_when_it_was_opened() {
    let file = file_of(journal_line(&"Rate. ".repeat(2000), "No.").repeat(100));
    let cases = Cases::open(&file).unwrap();
    writeln!(File::options().append(true).open(&file).unwrap(), "not a case").unwrap();
    drop(file);
    let count = || cases.clone().replay::<Rating>().into_result().unwrap().cases();
    std::thread::scope(|scope| {
        [scope.spawn(count), scope.spawn(count)].map(|one| assert_eq!(one.join().unwrap(), 100))
    });
    assert_eq!((cases.iter().count(), cases.bad_lines().len()), (100, 0));
}

#[test]
fn a_long_file_is_not_held_so_one_that_is_overwritten_fails() {
    let line = journal_line(&"Rate. ".repeat(2000), "No.");
    for other in [line.repeat(50), format!("{PASSES}\n{}", line.repeat(100))] {
        let file = file_of(line.repeat(100));
        let cases = Cases::open(&file).unwrap();
        fs::write(&file, other).unwrap();
        assert_has(&cases.replay::<Rating>().into_result().unwrap_err().to_string(), "it was overwritten");
    }
}

#[test]
fn a_report_names_every_change_but_keeps_few_replies_and_tallies() {
    let case = |n| json!({"reply": {format!("key{n}"): "x".repeat(2000)}, "stop": "stop", "expect": "accept"});
    let file = file_of((0..2000).map(|n| format!("{}\n", case(n))).collect::<String>());
    let report = Cases::open(&file).unwrap().replay::<Rating>();
    let rejections: Vec<_> = report.changes().iter().flat_map(|change| &change.rejection).collect();
    assert_eq!(rejections.len(), 2000);
    assert_has(rejections[0].raw(), "key0");
    assert!(rejections.iter().map(|rejection| rejection.raw().len()).sum::<usize>() < 1_100_000);
    assert_eq!((rejections[1999].faults()[0].code(), rejections[1999].omitted()), (Code::UnknownField, 1));
    assert_eq!(report.tallies().count(), 1001);
    assert_eq!(report.tallies().map(|(_, _, tally)| tally.now).sum::<usize>(), 4000);
}

#[test]
fn a_typed_line_that_lacks_its_end_is_not_taken_for_a_torn_one() {
    let recorded = journal_line("Rate.", "No.");
    let lines = [
        r#"{"version":1,"reply":"No.","stop":"stop","expect":"accept""#.to_owned(),
        r#"{"version": "2024-a", "reply": "No.""#.to_owned(),
        r#"{"version":1,"unix_ms":5,"reply":"No.","stop":"stop","expect":"accept""#.to_owned(),
        recorded.replace("}\n", r#","expect":"accept""#),
    ];
    for line in lines {
        let error = journal::replay::<Rating>(file_of(format!("{PASSES}\n{line}\n"))).unwrap_err();
        assert_has(&error.to_string(), "line 2 was not run: EOF");
    }
}

#[test]
fn a_line_of_every_sort_is_forgiven_when_torn() {
    for line in include_str!("../fixtures/journal-v1.jsonl").lines() {
        let torn: Vec<_> = (1..line.len()).map(|end| &line.as_bytes()[..end]).collect();
        let cases = Cases::open(file_of(torn.join(&b'\n'))).unwrap();
        assert_eq!(cases.bad_lines().iter().filter(|bad| bad.torn).count(), torn.len());
    }
}

#[test]
fn a_report_shows_no_text_of_a_prompt_source_or_reply() {
    #[derive(Debug, Contract)]
    #[contract(name = "Rating", context(Source))]
    #[allow(dead_code, reason = "it is only checked")]
    struct Cited {
        #[contract(quote_from(ctx))]
        stars: String,
    }

    let recorded = journal_line("MARKER", r#"{"MARKER": 1, "stars": "the MARKER is there"}"#);
    let lines = [
        recorded.replace(r#""input":["#, r#""input":["MARKER","#),
        recorded.replace(r#""calls":[]"#, r#""calls":"MARKER""#),
        recorded,
        r#"{"reply": "MARKER", "stop": "stop", "expect": "accept"}"#.into(),
        r#"{"version": "MARKER"}"#.into(),
        r#""MARKER""#.into(),
    ];
    let cases = Cases::open(file_of(lines.join("\n"))).unwrap();
    let report = cases.replay_with::<Cited, _>(&Source::new("the MARKER is here"));
    assert_eq!((report.changes().len(), report.bad_lines().len()), (2, 4));
    assert_has(&report.changes()[0].rejection.as_ref().unwrap().to_string(), "MARKER");
    let error = report.clone().into_result().unwrap_err();
    let shown = format!("{report} {report:?} {error} {error:#?} {cases:?}");
    assert!(!shown.contains("MARKER"), "{shown}");
    assert_has(&shown, "unknown_field at /*\n    ungrounded at /stars");
}
