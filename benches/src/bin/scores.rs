//! Scores recorded replies through `Dynamic` and `Evaluation`.
//!
//! `scores FILE FIGURES [MODEL...]` prints a table, and writes every count to FIGURES for `python/scores.py`.
//! Each line of FILE has an `id`, a `text`, a `schema`, the `expected` answer, and `replies` by model.
//! Every list is unordered. A reply is given once and not repaired, and has no token counts.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;

use contract_core::evaluate::{Evaluation, Share};
use contract_core::{Dynamic, Kind, Policy, Script};
use serde_json::{Map, Value, json};

const MODELS: [&str; 3] = ["gpt-5.5", "gemma-3-27b-it", "phi-4"];

fn lists(label: &Value, path: String, paths: &mut BTreeSet<String>) {
    for (key, member) in label.as_object().into_iter().flatten() {
        lists(member, format!("{path}/{}", key.replace('~', "~0").replace('/', "~1")), paths);
    }
    if let Some(items) = label.as_array() {
        items.iter().for_each(|item| lists(item, format!("{path}/*"), paths));
        paths.insert(path);
    }
}

fn sum(shares: impl Iterator<Item = Share>) -> Share {
    shares.fold(Share { count: 0, of: 0 }, |sum, share| Share { count: sum.count + share.count, of: sum.of + share.of })
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [file, figures, models @ ..] = &arguments[..] else {
        return Err("usage: scores FILE FIGURES [MODEL...]".into());
    };
    let models = if models.is_empty() { MODELS.to_vec() } else { models.iter().map(String::as_str).collect() };

    let (mut lines, mut paths, mut contracts) = (String::new(), BTreeSet::new(), Vec::new());
    for line in fs::read_to_string(file)?.lines().filter(|line| !line.trim().is_empty()) {
        let page: Value = serde_json::from_str(line)?;
        lists(&page["expected"], String::new(), &mut paths);
        let case =
            json!({ "name": page["id"], "input": page["text"], "expected": page["expected"], "page": contracts.len() });
        lines += &format!("{case}\n");
        contracts.push((Dynamic::new("page", page["schema"].clone())?, page["replies"].clone()));
    }
    let cases = format!("{figures}.cases");
    fs::write(&cases, lines)?;
    let evaluation = paths.iter().fold(Evaluation::open(cases)?, |evaluation, path| evaluation.unordered(path));

    println!("| Model | Right | Accepted but wrong | Refused | Right values | Precision | Recall |");
    println!("|---|---|---|---|---|---|---|");
    let mut all = Map::new();
    for model in models {
        let report = evaluation.run(|case| {
            let (contract, replies) = &contracts[case.get("page").and_then(Value::as_u64).unwrap_or(0) as usize];
            let script = Script::new().say(replies[model].as_str().unwrap_or_default());
            contract.request(case.input()).policy(Policy::default().refuse(Kind::Malformed)).run(&script)
        });
        let fields = report.fields();
        let [right, wrong, refused] = report.counts().shares();
        let values =
            sum(fields.values().filter(|field| field.recall().is_none()).map(|field| field.counts.shares()[0]));
        let precision = sum(fields.values().filter_map(|field| field.precision()));
        let recall = sum(fields.values().filter_map(|field| field.recall()));
        println!("| {model} | {right} | {wrong} | {refused} | {values} | {precision} | {recall} |");
        all.insert(model.to_owned(), serde_json::to_value(&report)?);
    }
    Ok(fs::write(figures, Value::from(all).to_string())?)
}
