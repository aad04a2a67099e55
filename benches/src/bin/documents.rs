//! `extract` on long documents: what concurrency gains against a slow server, and what the work itself costs
//! with an instant model, beside LangExtract if `PYTHON` names an interpreter that has it.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

use contract_core::documents::Extraction;
use contract_core::http::Client;
use contract_core::provider::{Provider, Wire};
use contract_core::{Contract, Quote, Reply, Request, Source};
use fastrand::Rng;
use rustix::time::{ClockId, clock_gettime};
use serde_json::{Value, json};

/// LangExtract's default, and ours.
const WINDOWS: [usize; 2] = [1_000, 8_000];
const DELAYS_MS: Range<u64> = 80..120;
/// Every so many requests get a 429.
const REFUSED: usize = 10;

#[derive(Contract)]
#[contract(context(Source))]
struct Payment {
    #[contract(quote_from(ctx))]
    sentence: Quote,
    #[contract(stated_in(sentence))]
    _amount: u32,
}

/// Paragraphs of prose, and the span of the one payment in each.
fn document(size: usize) -> (String, Vec<Range<usize>>) {
    const WORDS: &str = "the of and to a in is that for it as with be on by party shall notice under services within \
        days after written customer terms provided period reasonable costs delivery supplier schedule records review";
    let (words, mut rng): (Vec<_>, _) = (WORDS.split(' ').collect(), Rng::with_seed(1));
    let (mut text, mut payments) = (String::new(), Vec::new());
    while text.len() < size {
        for _ in 0..rng.usize(2..8) {
            let sentence: Vec<_> = (0..rng.usize(8..24)).map(|_| words[rng.usize(..words.len())]).collect();
            text += &format!("The {}. ", sentence.join(" "));
        }
        let start = text.len();
        text += &format!("Order {} was settled for ${}.", 100_000 + payments.len(), rng.u32(1..10_000));
        payments.push(start..text.len());
        text += "\n\n";
    }
    (text, payments)
}

/// The reply of a model that lists each whole payment that it is shown.
fn answer(window: &str) -> String {
    let items = window.match_indices("Order ").filter_map(|(at, _)| {
        let sentence = &window[at..=at + window[at..].find('.')?];
        let amount = sentence.split_once('$')?.1.trim_end_matches('.');
        Some(format!(r#"{{"sentence":"{sentence}","_amount":{amount}}}"#))
    });
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

/// A figure counts only if each payment came out once, in its place.
fn verify(found: &Extraction<Payment>, payments: &[Range<usize>]) {
    assert!(found.items.iter().map(|item| item.as_ref().unwrap().sentence.span()).eq(payments.iter().cloned()));
}

fn serve(stream: &TcpStream) -> io::Result<()> {
    static REQUESTS: AtomicUsize = AtomicUsize::new(1);
    let mut reader = BufReader::new(stream);
    loop {
        let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some(length) = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()) else {
            return Ok(());
        };
        let request: Value = serde_json::from_reader(reader.by_ref().take(length))?;
        let count = REQUESTS.fetch_add(1, Ordering::Relaxed);
        let (status, body) = if count.is_multiple_of(REFUSED) {
            ("429 Too Many Requests\r\nretry-after-ms: 100", json!({ "error": { "message": "Slow down." } }))
        } else {
            thread::sleep(Duration::from_millis(Rng::with_seed(count as u64).u64(DELAYS_MS)));
            let window = request["messages"].as_array().and_then(|all| all.last()?["content"].as_str()).unwrap();
            let message = json!({ "role": "assistant", "content": format!(r#"{{"value":{}}}"#, answer(window)) });
            ("200 OK", json!({ "choices": [{ "message": message, "finish_reason": "stop" }] }))
        };
        let body = body.to_string();
        let response = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\n\r\n{body}", body.len());
        reader.get_mut().write_all(response.as_bytes())?;
    }
}

fn concurrency() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(thread::spawn(move || serve(&stream)))));
    // Enough retries that no window meets a 429 on every try.
    let client = Client::builder(Wire::new(Provider::OpenAiChat, "slow")).base_url(url).api_key("unused").retries(8);
    let client = client.build().unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let (text, payments) = document(150_000);

    println!("| Client | Windows | One at a time | 16 at a time | Ratio |\n|---|--:|--:|--:|--:|");
    for name in ["blocking", "async"] {
        let [(windows, one), (_, many)] = [1, 16].map(|at_once| {
            let start = Instant::now();
            let extract = Payment::extract(&Source::new(&*text)).window(WINDOWS[0]).concurrency(at_once);
            let found =
                if name == "async" { runtime.block_on(extract.run_async(&client)) } else { extract.run(&client) };
            let (time, found) = (start.elapsed(), found.unwrap());
            verify(&found, &payments);
            (found.windows.len(), time)
        });
        println!("| {name} | {windows} | {one:.2?} | {many:.2?} | {:.1}× |", one.div_duration_f64(many));
    }
}

fn cpu_time() -> Duration {
    clock_gettime(ClockId::ProcessCPUTime).try_into().unwrap()
}

/// Its CPU time and number of windows.
fn langextract(text: &str, window: usize, items: usize) -> Option<(Duration, usize)> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/python/documents.py");
    let mut command = Command::new(env::var_os("PYTHON")?);
    command.args([script, &window.to_string(), &items.to_string()]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let (seconds, windows) = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    Some((Duration::from_secs_f64(seconds), windows))
}

fn cost() {
    println!(
        "| Document | Items | Window | Windows | CPU time | Peak heap | LangExtract: windows | CPU time | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    for megabytes in [1, 10] {
        let (text, payments) = document(megabytes * 1_000_000);
        for window in WINDOWS {
            let run = || {
                let model = |request: &Request| Reply::new(answer(&request.messages()[0].text()), "stop");
                let found = Payment::extract(&Source::new(&*text)).window(window).run(model).unwrap();
                verify(&found, &payments);
                found.windows.len()
            };
            let mut windows = 0;
            let peak = allocation_counter::measure(|| windows = run()).bytes_max as f64 / 1e6;
            let times = (0..3).map(|_| {
                let start = cpu_time();
                run();
                cpu_time() - start
            });
            let (ours, items) = (times.min().unwrap(), payments.len());
            // It takes minutes on the larger document.
            let peer = (megabytes == 1).then(|| langextract(&text, window, items)).flatten();
            let peer = peer.map_or("| not run |".into(), |(time, windows)| {
                format!("{windows} | {time:.2?} | {:.0}×", time.div_duration_f64(ours))
            });
            println!("| {megabytes} MB | {items} | {window} | {windows} | {ours:.1?} | {peak:.1} MB | {peer} |");
        }
    }
}

fn main() {
    cost();
    println!();
    concurrency();
}
