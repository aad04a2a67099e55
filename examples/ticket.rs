//! Checks real replies of a small model, and shows one rejection of each kind.
//!
//! `cargo run --example ticket [FILE]`

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::ExitCode;

use contract_core::journal::{Case, Cases};
use contract_core::{Contract, Rejection};
use contract_examples::{Desk, Review, Ticket, data};

/// The case's rejection if it has one, or what is wrong with the case itself.
fn check(case: &Case) -> Result<Option<Rejection>, String> {
    let (raw, stop) = (case.reply().text(), case.reply().stop());
    match (case.contract(), case.field("source").and_then(|source| source.as_str())) {
        (Some("ticket") | None, Some(message)) => Ok(Ticket::check_with(raw, stop, &Desk::new(message)).err()),
        (Some("review"), _) => Ok(Review::check(raw, stop).err()),
        _ => Err(format!(r#"line {}: `contract` must be "review", or "ticket" with a `source`"#, case.line())),
    }
}

fn main() -> ExitCode {
    tally().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn tally() -> Result<(), Box<dyn std::error::Error>> {
    let cases = Cases::open(std::env::args_os().nth(1).map_or_else(|| data("replies.jsonl"), PathBuf::from))?;
    if let Some(bad) = cases.bad_lines().first() {
        return Err(format!("line {}: {}", bad.line, bad.problem).into());
    }
    let (mut accepted, mut rejected) = (0, BTreeMap::<_, Vec<_>>::new());
    for case in cases.iter() {
        match check(case)? {
            None => accepted += 1,
            Some(rejection) => rejected.entry(rejection.kind()).or_default().push(rejection),
        }
    }
    println!("{accepted:>3} accepted");
    for (kind, rejections) in &rejected {
        println!("{:>3} {kind}", rejections.len());
    }
    for (kind, rejections) in &rejected {
        let Some(shortest) = rejections.iter().min_by_key(|rejection| rejection.raw().len()) else { continue };
        println!("\n== One {kind} reply\n{}\n{shortest}", shortest.raw());
    }
    Ok(())
}

#[test]
fn every_row_meets_its_label() {
    let cases = Cases::open(data("replies.jsonl")).unwrap();
    let desk = |case: &Case| Desk::new(case.field("source").unwrap().as_str().unwrap());
    let reviews = cases.clone().skipping("ticket").replay::<Review>().into_result().unwrap();
    let tickets =
        cases.clone().named("ticket").skipping("review").replay_each::<Ticket, _>(desk).into_result().unwrap();
    assert_eq!(reviews.cases() + tickets.cases(), cases.iter().count());
}
