//! Does asking for a quote make a model's totals safer? This scores two versions of a contract on 32 receipts, and
//! compares them. The replies are SmolLM2-1.7B's, from a recording, so it needs no model.
//!
//! `cargo run --features evaluate --example evaluate`

use contract_core::evaluate::{Evaluation, Report};
use contract_core::{Contract, Recording, Source};
use contract_examples::data;
use contract_examples::receipts::{Grounded, Plain, wire};

fn reports() -> std::io::Result<[Report; 2]> {
    let evaluation = Evaluation::open(data("receipts.jsonl"))?;
    // With `wrap(&client)` in place of `replay`, a request that is not in the file goes to the model.
    let model = Recording::open(data("receipts-recording.jsonl"))?.replay(&wire("smollm2-1.7b"));

    let plain = evaluation.run(|case| Plain::request(case.input()).run(&model));
    let grounded = evaluation.run(|case| {
        let receipt = Source::new(case.input());
        Grounded::request(receipt.text()).context(&receipt).run(&model)
    });
    Ok([plain, grounded])
}

fn main() -> std::io::Result<()> {
    let [plain, grounded] = reports()?;
    println!("== The total alone\n{plain}\n");
    println!("== The total, held to a quote\n{grounded}\n");
    println!("== What changed\n{}", grounded.against(&plain));
    Ok(())
}

#[test]
fn the_quote_trades_wrong_answers_for_refusals() {
    let [plain, grounded] = reports().unwrap();
    let figures = |report: &Report| (report.counts().right, report.counts().wrong, report.counts().refused);
    assert_eq!([figures(&plain), figures(&grounded)], [(30, 2, 0), (17, 0, 15)], "{plain}\n{grounded}");
    assert!(grounded.against(&plain).into_result().is_err());
}
