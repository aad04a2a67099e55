//! The time and the peak heap of jobs whose input is large, at a full size and at a tenth of it.

#![allow(dead_code, reason = "the contracts here are only checked, and never read")]

use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::Instant;

use contract_core::provider::{Mode, Provider, Wire};
use contract_core::stream::{Checker, Event, Text};
use contract_core::{Contract, Decode, Journal, Quote, Rejection, Request, Script, Source, journal};

/// `prepare` builds the input of a size, and gives the job. The job gives its outcome.
fn case<J: FnMut() -> String>(name: &str, size: usize, prepare: impl Fn(usize) -> J) {
    let [tenth, full] = [size / 10, size].map(|size| {
        let (mut job, mut outcome) = (prepare(size), String::new());
        let peak = allocation_counter::measure(|| outcome = job()).bytes_max;
        let times = (0..3).map(|_| {
            let start = Instant::now();
            job();
            start.elapsed()
        });
        let millis = times.min().expect("there are three").as_secs_f64() * 1e3;
        (format!("{millis:.1} ms, {:.1} MB", peak as f64 / 1e6), outcome)
    });
    println!("| {name} | {} | {} | {} |", tenth.0, full.0, full.1);
}

fn verdict<T>(result: Result<T, Rejection>) -> String {
    result.map_or_else(|rejection| rejection.faults()[0].code().to_string(), |_| "ok".to_owned())
}

fn checking<T: Contract + Decode>(raw: String) -> impl FnMut() -> String {
    move || verdict(T::check(&raw, "stop"))
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    format!("[{}]", (0..count).map(item).collect::<Vec<_>>().join(","))
}

macro_rules! wide_types {
    ($($name:ident)*) => {
        #[derive(Contract)]
        struct Wide { $($name: Option<String>),* }

        #[derive(Contract)]
        #[serde(untagged)]
        #[allow(non_camel_case_types)]
        enum Variants { $($name { text: String, $name: bool }),* }
    };
}

wide_types!(a b c d e f g h i j k l m n o p q r s t u v w x);

#[derive(Contract)]
struct Capped(#[contract(length(max = 100))] Vec<Wide>);

#[derive(Contract)]
struct Node {
    table: Option<[u64; 1024]>,
    next: Option<Box<Node>>,
}

#[derive(Contract)]
#[contract(context(Source))]
struct Quotes(#[contract(inner(quote_from(ctx)))] Vec<Quote>);

#[derive(Contract)]
#[contract(context(Vec<String>))]
struct Ids(#[contract(inner(exists_in(ctx)))] Vec<String>, #[contract(inner(one_of(ctx)))] Vec<String>);

fn replies() {
    case("6 MB of `{}` for a wide struct, under `length(max = 100)`", 2_000_000, |n| {
        checking::<Capped>(list(n, |_| "{}".into()))
    });
    case("The same with no `length`", 2_000_000, |n| checking::<Vec<Wide>>(list(n, |_| "{}".into())));
    case("110 levels of a type with large frames", 110, |n| {
        checking::<Node>("{\"next\":".repeat(n) + "null" + &"}".repeat(n))
    });
    case("4 MB of an untagged enum's 24th variant", 40_000, |n| {
        checking::<Vec<Variants>>(list(n, |_| format!(r#"{{"text":"{}","x":true}}"#, "x".repeat(79))))
    });
    case("1,000 quotes of `e` in a source of 1 MB", 1000, |n| {
        let (text, raw) = ("even these trees ".repeat(59 * n) + "e", list(n, |_| "\"e\"".into()));
        move || verdict(Quotes::check_with(&raw, "stop", &Source::new(&text)))
    });
    case("200,000 ids, in a `Vec` of 100,000", 100_000, |n| {
        let (known, ids) = (Vec::from_iter((0..n).map(|id| format!("id{id}"))), list(n, |id| format!("\"id{id}\"")));
        let raw = format!("[{ids},{ids}]");
        move || verdict(Ids::check_with(&raw, "stop", &known))
    });
    case("100,000 pushes after 1 MB that failed", 100_000, |n| {
        move || {
            let mut checker = Checker::<Vec<u8>>::new();
            checker.push("x".repeat(10 * n)).ok();
            (1..n).for_each(|_| drop(checker.push("x")));
            verdict(checker.push("x"))
        }
    });
}

fn responses() {
    let wire = &Wire::new(Provider::OpenAiChat, "model").mode(Mode::Prompt);
    case("An error body of 60 MiB", 30 << 20, |n| {
        let body = format!(r#"{{"error":{{"message":"No.","details":[{}0]}}}}"#, "0,".repeat(n));
        let exchange = Vec::<u8>::request("List.").start().expect("it has a message");
        move || format!("{:?}", wire.decode(exchange.request(), 400, body.as_bytes()).expect_err("400").kind())
    });
    case("A reply of 1 MB, streamed four bytes to an event", 100_000, |n| {
        let event = |delta: &str, stop: Option<&str>| {
            let choice = serde_json::json!({"index": 0, "delta": {"content": delta}, "finish_reason": stop});
            format!("data: {}\n\n", serde_json::json!({"id": "x".repeat(200), "choices": [choice]}))
        };
        let raw = list(n, |_| "\"1234567\"".into());
        let pieces = raw.as_bytes().chunks(4).map(|piece| event(&String::from_utf8_lossy(piece), None));
        let body = pieces.chain([event("", Some("stop")), "data: [DONE]\n\n".into()]).collect::<String>();
        move || {
            let model = |request: &Request| {
                let mut reader = wire.stream_reader(request);
                body.as_bytes().chunks(16 << 10).flat_map(move |chunk| reader.push(chunk))
            };
            let last = Vec::<String>::request("List.").stream(model, Text::new()).last();
            if matches!(last, Some(Event::Accepted(_))) { "ok" } else { "failed" }.to_owned()
        }
    });
}

fn main() -> std::io::Result<()> {
    println!("| Job | A tenth | Full size | Outcome |\n|---|--:|--:|---|");
    replies();
    responses();

    let path = std::env::temp_dir().join(format!("contract-sizes-{}.jsonl", std::process::id()));
    Vec::<u8>::request("word ".repeat(1000)).journal(&Journal::open(&path)?).run(&Script::new().say("No.")).ok();
    let line = std::fs::read(&path)?;
    case("Replay of a journal of 1 GB", 1_000_000_000 / line.len(), |n| {
        let mut file = BufWriter::new(File::create(&path).expect("it was there"));
        (0..n).try_for_each(|_| file.write_all(&line)).expect("the disk has room");
        || journal::replay::<Vec<u8>>(&path).map_or("changed", |_| "ok").to_owned()
    });
    std::fs::remove_file(path)
}
