//! Opening a recording, and what it adds to an exchange, in time and in heap.

use std::time::Instant;
use std::{env, fs, process};

use allocation_counter::measure;
use contract_benches::timing::show;
use contract_core::{Contract, Recording, Reply, Request, Usage};

/// Sum up the text.
#[derive(Contract)]
struct Summary {
    #[contract(non_empty)]
    text: String,
}

/// Nanoseconds for each of `count` exchanges, each with an input of its own.
fn each(count: usize, mut run: impl FnMut(String) -> Summary) -> f64 {
    let start = Instant::now();
    (0..count).for_each(|input| assert!(!run(format!("Text number {input}.")).text.is_empty()));
    start.elapsed().as_secs_f64() * 1e9 / count as f64
}

fn main() {
    println!("| Replies | Bytes each | Open | Peak heap to open | Held | No recording | A write | A hit |");
    println!("|--:|--:|--:|--:|--:|--:|--:|--:|");
    let path = env::temp_dir().join(format!("recording-bench-{}.jsonl", process::id()));
    for (count, bytes) in [(100_000, 100), (100_000, 2_000), (1_000, 100), (1_000, 200_000)] {
        let text = format!(r#"{{"text": "{}"}}"#, "Some words".repeat(bytes / 10));
        let model = |_: &Request| Reply::new(&*text, "stop").with_usage(Usage::new(100, 50));
        let bare = each(count, |input| Summary::request(input).run(model).unwrap().value);
        let recorded = Recording::open(&path).unwrap().wrap_as("model", model);
        let write = each(count, |input| Summary::request(input).run(&recorded).unwrap().value);

        let start = Instant::now();
        let recording = Recording::open(&path).unwrap();
        let open = start.elapsed().as_secs_f64() * 1e9;
        assert_eq!(recording.len(), count);
        let mut kept = None;
        let heap = measure(|| kept = Some(Recording::open(&path).unwrap()));
        let replay = recording.replay("model");
        let hit = each(count, |input| Summary::request(input).run(&replay).unwrap().value);

        let [open, bare, write, hit] = [open, bare, write, hit].map(show);
        let (peak, held) = (heap.bytes_max / 1000, heap.bytes_current / 1000);
        println!("| {count} | {bytes} | {open} | {peak} kB | {held} kB | {bare} | {write} | {hit} |");
        fs::remove_file(&path).unwrap();
    }
}
