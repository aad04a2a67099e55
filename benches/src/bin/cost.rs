//! What the costliest replies take, at one size and at ten times that size.

#![allow(dead_code, reason = "the contracts here are only checked, and never read")]

use std::collections::BTreeMap;
use std::time::Instant;

use contract_core::{Contract, Decode};
use serde_json::Value;

#[derive(Contract)]
struct Row {
    n: usize,
}

#[derive(Contract)]
#[contract(allow_unknown_fields)]
struct Open {}

#[derive(Contract)]
struct Rows(#[contract(unique)] Vec<Row>);

/// Each variant reads the whole of `next` before it can fail.
#[derive(Contract)]
#[serde(untagged)]
enum Chain {
    A { next: Box<Self>, a: bool },
    B { next: Box<Self>, b: bool },
    End(Vec<u8>),
}

#[derive(Contract)]
#[serde(tag = "op")]
enum Late {
    Not { of: Box<Self> },
    End { data: Vec<u8> },
}

#[derive(Contract)]
struct Layer {
    #[serde(flatten)]
    inner: Inner,
}

#[derive(Contract)]
struct Inner {
    next: Option<Box<Layer>>,
    data: Option<Vec<u8>>,
}

#[derive(Contract)]
struct Distinct(#[contract(unique)] Vec<Distinct>);

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + core + &close.repeat(depth)
}

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

fn list(count: usize, item: &str) -> String {
    format!("[{}]", joined(count, |_| item.to_owned()))
}

/// The best of five runs in milliseconds, and the outcome.
fn measure<T: Contract + Decode>(raw: &str) -> (f64, &'static str) {
    let runs = (0..5).map(|_| {
        let start = Instant::now();
        let outcome = T::check(raw, "stop").map_or_else(|rejection| rejection.faults()[0].code().as_str(), |_| "ok");
        (start.elapsed().as_secs_f64() * 1e3, outcome)
    });
    runs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are five")
}

fn case<T: Contract + Decode>(name: &str, n: usize, reply: impl Fn(usize) -> String) {
    let [(small, first), (large, second)] = [n, 10 * n].map(|size| measure::<T>(&reply(size)));
    let outcome = if first == second { first.to_owned() } else { format!("{first}, then {second}") };
    println!("| {name} | {n} | {small:.3} | {large:.3} | {:.1} | {outcome} |", large / small);
}

fn main() {
    const N: usize = 100_000;
    println!("| Reply | n | ms at n | ms at 10n | Ratio | Outcome |\n|---|--:|--:|--:|--:|---|");
    case::<Value>("n nested brackets", N, |n| nested("[", "", "]", n));
    case::<Value>("n bytes, over the size limit", 17_000_000, |n| "x".repeat(n));
    case::<BTreeMap<String, Vec<u8>>>("n bad items under a key of n bytes", N, |n| {
        format!("{{\"{}\":{}}}", "k".repeat(n), list(n, "null"))
    });
    let unknown_keys = |n| format!("{{{}}}", joined(n, |key| format!("\"{key}\":0")));
    case::<Row>("n unknown keys", N, unknown_keys);
    case::<Open>("the same, in an open object", N, unknown_keys);
    case::<Rows>("`unique` over n objects", N, |n| format!("[{}]", joined(n, |id| format!("{{\"n\":{id}}}"))));
    case::<Vec<Chain>>("n untagged enums, each 100 deep", 10, |n| {
        list(n, &nested("{\"next\":", "[]", ",\"b\":true}", 100))
    });
    case::<Vec<Chain>>("the same, with no variant that fits", 10, |n| {
        list(n, &nested("{\"next\":", "true", ",\"b\":true}", 100))
    });
    case::<Chain>("n items under 100 untagged enums", N, |n| nested("{\"next\":", &list(n, "0"), ",\"b\":true}", 100));
    case::<Late>("n items under 100 late tags", N, |n| {
        nested("{\"of\":", &format!("{{\"op\":\"End\",\"data\":{}}}", list(n, "0")), ",\"op\":\"Not\"}", 100)
    });
    case::<Layer>("n items under 100 flattened structs", N, |n| {
        nested("{\"next\":", &format!("{{\"data\":{}}}", list(n, "0")), "}", 100)
    });
    case::<Distinct>("n items under 100 `unique` lists", N, |n| nested("[", &list(n, "[]"), "]", 100));
}
