//! Writing a journal, and reading it back.

use std::fs;
use std::path::Path;

use contract_core::exchange::{Calls, ToolResult};
use contract_core::journal::{self, Cases, Outcome};
use contract_core::stream::Text;
use contract_core::{Call, Code, Contract, Fault, Journal, Kind, Message, Part, Policy, Reply, Script, Tools, Usage};
use contract_core::{Called, StopClass};
use serde_json::Value;
use tempfile::NamedTempFile;

use crate::support::assert_has;

#[derive(Debug, PartialEq, Contract)]
#[contract(rule(stars != 13, "13 is unlucky"))]
struct Rating {
    stars: u8,
}

#[derive(Debug, Contract)]
#[contract(name = "Rating")]
#[allow(dead_code, reason = "it is only checked")]
struct Stricter {
    #[contract(range(max = 5))]
    stars: u8,
}

#[derive(Debug, PartialEq, Tools)]
enum Action {
    Rate(Rating),
}

const GOOD: &str = r#"{"stars": 4}"#;
const VERSION_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/journal-v1.jsonl");

fn fail_once(journal: &Journal, reply: &str) {
    let accepted = Rating::request("Rate é.").prompt("").journal(journal).run(&Script::new().say(reply).say(GOOD));
    assert!(accepted.unwrap().evidence.attempts()[0].journal_error().is_none());
}

fn replies(path: impl AsRef<Path>) -> Vec<String> {
    Cases::open(path).unwrap().iter().map(|case| case.reply().text().to_owned()).collect()
}

fn history() -> Vec<Message> {
    vec![
        Message::User(vec!["Rate é.".into(), Part::image("image/png", [0, 255]), Part::pdf(*b"%PDF")]),
        Reply::calling([Call::new("t0", "look", "{}")], "tool_use").to_message(),
        Message::ToolResults(vec![ToolResult::new("t0", "look", "no such item").error()]),
        Message::assistant("Which one?"),
        Message::user("The first."),
    ]
}

