//! Journals and typed cases, recordings, the results of batches, and labelled cases and their reports.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use contract_core::evaluate::{Evaluation, Report};
use contract_core::journal::Cases;
use contract_core::provider::{Provider, Wire};
use contract_core::stream::{Event, Text};
use contract_core::{Contract, Recording, Rejection, Script};
use serde_json::Value;
use tempfile::TempDir;

use crate::{INPUT, Rating};

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

/// A request that has gone into a batch.
struct Batched {
    wire: Wire,
    /// No fuzzer would hit a hash, so `KEY` in the input stands for this.
    key: String,
    recording: Vec<u8>,
}

static BATCHED: LazyLock<[Batched; 2]> = LazyLock::new(|| {
    [Provider::OpenAiChat, Provider::Anthropic].map(|provider| {
        let (wire, path) = (Wire::new(provider, "m"), file("recording", b""));
        Rating::request(INPUT).run(Recording::open(&path).unwrap().batch(&wire, FOLDER.path()).unwrap()).unwrap_err();
        let recording = fs::read(path).unwrap();
        let key = serde_json::from_slice::<Value>(&recording).unwrap()["key"].as_str().unwrap().to_owned();
        Batched { wire, key, recording }
    })
});

fn file(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    fs::write(&path, bytes).unwrap();
    path
}

pub fn read(data: &[u8]) {
    let path = file("input", data);
    journal(&path);
    evaluation(&path);
    drop(Recording::open(&path));
    if let Ok(report) = Report::open(&path) {
        compare_with_itself(&report);
    }
    let text = String::from_utf8_lossy(data);
    for batched in BATCHED.iter().filter(|_| text.contains("KEY")) {
        let path = file("input", text.replace("KEY", &batched.key).as_bytes());
        replay(&path, &batched.wire);
        import(&path, batched);
    }
}

fn journal(path: &Path) {
    let Ok(cases) = Cases::open(path) else { return };
    let report = cases.replay::<Rating>();
    assert!(report.cases() <= cases.iter().count());
    drop(format!("{report} {report:?} {:?}", cases.bad_lines()));
}

fn replay(path: &Path, wire: &Wire) {
    let Ok(recording) = Recording::open(path) else { return };
    let model = recording.replay(wire);
    drop(format!("{:?}", Rating::request(INPUT).run(&model)));
    let last = Rating::request(INPUT).stream(&model, Text::new()).last();
    assert!(matches!(last, Some(Event::Accepted(_) | Event::Refused(_) | Event::Failed(_))));
}

/// Taking results in twice adds nothing, and the recording still opens.
fn import(results: &Path, batched: &Batched) {
    let path = file("recording", &batched.recording);
    let batch = Recording::open(&path).unwrap().batch(&batched.wire, FOLDER.path()).unwrap();
    let Ok(first) = batch.import(results) else { return };
    assert_eq!(batch.import(results).unwrap().added, 0);
    assert_eq!(Recording::open(&path).unwrap().len(), first.added);
    replay(&path, &batched.wire);
}

/// Each case's input is the reply that it gets.
fn evaluation(path: &Path) {
    let Ok(evaluation) = Evaluation::open(path) else { return };
    let evaluation = evaluation.unordered("").unordered("/*/a");
    let report = evaluation.run(|case| {
        let model = Script::new().say(case.input()).say(case.input());
        Vec::<Result<Value, Rejection>>::request(INPUT).run(&model)
    });
    assert_eq!(report.counts().total() + report.failed().count(), evaluation.cases().len());
    assert_eq!(serde_json::from_str::<Report>(&serde_json::to_string(&report).unwrap()).unwrap(), report);
    compare_with_itself(&report);
}

fn compare_with_itself(report: &Report) {
    let comparison = report.against(report);
    assert!(comparison.better().is_empty() && comparison.worse().is_empty() && comparison.added().is_empty());
    drop(format!("{report} {comparison}"));
}
