//! The share of the expected numbers that `stated_in(source)` finds, and why it misses the rest.
//!
//! `stated FILE [--list]` reads JSON Lines, each with a document's `text` and the `expected` answer about it.

use std::collections::BTreeMap;
use std::error::Error;

use contract_core::{Contract, Source};
use serde_json::{Number, Value};

#[derive(Contract)]
#[contract(context(Source))]
struct Stated {
    #[contract(stated_in(ctx))]
    _value: f64,
}

fn states(source: &Source, number: &str) -> bool {
    Stated::check_with(&format!(r#"{{"_value":{number}}}"#), "stop", source).is_ok()
}

fn numbers(value: &Value) -> Vec<&Number> {
    match value {
        Value::Number(number) => vec![number],
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}

/// What the text has in place of a number that it does not state.
fn cause(source: &Source, number: f64) -> &'static str {
    let digits = number.abs().to_string();
    let mut runs = source.text().split(|c: char| !c.is_ascii_digit() && c != '.');
    if states(source, &(-number).to_string()) {
        "stated with the other sign"
    } else if number != 0.0 && [-9, -6, -3, 3, 6, 9].iter().any(|power| states(source, &format!("{number}e{power}"))) {
        "stated at another scale"
    } else if runs.any(|run| run.trim_matches('.').parse() == Ok(number.abs())) {
        "its digits are read as part of another number"
    } else if source.text().contains(&digits) {
        "its digits are only inside a longer run"
    } else {
        "its digits are not in the text"
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: stated FILE [--list]")?;
    let list = std::env::args().any(|argument| argument == "--list");
    let mut counts = BTreeMap::<_, u32>::new();
    for (index, line) in std::fs::read_to_string(path)?.lines().enumerate().filter(|(_, line)| !line.trim().is_empty())
    {
        let page: Value = serde_json::from_str(line)?;
        let source = Source::new(page["text"].as_str().ok_or("a line has no `text`")?);
        for number in numbers(&page["expected"]) {
            let missed = !states(&source, &number.to_string());
            let outcome = if missed { cause(&source, number.as_f64().unwrap_or_default()) } else { "found" };
            if list && missed {
                eprintln!("line {}: {number}: {outcome}", index + 1);
            }
            *counts.entry(outcome).or_default() += 1;
        }
    }
    let total: u32 = counts.values().sum();
    println!("| Expected numbers | Count | Share |\n|---|--:|--:|");
    for (outcome, count) in counts {
        println!("| {outcome} | {count} | {:.1}% |", 100.0 * f64::from(count) / f64::from(total));
    }
    Ok(())
}
