//! Writes a journal, tightens the contract, and replays the journal to see what changes.
//!
//! `cargo run --example replay`

use std::path::Path;

use contract_core::journal::{Cases, Report};
use contract_core::{Contract, Journal, Script};

mod before {
    /// Plan the work.
    #[derive(Debug, contract_core::Contract)]
    pub struct Plan {
        #[contract(non_empty)]
        pub title: String,
        pub days: u8,
        pub review_days: u8,
    }
}

mod after {
    /// Plan the work.
    #[derive(Debug, contract_core::Contract)]
    #[contract(rule(review_days <= days, "review_days ({review_days}) must not exceed days ({days})"))]
    pub struct Plan {
        #[contract(non_empty, length(max = 20))]
        pub title: String,
        pub days: u8,
        pub review_days: u8,
    }
}

const BAD_REPLIES: [&str; 3] = [
    r#"{"title": "", "days": 2, "review_days": 5}"#,
    r#"{"title": "Rewrite the whole billing service", "days": "ten", "review_days": 1}"#,
    "Sure! Here is the plan.",
];

fn record_and_replay(path: &Path) -> Result<[Report; 2], Box<dyn std::error::Error>> {
    let journal = Journal::open(path)?;
    for bad in BAD_REPLIES {
        let model = Script::new().say(bad).say(r#"{"title": "Fix billing", "days": 3, "review_days": 1}"#);
        let before::Plan { title, days, review_days } =
            before::Plan::request("Plan the fix.").journal(&journal).run(&model)?.value;
        println!("repaired to {title:?}, {days} days, {review_days} of them review");
    }
    let cases = Cases::open(path)?;
    std::fs::remove_file(path)?;
    Ok([cases.replay::<before::Plan>(), cases.replay::<after::Plan>()])
}

fn scratch_file() -> std::path::PathBuf {
    std::env::temp_dir().join(format!("contract-replay-{}.jsonl", std::process::id()))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("== Three exchanges with a scripted model, each with one failed attempt");
    let [before, after] = record_and_replay(&scratch_file())?;
    println!("\n== The journal, replayed on the same contract\n{before}");
    println!("\n== And on a tighter one\n{after}");
    Ok(())
}

#[test]
fn tightening_changes_one_outcome_and_adds_one_fault() {
    let [before, after] = record_and_replay(&scratch_file()).unwrap();
    assert_eq!(before.into_result().unwrap().cases(), 3);
    assert_eq!(after.changes().iter().map(|change| change.line).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(after.changes()[1].new_faults, [("/title".to_owned(), contract_core::Code::Length)]);
}
