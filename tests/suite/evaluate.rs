//! Scoring answers against labels.

use std::collections::BTreeMap;

use contract_core::evaluate::{Evaluation, Report, Share, Verdict};
use contract_core::{
    Accepted, ContextFree, Contract, Dynamic, Error, Kind, Policy, Quote, Rejection, Reply, Script, Source, Usage,
};
use rust_decimal::Decimal;
use serde::Serialize;
use serde_json::{Value, json};

use Verdict::{Failed, Refused, Right, Wrong};

pub fn open(text: impl AsRef<[u8]>) -> std::io::Result<Evaluation> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Evaluation::open(&file)
}

/// Each case's input is the reply that it gets.
pub fn cases(pairs: &[(&str, &str)]) -> Evaluation {
    let line = |(reply, label): &(&str, &str)| format!("{{\"input\": {}, \"expected\": {label}}}\n", json!(reply));
    open(pairs.iter().map(line).collect::<String>()).unwrap()
}

/// Each call takes 10 tokens. A bad reply is repaired once, in vain, and `down` is a failed call.
pub fn ask<T: ContextFree>(reply: &str) -> Result<Accepted<T>, Error> {
    let answer = || Reply::new(reply, "stop").with_usage(Usage::new(7, 3));
    let model =
        if reply == "down" { Script::new().fail("no route") } else { Script::new().reply(answer()).reply(answer()) };
    T::request("Read.").run(&model)
}

fn run<T: ContextFree + Serialize>(evaluation: Evaluation) -> Report {
    evaluation.run(|case| ask::<T>(case.input()))
}

fn verdicts(report: &Report) -> Vec<Verdict> {
    report.cases().iter().map(|case| case.verdict).collect()
}

fn verdict<T: Serialize>(reply: &str, label: &str) -> Verdict
where
    Vec<T>: ContextFree,
{
    run::<Vec<T>>(cases(&[(&format!("[{reply}]"), &format!("[{label}]"))])).cases()[0].verdict
}

fn counts(report: &Report, path: &str) -> [usize; 3] {
    report.fields()[path].counts.shares().map(|share| share.count)
}

/// Right, given and expected.
fn items(report: &Report, path: &str) -> [usize; 3] {
    let (precision, recall) = (report.fields()[path].precision().unwrap(), report.fields()[path].recall().unwrap());
    [precision.count, precision.of, recall.of]
}

