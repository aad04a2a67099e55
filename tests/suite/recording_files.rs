//! A recording's file, as crashes, editors and other programs leave it.

use std::fs;
use std::path::Path;

use contract_core::{Contract, Error, Journal, Recording, Reply, Request, Script};

use crate::recording::{Rating, file, stars};
use crate::support::assert_has;

/// Records that each of `inputs` has as many stars as it says.
fn record(recording: &Recording, inputs: &[usize]) {
    for &input in inputs {
        let script = Script::new().reply(Reply::new(stars(input), "stop").with_model("modèle"));
        Rating::request(input.to_string()).run(recording.wrap_as("a", &script)).unwrap();
    }
}

fn answers(recording: &Recording) -> [Option<u8>; 3] {
    ["1", "2", "3"].map(|input| Some(Rating::request(input).run(recording.replay("a")).ok()?.value.stars))
}

fn open(path: &Path) -> Recording {
    Recording::open(path).unwrap()
}

const ALL: [Option<u8>; 3] = [Some(1), Some(2), Some(3)];

#[test]
fn a_line_that_is_torn_anywhere_costs_only_itself() {
    let (_folder, path) = file();
    record(&open(&path), &[1, 2]);
    let whole = fs::read(&path).unwrap();
    for (end, zeros) in (whole.len() / 2..whole.len() - 1).flat_map(|end| [(end, 0), (end, 9)]) {
        fs::write(&path, [&whole[..end], &vec![0; zeros]].concat()).unwrap();
        let recording = open(&path);
        assert_eq!(answers(&recording), [Some(1), None, None]);
        record(&recording, &[2, 3]);
        assert_eq!((answers(&recording), answers(&open(&path))), (ALL, ALL));
    }
}

#[test]
fn a_file_as_git_and_editors_save_it_gives_the_same_replies() {
    let (_folder, path) = file();
    record(&open(&path), &[1, 2]);
    let clean = fs::read_to_string(&path).unwrap();
    let merged = format!("{clean}\n\u{feff}{}", clean.replace(": 2", ": 5"));
    for saved in [format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n")), clean.trim_end().to_owned(), merged] {
        fs::write(&path, saved).unwrap();
        let recording = open(&path);
        record(&recording, &[3]);
        assert_eq!((answers(&recording), answers(&open(&path)), recording.len()), (ALL, ALL, 3));
    }
}

#[test]
fn any_other_file_is_an_error_that_names_its_line() {
    let (_folder, path) = file();
    let error = || Recording::open(&path).unwrap_err().to_string();
    Rating::request("a").journal(&Journal::open(&path).unwrap()).run(&Script::new().say("no").say(stars(1))).unwrap();
    assert_has(&error(), "replies.jsonl: line 1: it is no line of a recording");
    for (text, problem) in [
        ("\n{\"recording\":2,\"other\":[]}", "line 2: it is of format 2"),
        ("{\"recording\":1}", "line 1: missing field `key`"),
        ("{\"recording\":1}\r{}", "line 1: trailing characters"),
        ("<<<<<<< HEAD", "line 1: it is no line"),
        ("{\n  \"recording\": 1\n}", "line 2: it is no line"),
    ] {
        fs::write(&path, text).unwrap();
        assert_has(&error(), problem);
    }
}

#[test]
fn a_file_that_is_replaced_or_moved_gives_no_wrong_reply() {
    let (folder, path) = file();
    let (recording, other) = (open(&path), folder.path().join("other.jsonl"));
    record(&recording, &[1, 2, 3]);
    record(&open(&other), &[3, 1]);
    fs::rename(&other, &path).unwrap();
    assert_eq!(answers(&recording), [Some(1), None, Some(3)]);
    fs::rename(&path, &other).unwrap();
    record(&recording, &[2]);
    assert_eq!(answers(&recording), [None, Some(2), None]);
}

#[cfg(unix)]
#[test]
fn a_new_file_is_private_and_one_that_is_only_read_is_left_alone() {
    use std::os::unix::fs::PermissionsExt;

    let (_folder, path) = file();
    let mode = || fs::metadata(&path).unwrap().permissions().mode() & 0o777;
    record(&open(&path), &[1, 2]);
    assert_eq!(mode(), 0o600);
    fs::set_permissions(&path, PermissionsExt::from_mode(0o444)).unwrap();
    record(&open(&path), &[1]);
    assert_eq!((answers(&open(&path)), mode()), ([Some(1), Some(2), None], 0o444));
}

#[test]
fn a_reply_that_cannot_be_written_is_in_the_error_and_no_more_are_paid_for() {
    let (folder, path) = file();
    let recording = open(&path);
    let model = recording.wrap_as("a", |_: &Request| {
        fs::remove_dir_all(folder.path()).unwrap();
        Reply::new(stars(4), "stop")
    });
    let Err(Error::Model(failure)) = Rating::request("a").run(model) else { panic!() };
    assert_has(&failure.to_string(), "could not be recorded");
    assert_eq!(failure.evidence.attempts()[0].raw(), stars(4));

    let script = Script::new().say(stars(4));
    let Err(Error::Model(failure)) = Rating::request("a").run(recording.wrap_as("a", &script)) else { panic!() };
    assert_has(&failure.to_string(), "replies.jsonl");
    assert!(script.requests().is_empty());
}
