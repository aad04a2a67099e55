//! The same reply through each way in, to show any that costs out of proportion.

use std::hint::black_box;

use contract_benches::contracts::{Invoice, Plan, Review, Survey};
use contract_benches::replies::{self, Subject, Visit, spoiled};
use contract_benches::timing::{over, race, show};
use contract_core::journal::Cases;
use contract_core::{Call, Checked, Journal, Kind, Policy, Reply, Request, Tools};
use serde_json::Value;

#[derive(Tools)]
#[expect(dead_code, reason = "only the check is timed")]
enum Tool {
    Review(Review),
    Invoice(Invoice),
    Plan(Plan),
    Survey(Survey),
}

struct Table;

impl Visit for Table {
    fn case<T: Subject>(&mut self, name: &str, replies: &[String]) {
        if !["flat, 100 B", "nested, 3 KB indented", "nested, 200 KB"].contains(&name) {
            return;
        }
        let parsed: Vec<Value> = replies.iter().map(|text| serde_json::from_str(text).unwrap()).collect();
        let bad: Vec<_> = replies.iter().map(|reply| spoiled(reply)).collect();
        let path = std::env::temp_dir().join(format!("contract-bench-{}.jsonl", std::process::id()));
        let once = || T::request("Go.").policy(Policy::default().refuse(Kind::Malformed));
        let record = |journal: &Journal, text: &str| {
            once().journal(journal).run(|_: &Request| Reply::new(text, "stop")).unwrap_err()
        };

        let journal = Journal::open(&path).unwrap();
        bad.iter().for_each(|text| drop(record(&journal, text)));
        let [replay] =
            race([&mut || drop(black_box(Cases::open(&path).unwrap().replay::<T>().into_result().unwrap()))]);
        let times = race([
            &mut over(replies, |text| T::check(text, "stop").unwrap()),
            &mut over(replies, |text| serde_json::from_str::<Checked<T>>(text).unwrap()),
            &mut || parsed.iter().for_each(|value| drop(black_box(T::check_parsed(value, &()).unwrap()))),
            &mut over(replies, |text| Tool::check_call(Call::new("1", T::contract_name(), text), "tool_use").unwrap()),
            &mut over(replies, |text| once().run(|_: &Request| Reply::new(text, "stop")).unwrap()),
            &mut over(&bad, |text| once().run(|_: &Request| Reply::new(text, "stop")).unwrap_err()),
            &mut over(&bad, |text| record(&journal, text)),
        ]);
        std::fs::remove_file(path).unwrap();
        let cells: Vec<_> = times.into_iter().chain([replay]).map(|time| show(time / replies.len() as f64)).collect();
        println!("| {name} | {} |", cells.join(" | "));
    }
}

fn main() {
    println!(
        "| Reply | `check` | `Checked<T>` | `check_parsed` | Tool call | Exchange | Refused | Refused, journalled | Replayed |"
    );
    println!("|---|{}", "---:|".repeat(8));
    replies::each(&mut Table);
}
