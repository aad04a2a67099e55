//! `stated_in`: a value is held to its evidence.

#![allow(dead_code, reason = "the contracts here are only checked, and never read")]

use std::collections::BTreeMap;

use chrono::NaiveDate;
use contract_core::stream::Checker;
use contract_core::{Contract, Kind, Quote, Source};
use rust_decimal::Decimal;

use crate::support::{assert_has, found};

#[derive(Debug, Contract)]
struct Count(u32);

#[derive(Debug, Contract)]
#[contract(context(Source))]
struct Charge {
    #[contract(quote_from(ctx))]
    evidence: Option<Quote>,
    #[contract(stated_in(evidence))]
    amount: Option<Decimal>,
    #[contract(stated_in(evidence))]
    due: Option<NaiveDate>,
    #[contract(stated_in(evidence))]
    payee: Option<String>,
    #[serde(default)]
    #[contract(stated_in(evidence))]
    counts: Vec<Count>,
    #[serde(default)]
    #[contract(stated_in(ctx))]
    rate: f32,
}

const TEXT: &str = "Pay Acme $1,250.50 for 3 desks by 4 January 2027. Beta takes 12% of 1234567.89 on 2027-02-01.";
const EVIDENCE: &str = r#""evidence": "Acme $1,250.50 for 3 desks by 4 January 2027""#;

fn faults(members: &str) -> Vec<String> {
    let [first, last] = [format!("{{{EVIDENCE}, {members}}}"), format!("{{{members}, {EVIDENCE}}}")].map(|raw| {
        let (source, mut streamed) = (Source::new(TEXT), Ok(()));
        let mut checker = Checker::<Charge, _>::with(&source);
        raw.bytes().for_each(|byte| streamed = checker.push([byte]));
        let faults = found(Charge::check_with(&raw, "stop", &source));
        assert!(streamed.is_ok() || !faults.is_empty(), "{raw}");
        faults
    });
    assert_eq!(first, last, "the order of the keys makes no difference");
    first
}

#[test]
fn a_value_must_be_a_reading_of_its_own_quote() {
    assert_eq!(
        faults(r#""amount": 1250.5, "due": "2027-01-04", "payee": "Acme", "counts": [3], "rate": 0.12"#),
        [""; 0]
    );
    assert_eq!(faults(r#""amount": null, "rate": 1234567.89"#), [""; 0]);
    assert_eq!(
        faults(r#""amount": 12, "due": "2027-02-01", "payee": "Beta", "counts": [3, 250], "rate": 13"#),
        ["/amount", "/due", "/payee", "/counts/1", "/rate"].map(|path| format!("not_stated {path}"))
    );
}

#[test]
fn the_fault_says_what_the_quote_does_state() {
    let raw = r#"{"evidence": "$1,250.50 for 3", "amount": 5000, "due": "2027-01-04"}"#;
    let rejection = Charge::check_with(raw, "stop", &TEXT.into()).unwrap_err();
    assert_eq!(rejection.kind(), Kind::Ungrounded);
    assert_has(&rejection.to_string(), "5000 is not stated in the quote in `evidence`, which states 1250.5, 3");
    assert_has(&rejection.to_string(), "which states no date");
    assert_has(&Charge::prompt_with(&TEXT.into()), "It must be stated in the quote in `evidence`");
}

#[test]
fn a_value_without_its_quote_is_not_stated_and_a_bad_quote_is_the_only_fault() {
    let check = |raw| found(Charge::check_with(raw, "stop", &TEXT.into()));
    assert_eq!(check("{}"), [""; 0]);
    assert_eq!(check(r#"{"amount": 3}"#), ["not_stated /amount"]);
    assert_eq!(check(r#"{"amount": 3, "evidence": null}"#), ["not_stated /amount"]);
    assert_eq!(check(r#"{"amount": 3, "evidence": 3}"#), ["wrong_type /evidence"]);
}

#[test]
fn a_value_waits_for_a_quote_that_waits_for_its_document() {
    #[derive(Contract)]
    #[contract(context(BTreeMap<String, Source>))]
    struct Cited {
        doc: String,
        #[serde(default)]
        #[contract(inner(quote_from(ctx, by = doc)))]
        quotes: Vec<String>,
        #[contract(stated_in(quotes))]
        total: u8,
    }
    let documents = BTreeMap::from([("a".to_owned(), Source::new("net 7, gross 9, due 11"))]);
    let check = |raw| found(Cited::check_with(raw, "stop", &documents));
    assert_eq!(check(r#"{"quotes": ["net 7", "gross 9"], "total": 9, "doc": "a"}"#), [""; 0]);
    assert_eq!(check(r#"{"total": 11, "quotes": ["net 7", "gross 9"], "doc": "a"}"#), ["not_stated /total"]);
    assert_eq!(check(r#"{"total": 9, "doc": "a"}"#), ["not_stated /total"]);
}

#[test]
fn a_stored_value_is_held_to_its_quote_too() {
    let stored =
        |amount| format!(r#"{{"amount": {amount}, "evidence": {{"text": "3 desks", "start": 23, "end": 30}}}}"#);
    let check = |amount| found(Charge::check_stored(&stored(amount), &TEXT.into()));
    assert_eq!([check(3), check(4)], [&[][..], &["not_stated /amount"]]);
}
