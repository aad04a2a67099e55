//! The whole job on one contract: the schema, then an accepted, a repaired and a refused reply.
//!
//! `cargo run --example review` needs no key and no network.
//! `cargo run --example review -- FILE STOP_REASON` checks the one reply in a file instead, and
//! exits with 0 if it passes, 3 if it is rejected and 1 on any other error.

use std::process::ExitCode;

use contract_core::{Contract, Error, Script};
use contract_examples::Review;

const BRIEF: &str = "Brief: a footbridge with a 26 m span. Drawing: a 26 m span, with no deck width given.";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let outcome = match &arguments[..] {
        [] => tour(),
        [file, stop] => check_file(file.as_ref(), &stop.to_string_lossy()),
        _ => Err("usage: review [FILE STOP_REASON], with a stop reason such as end_turn or length".into()),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn scripts() -> [(&'static str, Script); 3] {
    let approve = r#"{"reasoning": "The span matches the brief.", "verdict": "approve"}"#;
    let ask = r#"{"reasoning": "The deck has no width.", "verdict": "ask"}"#;
    let ask_fully = r#"{"reasoning": "The deck has no width.", "verdict": "ask", "question": "How wide is it?"}"#;
    let verdict_first = r#"{"verdict": "approve", "reasoning": "It looks fine."}"#;
    [
        ("Accepted", Script::new().say(approve)),
        ("Repaired", Script::new().say(ask).say(ask_fully)),
        ("Refused", Script::new().say(verdict_first)),
    ]
}

fn tour() -> Result<ExitCode, Box<dyn std::error::Error>> {
    println!("== Schema\n{:#}\n\n== Prompt\n{}", Review::schema().as_value(), Review::prompt());
    for (title, model) in scripts() {
        println!("\n== {title} (the replies come from a scripted model, not a real one)");
        let (evidence, result) = match Review::request(BRIEF).run(&model) {
            Ok(accepted) => (accepted.evidence, format!("accepted {:?}", accepted.value)),
            Err(Error::Refused(refusal)) => (refusal.evidence().clone(), refusal.to_string()),
            Err(error) => return Err(error.into()),
        };
        for attempt in evidence.attempts() {
            println!("reply:  {}", attempt.raw());
            attempt.faults().iter().for_each(|fault| println!("fault:  {} at {fault}", fault.code()));
        }
        println!("result: {result}");
    }
    Ok(ExitCode::SUCCESS)
}

fn check_file(file: &std::path::Path, stop: &str) -> Result<ExitCode, Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
    // An editor's byte order mark belongs to the file, not to the reply.
    match Review::check(text.strip_prefix('\u{feff}').unwrap_or(&text), stop) {
        Ok(review) => {
            println!("accepted {review:?}");
            Ok(ExitCode::SUCCESS)
        }
        Err(rejection) => {
            let codes: Vec<_> = rejection.faults().iter().map(|fault| fault.code().as_str()).collect();
            println!("rejected as {} ({})\n{rejection}", rejection.kind(), codes.join(", "));
            Ok(ExitCode::from(3))
        }
    }
}

#[test]
fn each_script_ends_as_its_title_says() {
    let ends = scripts().map(|(_, model)| (Review::request(BRIEF).run(&model).is_ok(), model.requests().len()));
    assert_eq!(ends, [(true, 1), (true, 2), (false, 1)]);
}
