//! Generated replies. Each case is a pool of different ones, so that no branch predictor can learn
//! a single text. `SEED` in the environment gives other pools.

use std::fmt::Debug;

use contract_core::{Contract, Decode};
use fastrand::Rng;
use serde_json::{Map, Value, json};

use crate::contracts::{Audit, Invoice, Patch, Plan, Recipe, Review, Survey, Triage};

/// What every contender needs of a type.
pub trait Subject:
    Contract + Decode + serde::de::DeserializeOwned + garde::Validate<Context = ()> + PartialEq + Debug
{
}

impl<T: Contract + Decode + serde::de::DeserializeOwned + garde::Validate<Context = ()> + PartialEq + Debug> Subject
    for T
{
}

pub trait Visit {
    fn case<T: Subject>(&mut self, name: &str, replies: &[String]);
}

/// Bytes of replies in each case.
const POOL: usize = 400_000;

pub fn seeded() -> Rng {
    Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().expect("SEED is a number")))
}

/// Calls `visit` with each case.
pub fn each(visit: &mut impl Visit) {
    let rng = &mut seeded();
    visit.case::<Review>("flat, 100 B", &pool(POOL / 100, || compact(review(rng, 30, PLAIN))));
    visit.case::<Review>(
        "flat, 100 B, keys out of order",
        &pool(POOL / 100, || compact(confidence_first(review(rng, 30, PLAIN)))),
    );
    visit.case::<Review>("flat, 1 KB of prose", &pool(POOL / 1000, || compact(review(rng, 950, PLAIN))));
    visit.case::<Review>("flat, 1 KB, escapes and non-ASCII", &pool(POOL / 1000, || compact(review(rng, 900, MIXED))));
    visit.case::<Invoice>("nested, 3 KB indented", &pool(POOL / 3000, || indented(invoice(rng, 20))));
    visit.case::<Invoice>(
        "nested, 3 KB indented, keys shuffled",
        &pool(POOL / 3000, || indented(shuffled(invoice(rng, 20), rng))),
    );
    visit.case::<Invoice>("nested, 200 KB", &pool(2, || compact(invoice(rng, 1900))));
    visit.case::<Plan>("tagged enums, 100 B", &pool(POOL / 100, || compact(plan(rng, 2))));
    visit.case::<Plan>("tagged enums, 3 KB indented", &pool(POOL / 3000, || indented(plan(rng, 40))));
    visit.case::<Plan>(
        "tagged enums, 3 KB indented, keys shuffled",
        &pool(POOL / 3000, || indented(shuffled(plan(rng, 40), rng))),
    );
    visit.case::<Plan>("tagged enums, 200 KB", &pool(2, || compact(plan(rng, 4600))));
    visit.case::<Survey>("maps, 3 KB indented", &pool(POOL / 3000, || indented(survey(rng, 18))));
    visit.case::<Survey>("maps, 200 KB", &pool(2, || compact(survey(rng, 2000))));
}

/// Calls `visit` with each case of a second set: the replies of everyday tasks.
pub fn each_task(visit: &mut impl Visit) {
    let rng = &mut seeded();
    visit.case::<Audit>("findings, 200 B", &pool(POOL / 200, || compact(audit(rng, 1, PLAIN))));
    visit.case::<Audit>("findings, 200 B, escapes", &pool(POOL / 200, || compact(audit(rng, 1, MIXED))));
    visit.case::<Audit>("findings, 4 KB indented", &pool(POOL / 4000, || indented(audit(rng, 20, PLAIN))));
    visit.case::<Audit>("findings, 3 KB, escapes", &pool(POOL / 3000, || compact(audit(rng, 20, MIXED))));
    visit.case::<Audit>("findings, 150 KB", &pool(2, || compact(audit(rng, 1000, PLAIN))));
    visit.case::<Triage>("labels, 80 B", &pool(POOL / 80, || compact(triage(rng))));
    visit.case::<Patch>("code edits, 400 B", &pool(POOL / 400, || compact(patch(rng, 1))));
    visit.case::<Patch>("code edits, 10 KB indented", &pool(POOL / 10_000, || indented(patch(rng, 30))));
    visit.case::<Recipe>("recipe, 300 B", &pool(POOL / 300, || compact(recipe(rng, 2, PLAIN))));
    visit.case::<Recipe>("recipe, 2 KB indented, escapes", &pool(POOL / 2000, || indented(recipe(rng, 12, MIXED))));
}

