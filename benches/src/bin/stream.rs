//! What checking a stream costs, how soon it reports a fault, and what aborting saves.

use std::hint::black_box;
use std::time::{Duration, Instant};

use contract_core::journal::Cases;
use contract_core::stream::{Checker, Items, Text, Views, Watch};
use contract_core::{Contract, Decode, Rejection};
use contract_examples::{Desk, Review, Ticket, data};
use jiter::{JsonValue, PartialMode};

const CHUNK: usize = 4;
const SIZES: [(&str, usize); 4] = [("1 KB", 1_000), ("10 KB", 10_000), ("100 KB", 100_000), ("1 MB", 1_000_000)];
/// The peer is quadratic, and would take many minutes on the largest reply.
const PEER_LIMIT: usize = 100_000;

#[derive(Debug, Contract)]
#[contract(partial)]
struct Report {
    #[contract(non_empty)]
    summary: String,
    lines: Vec<Line>,
}

#[derive(Debug, Contract)]
struct Line {
    #[contract(non_empty)]
    name: String,
    #[contract(range(min = 1, max = 99))]
    count: u8,
}

/// Makes a valid reply of about that many bytes.
type Shape = fn(usize) -> String;

const SHAPES: [(&str, Shape); 2] = [("long string", long_string), ("long list", long_list)];

fn long_string(bytes: usize) -> String {
    const SENTENCE: &str = r"The span matches the brief, but the deck has no stated width.\n";
    format!(r#"{{"summary": "{}", "lines": []}}"#, SENTENCE.repeat(bytes / SENTENCE.len()))
}

fn long_list(bytes: usize) -> String {
    let lines: Vec<_> =
        (0..bytes / 40).map(|n| format!(r#"{{"name": "bolt no. {n:05}", "count": {}}}"#, n % 9 + 1)).collect();
    format!(r#"{{"summary": "Parts.", "lines": [{}]}}"#, lines.join(", "))
}

/// The best of as many runs as fit in half a second.
fn time(mut run: impl FnMut()) -> Duration {
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while best == Duration::MAX || start.elapsed() < Duration::from_millis(500) {
        let before = Instant::now();
        run();
        best = best.min(before.elapsed());
    }
    best
}

fn follow(reply: &str, mut watch: Option<impl Watch<Report>>) {
    let mut checker = Checker::<Report>::new();
    for chunk in reply.as_bytes().chunks(CHUNK) {
        checker.push(chunk).expect("the reply is valid");
        black_box(watch.as_mut().map(|watch| checker.watch(watch)));
    }
    black_box(watch.as_mut().map(|watch| checker.flush(watch)));
    let report = checker.finish("stop").expect("the reply is valid");
    black_box((&report.summary, report.lines.last().map(|line| (&line.name, line.count))));
}

fn peer(reply: &str) {
    let mut buffer = Vec::new();
    for chunk in reply.as_bytes().chunks(CHUNK) {
        buffer.extend_from_slice(chunk);
        black_box(JsonValue::parse_with_config(&buffer, false, PartialMode::TrailingStrings).ok());
    }
}

fn cost() {
    println!(
        "| Reply | Size | Check | Against a tenth of the size | With views | With items | jiter, partial | Ratio to check |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for (shape, make) in SHAPES {
        let mut previous = None;
        for (size, bytes) in SIZES {
            let reply = make(bytes);
            let check = time(|| follow(&reply, None::<Text>));
            let views = time(|| follow(&reply, Some(Views::new())));
            let items = time(|| follow(&reply, Some(Items::of(|report: PartialReport| report.lines))));
            let growth =
                previous.replace(check).map_or("".into(), |tenth| format!("{:.1}x", check.div_duration_f64(tenth)));
            let peer = (bytes <= PEER_LIMIT).then(|| time(|| peer(&reply)));
            let peer =
                peer.map_or("not run |".into(), |peer| format!("{peer:.1?} | {:.0}x", peer.div_duration_f64(check)));
            println!("| {shape} | {size} | {check:.1?} | {growth} | {views:.1?} | {items:.1?} | {peer} |");
        }
    }
}

/// The bytes that had been sent when the checker gave up, if it did.
fn bytes_to_abort<T: Decode<C>, C>(reply: &str, context: &C) -> Option<usize> {
    let mut checker = Checker::<T, _>::with(context);
    let chunks = reply.as_bytes().chunks(CHUNK).position(|chunk| checker.push(chunk).is_err())?;
    Some(reply.len().min((chunks + 1) * CHUNK))
}

/// An unknown key after texts of many lengths, so that it meets every phase of the checker's pace.
fn delay() {
    println!(
        "\n| Reply | Fault after | Longest delay | Of the text so far | Within 32 bytes or 3% |\n|---|---|--:|--:|---|"
    );
    for (shape, make) in SHAPES {
        for (size, bytes) in SIZES {
            let delays = (0..25).map(|step| {
                let valid = make(bytes + step * bytes / 300);
                let doomed = format!(r#"{}, "extra""#, valid.trim_end_matches('}'));
                let reply = format!(r#"{doomed}: "{}"}}"#, "x".repeat(bytes));
                let sent = bytes_to_abort::<Report, _>(&reply, &()).expect("the key is unknown");
                (sent - doomed.len(), sent)
            });
            let delays: Vec<_> = delays.collect();
            let met = delays.iter().all(|&(delay, sent)| delay <= 32.max(sent * 3 / 100));
            let (delay, sent) = delays.into_iter().max().unwrap_or_default();
            println!(
                "| {shape} | {size} | {delay} B | {:.1}% | {} |",
                percent(delay, sent),
                if met { "yes" } else { "no" }
            );
        }
    }
}

fn savings() -> std::io::Result<()> {
    let mut rows = Vec::new();
    for case in Cases::open(data("replies.jsonl"))?.iter() {
        let (raw, stop) = (case.reply().text(), case.reply().stop());
        let (rejection, sent) = match case.field("source").and_then(|source| source.as_str()).map(Desk::new) {
            Some(desk) => (Ticket::check_with(raw, stop, &desk).err(), bytes_to_abort::<Ticket, _>(raw, &desk)),
            None => (Review::check(raw, stop).err(), bytes_to_abort::<Review, _>(raw, &())),
        };
        rows.extend(rejection.as_ref().map(Rejection::kind).map(|kind| (kind, raw.len(), sent.unwrap_or(raw.len()))));
    }
    println!("\n| Rejected as | Replies | Bytes | Saved by aborting |\n|---|--:|--:|--:|");
    for only in contract_core::Kind::ALL.map(Some).into_iter().chain([None]) {
        let rows = rows.iter().filter(|&&(kind, ..)| only.is_none_or(|only| only == kind));
        let (count, all, sent) = rows.fold((0, 0, 0), |sum, row| (sum.0 + 1, sum.1 + row.1, sum.2 + row.2));
        if count > 0 {
            let kind = only.map_or("all", |kind| kind.as_str());
            println!("| {kind} | {count} | {all} | {:.1}% |", percent(all - sent, all));
        }
    }
    Ok(())
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole as f64
}

fn main() -> std::io::Result<()> {
    println!("Chunks of {CHUNK} bytes.\n");
    cost();
    delay();
    savings()
}
