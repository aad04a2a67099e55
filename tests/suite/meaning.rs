//! A reply is judged by what it would mean: an answer in disguise is not an empty one, and an item in
//! two spellings is not two.

#![allow(dead_code, reason = "the contracts here are only checked, and never read")]

use std::collections::{BTreeSet, HashMap};

use contract_core::{Contract, Decode, Quote, Source};

use crate::support::{assert_has, complaint, faults, found};

#[derive(Debug, Contract)]
#[contract(allow_unknown_fields)]
struct Intake {
    allergy: Option<String>,
    #[serde(alias = "mrn")]
    patient_id: Option<u32>,
}

#[test]
fn an_open_object_with_its_keys_nested_or_respelled_is_no_empty_answer() {
    for (raw, path) in [
        (r#"{"result": {"allergy": "x"}, "status": "ok"}"#, "/result"),
        (r#"{"ok": true, "data": [{"intake": {"Allergy": "x"}}]}"#, "/data"),
        (r#"{"data": {"mrn": 7}, "ok": true}"#, "/data"),
        (r#"{"Allergy": "x"}"#, "/Allergy"),
        (r#"{"alergy": "x"}"#, "/alergy"),
        (r#"{"PatientID": 7}"#, "/PatientID"),
    ] {
        assert_eq!(faults::<Intake>(raw), [format!("unknown_field {path}")]);
        assert_eq!(faults::<Vec<Intake>>(&format!("[{raw}]")), [format!("unknown_field /0{path}")]);
    }
    assert_has(&complaint::<Intake>(r#"{"Allergy": "x"}"#), r#"write "allergy""#);
}

#[test]
fn an_open_object_still_skips_what_is_not_its_own() {
    for raw in ["{}", r#"{"status": "ok", "notes": {"about": "allergy"}}"#, r#"{"allergy": null, "old": {"mrn": 1}}"#] {
        assert_eq!(faults::<Intake>(raw), [""; 0]);
    }
}

#[derive(Contract)]
struct Distinct<T>(#[contract(unique)] Vec<T>);

#[track_caller]
fn assert_one_meaning<T: Decode>(first: &str, same: &str, other: &str) {
    assert_eq!(faults::<Distinct<T>>(&format!("[{first}, {other}, {same}]")), ["not_unique"]);
    assert_eq!(faults::<Distinct<T>>(&format!("[{first}, {other}]")), [""; 0]);
}

#[test]
fn unique_takes_one_item_for_each_meaning() {
    #[derive(Contract)]
    #[contract(ignore_case)]
    enum Colour {
        #[serde(alias = "crimson")]
        Red,
        Blue,
    }

    #[derive(Contract)]
    struct Row {
        #[serde(alias = "first")]
        a: u8,
        b: Option<u8>,
        #[serde(default)]
        c: u8,
    }

    #[derive(Hash, Contract)]
    #[serde(from = "String")]
    struct Lower(String);

    impl From<String> for Lower {
        fn from(text: String) -> Self {
            Self(text.to_lowercase())
        }
    }

    assert_one_meaning::<Colour>(r#""Red""#, r#""red""#, r#""blue""#);
    assert_one_meaning::<Colour>(r#""Red""#, r#""crimson""#, r#""blue""#);
    assert_one_meaning::<Row>(r#"{"a": 1}"#, r#"{"a": 1, "b": null}"#, r#"{"a": 1, "b": 0}"#);
    assert_one_meaning::<Row>(r#"{"a": 1}"#, r#"{"c": 0, "first": 1}"#, r#"{"a": 1, "c": 1}"#);
    assert_one_meaning::<Intake>(r#"{"mrn": 1}"#, r#"{"mrn": 1, "x": 2}"#, r#"{"mrn": 2}"#);
    assert_one_meaning::<Lower>(r#""a""#, r#""A""#, r#""b""#);
    assert_one_meaning::<rust_decimal::Decimal>("1.5", r#""1.50""#, "15");
    assert_one_meaning::<jiff::Timestamp>(
        r#""2027-01-04T12:00:00Z""#,
        r#""2027-01-04T13:00:00+01:00""#,
        r#""2027-01-04T13:00:00Z""#,
    );
    assert_one_meaning::<BTreeSet<u8>>("[1, 2]", "[2, 1]", "[1]");
    assert_one_meaning::<HashMap<char, f32>>(r#"{"a": 0, "b": 1}"#, r#"{"b": 1, "a": -0.0}"#, r#"{"a": 1, "b": 0}"#);
    assert_one_meaning::<(String, String)>(r#"["a", "bc"]"#, r#"["\u0061", "bc"]"#, r#"["ab", "c"]"#);
}

#[test]
fn items_that_cannot_be_looked_into_are_compared_as_json() {
    #[derive(Contract)]
    struct Foreign(#[contract(serde)] f64);

    assert_one_meaning::<Foreign>("1", "1.0", "2");
}

#[test]
fn two_structs_that_quote_one_span_are_one_item() {
    #[derive(Contract)]
    #[contract(context(Source))]
    struct Finding {
        #[contract(quote_from(ctx))]
        quote: Quote,
        grave: bool,
    }

    #[derive(Contract)]
    #[contract(context(Source))]
    struct Findings(#[contract(unique)] Vec<Finding>);

    let check = |grave| {
        let raw = format!(r#"[{{"quote": "it's late", "grave": true}}, {{"quote": "it’s  late", "grave": {grave}}}]"#);
        found(Findings::check_with(&raw, "stop", &Source::new("Yes, it’s late.")))
    };
    assert_eq!([check(true), check(false)], [&["not_unique"][..], &[]]);
}