fn compact(value: Value) -> String {
    value.to_string()
}

fn indented(value: Value) -> String {
    format!("{value:#}")
}

fn pool(size: usize, reply: impl FnMut() -> String) -> Vec<String> {
    std::iter::repeat_with(reply).take(size).collect()
}

/// The reply with its first number and a twentieth of the rest made strings, and one invented key.
pub fn spoiled(reply: &str) -> String {
    fn spoil(value: &mut Value, numbers: &mut usize) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| spoil(item, numbers)),
            Value::Object(members) => members.values_mut().for_each(|member| spoil(member, numbers)),
            Value::Number(_) => {
                if numbers.is_multiple_of(20) {
                    *value = "high".into();
                }
                *numbers += 1;
            }
            _ => {}
        }
    }
    let mut value = serde_json::from_str(reply).expect("a reply is JSON");
    spoil(&mut value, &mut 0);
    value["comment"] = "invented".into();
    if reply.contains("\n ") { format!("{value:#}") } else { value.to_string() }
}

const PLAIN: &str = "the deck span is within limits and load tables show a margin of safety for each bearing although \
    drawing omits drainage details so reviewers should confirm steel grade before approval";
const MIXED: &str = "die Brücke trägt größere Lasten als vorgesehen und der Träger ist für Fußgänger geprüft aber es fehlen \
    noch Angaben zur Entwässerung im Plan \"Süd\" sowie Maße.\n siehe Anhang 橋梁 – mit Prüfung";
const CODE: &str = "let total = items.len();\n if total == 0 {\n\t return Err(\"empty\".into());\n }\n for item in &items \
    println!(\"{item}\\n\");\n // match self.state => Ok(())\n";

fn words(rng: &mut Rng, bytes: usize, from: &str) -> String {
    let words: Vec<_> = from.split(' ').collect();
    let mut text = words[rng.usize(..words.len())].to_owned();
    while text.len() < bytes {
        text += " ";
        text += words[rng.usize(..words.len())];
    }
    text
}

fn review(rng: &mut Rng, bytes: usize, from: &str) -> Value {
    let verdict = ["approve", "reject", "ask"][rng.usize(..3)];
    let mut review = json!({ "reasoning": words(rng, bytes, from), "verdict": verdict, "confidence": f64::from(rng.u8(50..=100)) / 100.0 });
    if verdict == "ask" {
        review["question"] = words(rng, 20, from).into();
    }
    review
}

fn confidence_first(mut review: Value) -> Value {
    let members = review.as_object_mut().expect("a review is an object");
    let confidence = members.shift_remove("confidence").unwrap_or_default();
    members.shift_insert(0, "confidence".into(), confidence);
    review
}

fn invoice(rng: &mut Rng, lines: usize) -> Value {
    let mut line = || {
        let price = f64::from(rng.u32(1..100_000)) / 100.0;
        let mut line =
            json!({ "description": words(rng, 20, PLAIN), "quantity": rng.u32(1..200), "unit_price": price });
        if rng.u8(..4) == 0 {
            line["note"] = words(rng, 15, PLAIN).into();
        }
        line["taxable"] = rng.bool().into();
        line
    };
    let lines: Vec<_> = (0..lines).map(|_| line()).collect();
    json!({ "number": format!("INV-{}", rng.u16(..)), "vendor": { "name": words(rng, 12, PLAIN) }, "lines": lines, "paid": rng.bool() })
}

