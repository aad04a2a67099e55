//! Other kinds of reply, with no rules, against the parsers alone. An argument runs only the cases
//! whose name holds it.

use std::fmt::Debug;

use contract_benches::timing::{geometric_mean, least, over, race, row};
use contract_core::{Contract, Decode};
use fastrand::Rng;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[derive(Debug, PartialEq, Contract, Deserialize)]
struct Person {
    full_legal_name: String,
    preferred_contact_channel: Option<String>,
    years_of_experience: u8,
    is_open_to_relocation: bool,
    expected_salary_in_euros: u32,
    programming_languages: Vec<String>,
}

#[derive(Debug, PartialEq, Contract, Deserialize)]
#[serde(untagged)]
enum Cell {
    Count(i64),
    Text(String),
    Link { label: String, target: String },
}

#[derive(Debug, PartialEq, Contract, Deserialize)]
struct One<T> {
    answer: T,
}

const CODE: &[&str] = &["\n    ", "\n\t\t", "print(\"", "\")", "x = f(y)", "if ready:", "\\d+", "return out", "# note"];
const CHINESE: &[&str] = &["合同", "双方", "应当", "在三十日内", "支付", "款项", "，", "。"];
const ENGLISH: &[&str] =
    &["the ", "parcel ", "arrived ", "late ", "and ", "was ", "damaged, ", "so ", "we ", "refund "];

fn text(rng: &mut Rng, bytes: usize, parts: &[&str]) -> String {
    let mut text = String::new();
    while text.len() < bytes {
        text += parts[rng.usize(..parts.len())];
    }
    text
}

fn list<T: Into<Value>>(len: usize, item: impl FnMut() -> T) -> Value {
    std::iter::repeat_with(item).take(len).collect()
}

/// As Python's `json.dumps` writes it: ASCII only, with a space after each comma and colon.
fn spaced_ascii(reply: &str) -> String {
    let reply = reply.replace("\":", "\": ").replace(",\"", ", \"");
    let unit = |unit| if unit < 128 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    reply.encode_utf16().map(unit).collect()
}

fn case<T>(name: &str, mut reply: impl FnMut(&mut Rng) -> String) -> Option<f64>
where
    T: Contract + Decode + DeserializeOwned + PartialEq + Debug,
{
    if std::env::args().nth(1).is_some_and(|part| !name.contains(&part)) {
        return None;
    }
    let rng = &mut contract_benches::replies::seeded();
    let count = 400_000 / reply(rng).len();
    let replies: Vec<_> = (0..count).map(|_| reply(rng)).collect();
    let ours = |text: &str| T::check(text, std::hint::black_box("end_turn")).unwrap();
    let serde = |text: &str| serde_json::from_str::<T>(text).unwrap();
    let sonic = |text: &str| sonic_rs::from_str::<T>(text).unwrap();
    // Not serde_json, which may round a long float to its neighbour.
    assert!(replies.iter().all(|text| ours(text) == sonic(text)));

    let times = race([&mut over(&replies, ours), &mut over(&replies, serde), &mut over(&replies, sonic)]);
    Some(row(name, times, count))
}

fn main() {
    let one = |answer: Value| json!({ "answer": answer }).to_string();
    let person = |rng: &mut Rng| {
        json!({
            "full_legal_name": text(rng, 12, ENGLISH),
            "preferred_contact_channel": rng.bool().then(|| text(rng, 4, ENGLISH)),
            "years_of_experience": rng.u8(..40),
            "is_open_to_relocation": rng.bool(),
            "expected_salary_in_euros": rng.u32(30_000..200_000),
            "programming_languages": list(rng.usize(..4), || text(rng, 3, ENGLISH)),
        })
    };
    let cell = |rng: &mut Rng| match rng.u8(..3) {
        0 => json!(rng.i64(-50..5000)),
        1 => json!(text(rng, 10, ENGLISH)),
        _ => json!({ "label": text(rng, 10, ENGLISH), "target": text(rng, 30, ENGLISH) }),
    };
    println!("| Reply | contract | serde_json | sonic-rs | Against the faster |\n|---|---:|---:|---:|---:|");
    let ratios = [
        case::<Person>("long keys, spaces after commas", |rng| spaced_ascii(&person(rng).to_string())),
        case::<One<Vec<i64>>>("500 integers", |rng| one(list(500, || rng.i64(..) >> rng.u32(30..62)))),
        case::<One<Vec<f64>>>("500 floats of 17 digits", |rng| one(list(500, || rng.f64() * 360.0 - 180.0))),
        case::<One<Vec<String>>>("50 strings of 100 B", |rng| one(list(50, || text(rng, 100, ENGLISH)))),
        case::<One<String>>("20 KB of source code", |rng| one(text(rng, 20_000, CODE).into())),
        case::<One<String>>("4 KB of Chinese", |rng| one(text(rng, 4000, CHINESE).into())),
        case::<One<String>>("the same in `\\u` escapes", |rng| spaced_ascii(&one(text(rng, 4000, CHINESE).into()))),
        case::<One<Vec<Cell>>>("100 untagged enums", |rng| one(list(100, || cell(rng)))),
        case::<One<Value>>("10 objects as a `Value`", |rng| one(list(10, || person(rng)))),
    ];
    let ratios: Vec<_> = ratios.into_iter().flatten().collect();
    println!("\nGeometric mean {:.2}×, least {:.2}×.", geometric_mean(&ratios), least(&ratios));
}