/// One failed attempt of each sort.
fn write_every_sort(journal: &Journal) {
    let policy = Policy::default().repair(Kind::Malformed, 9).repair(Kind::Invalid, 9);
    let model = Script::new()
        .reply(Reply::new(r#"{"stars": "four", "a/b": 1}"#, "end_turn").with_model("m-1").with_usage(Usage::new(9, 2)))
        .reply(Reply::new(GOOD, "length"))
        .reply(Reply::new(GOOD, "brand_new_reason"))
        .reply(Reply::calling([Call::new("t1", "Rating", r#"{"stars": 13}"#)], "tool_use"))
        .say(GOOD)
        .reply(Reply::new("No.", contract_core::Stop::new(StopClass::Declined, "stop")));
    let sold_out = |_: &Rating| Ok::<_, String>(vec![Fault::new("stars", Code::UnknownId, "sold out")]);
    let ask = Rating::request(history()).system("Be fair.").prompt("").trace_id("plain").policy(policy);
    ask.verify(sold_out).journal(journal).run(&model).unwrap_err();

    let model = Script::new().say(r#"{"score": 4, "stars": 13}"#).say(GOOD);
    Rating::request("Rate.").prompt("").trace_id("stream").journal(journal).stream(&model, Text::new()).for_each(drop);

    let calls = [Call::new("t1", "Rating", GOOD), Call::new("t2", "Rating", r#"{"stars": 13}"#)];
    let model = Script::new().reply(Reply::calling(calls, "tool_use"));
    Action::request_many("Rate.").prompt("").trace_id("tools").journal(journal).run(&model).unwrap_err();
}

fn assert_every_sort_replays(path: impl AsRef<Path>) {
    let cases = Cases::open(path).unwrap();
    let expected: Vec<_> = cases.iter().take(8).map(|case| case.expect().to_string()).collect();
    let sorts = ["malformed", "malformed", "malformed", "invalid", "accept", "declined", "malformed", "invalid"];
    assert_eq!(expected, sorts);
    let first = cases.iter().next().unwrap();
    assert_eq!((first.name(), first.input()), (Some("plain #1"), &history()[..]));
    assert_eq!((first.reply().model(), first.reply().usage()), (Some("m-1"), Usage::new(9, 2)));
    assert_eq!(cases.iter().nth(6).unwrap().reply().stop().class(), StopClass::Aborted);

    let reports = [cases.replay::<Rating>(), cases.replay::<Calls<Action>>()];
    for (report, count) in reports.into_iter().zip([7, 1]) {
        assert!(report.tallies().all(|(_, _, tally)| tally.recorded == tally.now), "{report}");
        assert_eq!(report.into_result().unwrap().cases(), count);
    }
}

#[test]
fn every_sort_of_failure_replays_unchanged() {
    let file = NamedTempFile::new().unwrap();
    write_every_sort(&Journal::open(&file).unwrap());
    assert_every_sort_replays(&file);
}

/// The fixture is never written again: users have such files.
#[test]
fn a_journal_of_version_1_still_opens() {
    assert_every_sort_replays(VERSION_1);

    // The last line has what only a provider's reply can: a wrapper, and a turn in its own format.
    let cases = Cases::open(VERSION_1).unwrap();
    let report = cases.replay::<Vec<u8>>().into_result().unwrap();
    assert_eq!(report.tallies().map(|(field, _, tally)| (field, tally.now)).collect::<Vec<_>>(), [("/value/*", 2)]);
    assert_has(&serde_json::to_string(cases.iter().last().unwrap().input()).unwrap(), r#""format":"anthropic""#);
}

#[test]
fn what_is_written_has_the_keys_of_its_version() {
    let file = NamedTempFile::new().unwrap();
    write_every_sort(&Journal::open(&file).unwrap());
    let lines = |path: &Path| {
        let stable = |line| {
            let mut record: Value = serde_json::from_str(line).unwrap();
            (record["unix_ms"], record["schema"]) = Default::default();
            record["usage"].as_object_mut().unwrap().remove("incomplete");
            record["faults"].as_array_mut().unwrap().iter_mut().for_each(|fault| fault["message"] = Value::Null);
            record
        };
        fs::read_to_string(path).unwrap().lines().map(stable).collect::<Vec<_>>()
    };
    assert_eq!(lines(file.path()), lines(VERSION_1.as_ref())[..8]);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_it() {
    use std::os::unix::fs::PermissionsExt;

    let directory = tempfile::tempdir().unwrap();
    let [new, old] = ["new", "old"].map(|name| directory.path().join(name));
    fs::write(&old, "").unwrap();
    fs::set_permissions(&old, PermissionsExt::from_mode(0o666)).unwrap();
    for path in [new, old] {
        Journal::open(&path).unwrap();
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert_has(&Journal::open(directory.path().join("absent/j")).unwrap_err().to_string(), "absent/j: ");
}

#[test]
fn threads_on_two_handles_lose_and_mix_nothing() {
    let file = NamedTempFile::new().unwrap();
    let handles = [(); 2].map(|()| Journal::open(&file).unwrap());
    let mut sent: Vec<_> = (0..200).map(|id| format!("reply {id} ").repeat(id * 10 + 1)).collect();
    std::thread::scope(|scope| {
        for (share, journal) in sent.chunks(25).zip(handles.iter().cycle()) {
            scope.spawn(move || share.iter().for_each(|reply| fail_once(journal, reply)));
        }
    });
    let mut found = replies(&file);
    [&mut found, &mut sent].into_iter().for_each(|replies| replies.sort());
    assert!(found == sent);
    assert_eq!(fs::read_to_string(&file).unwrap().lines().count(), 200);
}

#[test]
fn a_line_torn_at_any_byte_costs_that_line_alone() {
    let file = NamedTempFile::new().unwrap();
    let journal = Journal::open(&file).unwrap();
    fail_once(&journal, "before \"😀\"\u{1}");
    let line = fs::read(&file).unwrap();
    for end in 1..line.len() - 1 {
        for padding in [&[][..], &[0; 9]] {
            fs::write(&file, [&line, &line[..end], padding].concat()).unwrap();
            fail_once(&journal, "after");
            let report = journal::replay::<Rating>(&file).unwrap_or_else(|error| panic!("torn at {end}: {error}"));
            let bad: Vec<_> = report.bad_lines().iter().map(|bad| (bad.line, bad.torn)).collect();
            assert_eq!((report.cases(), &bad[..]), (2, &[(2, true)][..]), "torn at {end}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_is_reported_and_changes_no_verdict() {
    let (journal, model) = (Journal::open("/dev/full").unwrap(), Script::new().say("No.").say(GOOD));
    let accepted = Rating::request("Rate.").journal(&journal).run(&model).unwrap();
    assert_eq!(accepted.value.stars, 4);
    assert_eq!(accepted.evidence.attempts()[0].journal_error().unwrap().kind(), std::io::ErrorKind::StorageFull);
}

#[test]
fn a_newer_format_is_named_whatever_its_keys() {
    let (file, old) = (NamedTempFile::new().unwrap(), fs::read_to_string(VERSION_1).unwrap());
    for newer in [old.replacen(r#""version":1"#, r#""version":2"#, 1), format!("{{\"version\":2}}\n{old}")] {
        fs::write(&file, newer).unwrap();
        assert_has(&journal::replay::<Rating>(&file).unwrap_err().to_string(), "format 2 is newer than this library");
    }
}

#[test]
fn an_expectation_added_to_a_line_overrides_the_recorded_one() {
    let (file, old) = (NamedTempFile::new().unwrap(), fs::read_to_string(VERSION_1).unwrap());
    fs::write(&file, old.replacen(r#""version":1,"#, r#""version":1,"expect":"accept","#, 1)).unwrap();
    let report = Cases::open(&file).unwrap().replay::<Rating>();
    let changes: Vec<_> = report.changes().iter().map(|change| (change.line, change.expected)).collect();
    assert_eq!(changes, [(1, Outcome::Accept)]);
}

#[test]
fn a_replay_tells_when_the_schema_has_changed() {
    let file = NamedTempFile::new().unwrap();
    fail_once(&Journal::open(&file).unwrap(), "No.");
    let cases = Cases::open(&file).unwrap();
    assert!(!cases.replay::<Rating>().to_string().contains("another schema"));
    assert_has(&cases.replay::<Stricter>().to_string(), "1 recorded under another schema");
}

#[test]
fn a_fault_that_is_new_by_field_and_code_is_a_change() {
    #[derive(Debug, Contract)]
    #[contract(name = "Rating")]
    #[allow(dead_code, reason = "it is only checked")]
    struct Wider {
        stars: u8,
        reason: String,
    }

    let file = NamedTempFile::new().unwrap();
    let journal = Journal::open(&file).unwrap();
    ["No.", r#"{"stars": 900}"#].iter().for_each(|reply| fail_once(&journal, reply));
    let report = Cases::open(&file).unwrap().replay::<Wider>();
    let [change] = report.changes() else { panic!("{report}") };
    assert_eq!((change.line, &change.new_faults[..]), (2, &[("/reason".to_owned(), Code::MissingField)][..]));
    assert_has(&report.into_result().unwrap_err().to_string(), "new: missing_field at /reason");

    let meant = fs::read_to_string(&file).unwrap().replace(r#""version":1,"#, r#""version":1,"expect":"malformed","#);
    fs::write(&file, meant).unwrap();
    assert_eq!(journal::replay::<Wider>(&file).unwrap().cases(), 2);
}

#[test]
fn a_known_fault_in_another_item_is_no_change() {
    let file = NamedTempFile::new().unwrap();
    let model = Script::new().say(r#"[{"stars": 900}, {"stars": 9}]"#).say("[]");
    Vec::<Rating>::request("Rate.").journal(&Journal::open(&file).unwrap()).run(&model).unwrap();
    let report = Cases::open(&file).unwrap().named("list<Rating>").replay::<Vec<Stricter>>().into_result().unwrap();
    let tallies: Vec<_> = report.tallies().map(|(field, _, tally)| (field, tally.recorded, tally.now)).collect();
    assert_eq!(tallies, [("/*/stars", 1, 2)]);
}

#[test]
fn contracts_that_share_a_name_replay_apart() {
    #[derive(Debug, PartialEq, Contract)]
    struct Page<T> {
        items: Vec<T>,
    }

    let file = NamedTempFile::new().unwrap();
    let journal = Journal::open(&file).unwrap();
    // Each reply fails its own contract, and would pass its namesake.
    let saying = |text| Script::new().say(text);
    Vec::<u8>::request("Go.").journal(&journal).run(&saying("[true]")).unwrap_err();
    Page::<u8>::request("Go.").journal(&journal).run(&saying(r#"{"items": [true]}"#)).unwrap_err();
    let two = Reply::calling(["t1", "t2"].map(|id| Call::new(id, "Rating", GOOD)), "tool_use");
    Action::request("Go.").journal(&journal).run(&Script::new().reply(two)).unwrap_err();

    let cases = Cases::open(&file).unwrap();
    let own = [cases.replay::<Vec<u8>>(), cases.replay::<Box<Page<u8>>>(), cases.replay::<Called<Action>>()];
    assert_eq!(own.map(|report| report.into_result().unwrap().cases()), [1; 3]);
    let namesakes = [cases.replay::<Vec<bool>>(), cases.replay::<Page<bool>>(), cases.replay::<Calls<Action>>()];
    assert_eq!(namesakes.map(|report| report.cases()), [0; 3]);
    let names: Vec<_> = cases.iter().filter_map(|case| case.contract()).collect();
    assert_eq!(names, ["list<u8>", "Page<u8>", "Called<Action>"]);
}

#[test]
fn a_file_that_was_deleted_or_moved_is_made_again() {
    let directory = tempfile::tempdir().unwrap();
    let [path, rotated] = ["journal", "journal.1"].map(|name| directory.path().join(name));
    let journal = Journal::open(&path).unwrap();
    fs::remove_file(&path).unwrap();
    fail_once(&journal, "first");
    fs::rename(&path, &rotated).unwrap();
    fail_once(&journal, "second");
    assert_eq!([rotated, path].map(replies), [["first"], ["second"]]);
}