fn plan(rng: &mut Rng, steps: usize) -> Value {
    let mut step = || match rng.u8(..4) {
        0 => json!({ "action": "click", "x": rng.u32(..2000), "y": rng.u32(..1200) }),
        1 => json!({ "action": "type", "text": words(rng, 15, PLAIN) }),
        2 => json!({ "action": "type", "text": words(rng, 8, PLAIN), "submit": true }),
        _ => json!({ "action": "wait", "millis": rng.u32(1..5000) }),
    };
    let mut steps: Vec<_> = (1..steps).map(|_| step()).collect();
    steps.push(json!({ "action": "wait", "millis": rng.u32(1..5000) }));
    json!({ "steps": steps })
}

fn survey(rng: &mut Rng, topics: usize) -> Value {
    let counts = |rng: &mut Rng, size| {
        (0..size).map(|n| (format!("{}_{n}", words(rng, 0, PLAIN)), json!(rng.u32(..500)))).collect::<Map<_, _>>()
    };
    let topic =
        |n| (format!("{}-{n}", words(rng, 6, PLAIN)), json!({ "score": rng.u8(1..=5), "mentions": counts(rng, 3) }));
    let all: Map<_, _> = (0..topics).map(topic).collect();
    json!({ "topics": all, "totals": counts(rng, topics) })
}

fn audit(rng: &mut Rng, findings: usize, from: &str) -> Value {
    let mut finding = || {
        json!({
            "title": words(rng, 30, from),
            "severity": rng.choice(["low", "medium", "high", "critical"]),
            "confidence": f64::from(rng.u8(..=100)) / 100.0,
            "suggestion": rng.bool().then(|| words(rng, 60, from)),
        })
    };
    let findings: Vec<_> = (0..findings).map(|_| finding()).collect();
    json!({ "summary": words(rng, (50 * findings.len()).min(400), from), "findings": findings })
}

fn triage(rng: &mut Rng) -> Value {
    json!({
        "queue": rng.choice(["billing", "shipping", "technical_support", "account_access", "other"]),
        "priority": rng.u8(1..=4),
        "needs_human": rng.bool(),
        "tags": (0..rng.u8(..4)).map(|_| words(rng, 0, PLAIN)).collect::<Value>(),
    })
}

fn patch(rng: &mut Rng, edits: usize) -> Value {
    let mut edit = || {
        let (old, new) = (rng.usize(10..150), rng.usize(10..250));
        json!({
            "path": format!("src/{}.rs", words(rng, 0, PLAIN)),
            "start_line": rng.u32(1..2000),
            "old_text": words(rng, old, CODE),
            "new_text": words(rng, new, CODE),
        })
    };
    let edits: Vec<_> = (0..edits).map(|_| edit()).collect();
    json!({ "explanation": words(rng, 80, PLAIN), "edits": edits })
}

fn recipe(rng: &mut Rng, size: usize, from: &str) -> Value {
    let mut ingredient = || {
        json!({
            "item": words(rng, 8, from),
            "amount": f64::from(rng.u16(1..2000)) / 4.0,
            "unit": rng.choice([Some("gram"), Some("millilitre"), Some("teaspoon"), Some("cup"), None]),
        })
    };
    let ingredients: Vec<_> = (0..size).map(|_| ingredient()).collect();
    let instructions: Vec<_> = (0..size).map(|_| words(rng, 60, from)).collect();
    json!({ "name": words(rng, 15, from), "servings": rng.u8(1..9), "ingredients": ingredients, "instructions": instructions })
}

fn shuffled(value: Value, rng: &mut Rng) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(|item| shuffled(item, rng)).collect(),
        Value::Object(members) => {
            let mut members: Vec<_> = members.into_iter().map(|(key, member)| (key, shuffled(member, rng))).collect();
            rng.shuffle(&mut members);
            members.into_iter().collect()
        }
        scalar => scalar,
    }
}
