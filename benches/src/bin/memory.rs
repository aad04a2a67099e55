//! Allocations and peak heap while checking a valid reply, against serde_json alone.

use allocation_counter::measure;
use contract_benches::replies::{self, Subject, Visit};

struct Table;

impl Visit for Table {
    fn case<T: Subject>(&mut self, name: &str, replies: &[String]) {
        let ours = |text: &str| drop(T::check(text, "end_turn").unwrap());
        // A pattern is compiled on its first use.
        replies.iter().for_each(|text| ours(text));
        let [ours, serde] =
            [&ours as &dyn Fn(&str), &|text| drop(serde_json::from_str::<T>(text).unwrap())].map(|read| {
                let all = replies.iter().map(|text| measure(|| read(text)));
                let (count, peak) =
                    all.fold((0, 0), |(count, peak), one| (count + one.count_total, peak + one.bytes_max));
                format!("{:.1} | {}", count as f64 / replies.len() as f64, peak / replies.len() as u64)
            });
        println!("| {name} | {ours} | {serde} |");
    }
}

fn main() {
    println!("| Reply | Allocations | Peak bytes | serde_json: allocations | Peak bytes |\n|---|---:|---:|---:|---:|");
    replies::each(&mut Table);
    replies::each_task(&mut Table);
}
