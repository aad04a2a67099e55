//! Checking a valid reply, against serde_json + garde and sonic-rs + garde. Dropping the value is
//! inside every timing. An argument runs only the cases whose name holds it.

use contract_benches::replies::{self, Subject, Visit};
use contract_benches::timing::{geometric_mean, least, over, race, row};

struct Ratios(Vec<f64>);

impl Visit for Ratios {
    fn case<T: Subject>(&mut self, name: &str, replies: &[String]) {
        if std::env::args().nth(1).is_some_and(|part| !name.contains(&part)) {
            return;
        }
        let validated = |value: T| value.validate().map(|()| value).unwrap();
        let ours = |text: &str| T::check(text, std::hint::black_box("end_turn")).unwrap();
        let serde = |text: &str| validated(serde_json::from_str(text).unwrap());
        let sonic = |text: &str| validated(sonic_rs::from_str(text).unwrap());
        assert!(replies.iter().all(|text| ours(text) == serde(text) && ours(text) == sonic(text)));

        let times = race([&mut over(replies, ours), &mut over(replies, serde), &mut over(replies, sonic)]);
        self.0.push(row(name, times, replies.len()));
    }
}

fn table(cases: fn(&mut Ratios)) {
    println!(
        "| Reply | contract | serde_json + garde | sonic-rs + garde | Against the faster |\n|---|---:|---:|---:|---:|"
    );
    let mut ratios = Ratios(Vec::new());
    cases(&mut ratios);
    println!("\nGeometric mean {:.2}×, least {:.2}×.", geometric_mean(&ratios.0), least(&ratios.0));
}

fn main() {
    table(replies::each);
    println!();
    table(replies::each_task);
}