#[derive(Contract, Serialize)]
struct Item {
    name: String,
    price: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

const TEA: &str = r#"{"name": "tea", "price": 2}"#;

#[test]
fn the_headline_counts_every_token_and_sets_failures_apart() {
    let report = run::<Item>(cases(&[
        (TEA, r#"{"price": 2.0, "note": null}"#),
        (TEA, r#"{"name": "tea", "price": 3}"#),
        ("Sorry.", r#"{"price": 2}"#),
        ("down", r#"{"price": 2}"#),
    ]));
    assert_eq!(verdicts(&report), [Right, Wrong, Refused, Failed]);
    assert_eq!((report.counts().total(), report.tokens_per_right()), (3, Some(40.0)));
    assert_eq!((counts(&report, "/price"), counts(&report, "/name")), ([1, 1, 1], [1, 0, 0]));
    let text = report.to_string();
    for part in ["1/3 33% (6-79)", "/price: expected 3, got 2", "the model call failed: no route"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn intervals_are_wilsons() {
    let (low, high) = Share { count: 81, of: 263 }.interval();
    assert_eq!(format!("{low:.4} {high:.4}"), "0.2553 0.3662");
    assert_eq!(Share { count: 0, of: 0 }.rate(), None);
}

#[test]
fn numbers_compare_by_value_and_exactly() {
    assert_eq!(verdict::<f32>("0.1", "0.1"), Right);
    assert_eq!(verdict::<f64>("100", "1e2"), Right);
    assert_eq!(verdict::<Decimal>("1.50", "1.5"), Right);
    assert_eq!(verdict::<Option<Decimal>>("1.5", r#""1.50""#), Right);
    assert_eq!(verdict::<Decimal>("0.10000000000000000001", "0.1"), Wrong);
    assert_eq!(verdict::<u128>("18446744073709551617", "18446744073709551617"), Right);
    assert_eq!(verdict::<u128>("18446744073709551617", "18446744073709551616"), Wrong);
    assert_eq!(verdict::<Value>("[1, 2.5]", "[1.0, 2.50]"), Right);
    for (reply, label) in [(r#""007""#, r#""7""#), (r#""007""#, "7"), (r#""1.10""#, r#""1.1""#), (r#""""#, "null")] {
        assert_eq!(verdict::<String>(reply, label), Wrong, "{reply} {label}");
    }
}

#[test]
fn only_a_decimal_is_taken_for_one() {
    #[derive(Contract, Serialize)]
    struct DeweyDecimal(String);
    assert_eq!(verdict::<DeweyDecimal>(r#""1.10""#, r#""1.1""#), Wrong);
    assert_eq!(verdict::<Box<Decimal>>("1.10", r#""1.1""#), Right);
}

#[test]
fn a_value_that_is_left_out_is_not_zero_or_false() {
    #[derive(Contract, Serialize)]
    struct Bill {
        #[serde(skip_serializing_if = "Option::is_none")]
        tax: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        paid: Option<bool>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        lines: Vec<u8>,
    }
    let labels = [r#"{"tax": 0}"#, r#"{"paid": false}"#, r#"{"tax": null, "lines": []}"#];
    assert_eq!(labels.map(|label| verdict::<Bill>(r#"{"lines": []}"#, label)), [Wrong, Wrong, Right]);
}

#[derive(Contract, Serialize)]
#[contract(context(Source))]
struct Charge {
    #[contract(quote_from(ctx))]
    evidence: Quote,
    amount: u32,
}

const LEASE: &str = "The tenant’s de-\nposit is $500. A late fee of $25 applies to each payment after the fifth day.";

#[test]
fn quotes_compare_by_overlap() {
    let source = Source::new(LEASE);
    for (quote, label, expected) in [
        ("The tenant’s de-\nposit is $500.", "the tenant's deposit is $500", Right),
        ("late fee of $25", "A late fee of $25 applies", Right),
        ("A late fee of $25", "late fee of $25 applies", Right),
        (LEASE, "A late fee of $25 applies", Wrong),
        ("A", "A late fee", Wrong),
        ("A late fee of $25", "A late fee of $250", Wrong),
        ("A late fee of $25", "A late fee of $35", Wrong),
    ] {
        let model = Script::new().say(json!({ "evidence": quote, "amount": 1 }).to_string());
        let report = cases(&[("", &json!({ "evidence": label }).to_string())])
            .run(|_| Charge::request(LEASE).context(&source).run(&model));
        assert_eq!(verdicts(&report), [expected], "{quote} / {label}");
    }
}

#[test]
fn an_extraction_is_an_unordered_list_and_only_an_outage_is_no_verdict() {
    let source = Source::new(LEASE);
    let label = r#"[{"evidence": "late fee of $25"}, {"amount": 500}]"#;
    let reply = |fee| json!([{ "evidence": "$500", "amount": 500 }, { "evidence": fee, "amount": 25 }]).to_string();
    let (good, invented) = (reply("A late fee of $25"), reply("A fine of $25"));
    let report = cases(&[(&good, label), (&invented, label), ("[]", label), ("down", label)]).run(|case| {
        let model = if case.input() == "down" { Script::new() } else { Script::new().say(case.input()) };
        Charge::extract(&source).policy(Policy::default().refuse(Kind::Ungrounded)).run(&model)
    });
    assert_eq!(verdicts(&report), [Right, Refused, Wrong, Failed]);
    assert_eq!(items(&report, ""), [3, 3, 6]);

    let prose = cases(&[("", label)]).run(|_| Charge::extract(&source).run(&Script::new().say("None.").say("None.")));
    assert_eq!((verdicts(&prose), items(&prose, "")), (vec![Refused], [0, 0, 2]));
    assert!(prose.cases()[0].reason.as_ref().unwrap().contains("stayed unread"));
}

#[test]
fn a_rejected_part_is_refused_and_never_wrong() {
    type Parts = Vec<Result<BTreeMap<String, Result<u8, Rejection>>, Rejection>>;
    let label = r#"[{"a": 1}, {"a": 2}]"#;
    let evaluation = cases(&[
        (r#"[{"a": 2}, {"a": 300}]"#, label),
        (r#"[{"a": 2}, 7]"#, label),
        (r#"[{"a": 2}, 7, {"a": 1, "b": 300}]"#, label),
        (r#"[{"a": 3}, 7]"#, label),
    ]);
    assert_eq!(verdicts(&run::<Parts>(evaluation.unordered(""))), [Refused, Refused, Right, Wrong]);
}

#[test]
fn lists_keep_their_order_unless_told_otherwise() {
    let pairs = [(r#"{"a": [[2, 1], [3]]}"#, r#"{"a": [[3], [1, 2]]}"#)];
    assert_eq!(verdicts(&run::<Value>(cases(&pairs).unordered("/a"))), [Wrong]);
    assert_eq!(verdicts(&run::<Value>(cases(&pairs).unordered("/a").unordered("/a/*"))), [Right]);
    assert_eq!(verdict::<Vec<u8>>("[1, 2]", "[2, 1]"), Wrong);
    assert_eq!(verdict::<Vec<u8>>("[1]", "[]"), Wrong);
    assert_eq!(verdict::<Vec<u8>>("[]", "[]"), Right);
}

#[test]
fn a_wrong_item_shows_its_wrong_field() {
    let reply = r#"[{"name": "jam", "price": 9}, {"name": "tea", "price": 2}, {"name": "tea", "price": 2}]"#;
    let report =
        run::<Vec<Item>>(cases(&[(reply, &format!(r#"[{TEA}, {{"name": "jam", "price": 4}}]"#))]).unordered(""));
    assert_eq!(
        (items(&report, ""), counts(&report, "/*/name"), counts(&report, "/*/price")),
        ([1, 3, 2], [2, 0, 0], [1, 1, 0])
    );
    let shown: Vec<_> = report.cases()[0].differences.iter().map(ToString::to_string).collect();
    assert_eq!(
        shown,
        ["/1/price: expected 4, got 9", r#"/-: expected nothing, got {"name":"tea","note":null,"price":2}"#]
    );
}

#[test]
fn partial_labels_get_the_best_matching_in_any_order() {
    fn most(labels: &[Value], items: &[Value]) -> usize {
        let Some((label, rest)) = labels.split_first() else { return 0 };
        let fits = |at: &usize| label.as_object().unwrap().iter().all(|(key, value)| items[*at][key] == *value);
        let taking = (0..items.len()).filter(fits).map(|at| 1 + most(rest, &[&items[..at], &items[at + 1..]].concat()));
        taking.max().unwrap_or(0).max(most(rest, items))
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let mut list = |keep: f32| -> Vec<Value> {
            let mut item = || {
                ["a", "b", "c"]
                    .into_iter()
                    .map(|key| (random.f32() < keep, (key, random.u8(..2))))
                    .filter_map(|(is_kept, member)| is_kept.then_some(member))
                    .collect()
            };
            (0..6).map(|_| item()).collect()
        };
        let (mut got, mut labels) = (list(1.0), list(0.6));
        let score = |got: &[Value], labels: &[Value]| {
            run::<Value>(cases(&[(&json!(got).to_string(), &json!(labels).to_string())]).unordered(""))
        };
        let report = score(&got, &labels);
        assert_eq!(items(&report, "")[0], most(&labels, &got));
        random.shuffle(&mut got);
        random.shuffle(&mut labels);
        assert_eq!(score(&got, &labels).fields(), report.fields());
    }
}

#[test]
fn a_list_of_thousands_is_paired() {
    let list =
        |price: fn(u32) -> u32| (0..5000).map(move |n| json!({ "name": format!("item {n}"), "price": price(n) }));
    let (got, labels): (Value, Value) = (list(|n| n % 2).rev().collect(), list(|_| 0).collect());
    let report = run::<Vec<Item>>(cases(&[(&got.to_string(), &labels.to_string())]).unordered(""));
    assert_eq!((items(&report, ""), counts(&report, "/*/name")), ([2500, 5000, 5000], [5000, 0, 0]));
}

#[test]
fn thousands_of_rows_are_paired() {
    let rows = |price: fn(u32) -> u32| (0..5000).map(move |n| json!([format!("item {n}"), price(n)]));
    let (got, labels): (Value, Value) = (rows(|n| n % 2).rev().collect(), rows(|_| 0).collect());
    let report = run::<Vec<(String, u8)>>(cases(&[(&got.to_string(), &labels.to_string())]).unordered(""));
    assert_eq!((items(&report, ""), counts(&report, "/*/*")), ([2500, 5000, 5000], [7500, 2500, 0]));
}

#[test]
fn a_thousand_quotes_are_paired() {
    let line = |n| format!("A charge of ${n} is due on the first day of the month.");
    let source = Source::new((0..1000).map(line).collect::<Vec<_>>().join("\n"));
    let got: Value = (0..1000).map(|n| json!({ "evidence": line(n), "amount": n })).collect();
    let labels: Value = (500..1500).map(|n| json!({ "evidence": line(n).to_uppercase() })).collect();
    let model = Script::new().say(got.to_string());
    let report = cases(&[("", &labels.to_string())]).run(|_| Charge::extract(&source).window(100_000).run(&model));
    assert_eq!(items(&report, ""), [500, 1000, 1000]);
}

#[test]
fn a_quote_in_an_unordered_list_meets_the_same_labels_as_alone() {
    let (source, mut random) = (Source::new(LEASE), fastrand::Rng::with_seed(2));
    let (words, mut right) = (LEASE.split(' ').collect::<Vec<_>>(), 0);
    for _ in 0..300 {
        let [quote, label] =
            [(); 2].map(|()| json!([{ "evidence": words[random.usize(..8)..random.usize(8..18)].join(" ") }]));
        let reply = quote.to_string().replace("}]", r#", "amount": 1}]"#);
        let run = |evaluation: Evaluation| {
            verdicts(&evaluation.run(|_| Vec::<Charge>::request("").context(&source).run(&Script::new().say(&reply))))
        };
        let pairs = [("", &*label.to_string())];
        let alone = run(cases(&pairs));
        assert_eq!(run(cases(&pairs).unordered("")), alone, "{quote} {label}");
        right += usize::from(alone == [Right]);
    }
    assert!((50..250).contains(&right), "{right}");
}

#[test]
fn a_user_brings_a_comparison() {
    let reply = format!("[{TEA}]");
    let evaluation =
        cases(&[(&reply, r#"[{"name": "TEA"}]"#), (&reply, r#"[{"name": "JAM"}]"#), (&reply, r#"[{"name": null}]"#)])
            .unordered("")
            .compare("/*/name", |got, expected| got.as_str().unwrap().eq_ignore_ascii_case(expected.as_str().unwrap()));
    assert_eq!(verdicts(&run::<Vec<Item>>(evaluation)), [Right, Wrong, Wrong]);
}

#[test]
fn a_path_or_key_that_cannot_match_is_a_slip() {
    let report = run::<Item>(cases(&[(TEA, r#"{"nots": null}"#)]).unordered("/nots").compare("/nmae", |_, _| true));
    assert_eq!(report.slips().len(), 3);
    assert!(report.to_string().contains(r#"slip: "/nots" is expected, but the type has no such key"#));
    assert!(report.against(&report).into_result().is_err());

    #[derive(Contract, Serialize)]
    #[serde(tag = "kind")]
    enum Shape {
        Disc { radius: u8 },
        Square { side: u8 },
    }
    let report = run::<Shape>(cases(&[(r#"{"kind": "Disc", "radius": 1}"#, r#"{"kind": "Square", "side": 1}"#)]));
    assert_eq!((verdicts(&report), report.slips().len()), (vec![Wrong], 0));
}

#[test]
fn a_dynamic_contract_is_scored_and_a_key_that_no_answer_has_is_told() {
    let contract = Dynamic::new("item", json!({ "type": "object" })).unwrap();
    let report = cases(&[(TEA, r#"{"price": 2.0, "note": null}"#)])
        .run(|case| contract.request("Read.").run(&Script::new().say(case.input())));
    assert_eq!((verdicts(&report), report.slips().len()), (vec![Right], 0));
    assert!(report.to_string().contains("labelled, but in no answer: /note"));
}

#[tokio::test]
async fn the_order_in_which_cases_end_does_not_matter() {
    let evaluation = cases(&[("9", "9"), ("5", "4"), ("x", "1"), ("0", "0")]);
    let report = evaluation.run_async(3, |case| async move {
        for _ in 0..case.input().parse().unwrap_or(0) {
            tokio::task::yield_now().await;
        }
        ask::<Value>(case.input())
    });
    fn sendable<T: Send>(future: T) -> T {
        future
    }
    assert_eq!(sendable(report).await, run::<Value>(evaluation));
}
