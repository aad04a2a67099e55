//! The tokens that a right total costs, on the cases of `receipts.jsonl`. The server is at `OPENAI_BASE_URL`, and
//! `MODEL` names its model. Replies are kept in the file that the argument names, so a run can be resumed.
//! `python/tokens.py` does the same with Instructor, and prints rows for the same table.

use std::env;
use std::time::Duration;

use contract_core::evaluate::{Evaluation, Report};
use contract_core::exchange::BoxError;
use contract_core::http::Client;
use contract_core::{Contract, Kind, Policy, Recording, Source};
use contract_examples::data;
use contract_examples::receipts::{Grounded, Plain, Stated, wire};

fn row(name: &str, report: &Report) {
    assert_eq!(report.failed().count(), 0, "{report}");
    let (counts, tokens) = (report.counts(), report.usage().total());
    let each = report.tokens_per_right().map_or("none".to_owned(), |each| format!("{each:.0}"));
    println!("| {name} | {} | {} | {} | {tokens} | {each} |", counts.right, counts.wrong, counts.refused);
}

fn main() -> Result<(), BoxError> {
    let wire = wire(&env::var("MODEL")?);
    let client = Client::builder(wire.clone()).base_url(env::var("OPENAI_BASE_URL")?);
    let client = client.timeout(Duration::from_secs(3600)).build()?;
    let model = Recording::open(env::args().nth(1).ok_or("name a recording")?)?.wrap_as(&wire, &client);
    let evaluation = Evaluation::open(data("receipts.jsonl"))?;
    let grounded = |policy| {
        evaluation.run(|case| {
            let receipt = Source::new(case.input());
            Grounded::request(receipt.text()).context(&receipt).policy(policy).run(&model)
        })
    };

    println!("| Client | Right | Accepted but wrong | Refused | Tokens | For each right answer |");
    println!("|---|{}", "--:|".repeat(5));
    row("contract, the total alone", &evaluation.run(|case| Plain::request(case.input()).run(&model)));
    let stated = evaluation.run(|case| Stated::request(case.input()).context(&Source::new(case.input())).run(&model));
    row("contract, the total held to the source", &stated);
    row("contract", &grounded(Policy::default()));
    row("contract, `repair(Ungrounded, 1)`", &grounded(Policy::default().repair(Kind::Ungrounded, 1)));
    Ok(())
}
