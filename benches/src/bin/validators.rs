//! Against `jsonschema`, on valid and on spoiled replies, and against Pydantic. `PYTHON` names an
//! interpreter that has it.

use std::io::Write;
use std::process::{Command, Stdio};

use contract_benches::replies::{self, Subject, Visit, spoiled};
use contract_benches::timing::{geometric_mean, least, over, race, show};
use contract_core::Limits;
use serde_json::Value;

#[derive(Default)]
struct Ratios([Vec<f64>; 3]);

impl Visit for Ratios {
    fn case<T: Subject>(&mut self, name: &str, replies: &[String]) {
        let validator = jsonschema::validator_for(T::schema().as_value()).unwrap();
        let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
        let bad: Vec<_> = replies.iter().map(|reply| spoiled(reply)).collect();
        // Every fault, as the peer has no cap.
        let limits = Limits::default().faults(usize::MAX);

        let [accept, peer_accept, reject, peer_reject] = race([
            &mut over(replies, |text| T::check(text, "end_turn").unwrap()),
            &mut over(replies, |text| {
                Some(parse(text))
                    .filter(|value| validator.is_valid(value))
                    .map(serde_json::from_value::<T>)
                    .unwrap()
                    .unwrap()
            }),
            &mut over(&bad, |text| {
                let rejection = T::check_within(text, "end_turn", &(), &limits).unwrap_err();
                rejection.faults().iter().map(ToString::to_string).collect::<Vec<_>>()
            }),
            &mut over(&bad, |text| {
                validator
                    .iter_errors(&parse(text))
                    .map(|error| format!("{}: {error}", error.instance_path()))
                    .collect::<Vec<_>>()
            }),
        ])
        .map(|time| time / replies.len() as f64);

        let pairs = [(accept, peer_accept), (accept, pydantic(T::contract_name(), replies)), (reject, peer_reject)];
        print!("| {name} |");
        for ((ours, peer), ratios) in pairs.into_iter().zip(&mut self.0) {
            print!(" {} ({:.1}×) |", show(peer), peer / ours);
            ratios.push(peer / ours);
        }
        println!(" {} |", show(reject));
    }
}

/// Nanoseconds per reply.
fn pydantic(model: &str, replies: &[String]) -> f64 {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/python/validate.py");
    let mut python = Command::new(std::env::var("PYTHON").unwrap_or("python3".into()));
    let mut python = python.args([script, model]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    python.stdin.take().unwrap().write_all(&serde_json::to_vec(replies).unwrap()).unwrap();
    serde_json::from_slice(&python.wait_with_output().unwrap().stdout).expect("Pydantic is installed")
}

fn table(cases: fn(&mut Ratios)) {
    println!(
        "| Reply | Valid: jsonschema | Valid: Pydantic | Spoiled: jsonschema | Spoiled: contract |\n|---|---:|---:|---:|---:|"
    );
    let mut ratios = Ratios::default();
    cases(&mut ratios);
    let [valid, pydantic, spoiled] =
        ratios.0.map(|ratios| format!("{:.1}× (least {:.1}×)", geometric_mean(&ratios), least(&ratios)));
    println!("| Geometric mean | {valid} | {pydantic} | {spoiled} | |");
}

fn main() {
    table(replies::each);
    println!();
    table(replies::each_task);
}
