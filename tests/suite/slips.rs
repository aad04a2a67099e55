//! The classic slips are rejected, and the complaint names them.

use std::collections::BTreeMap;

use contract_core::Contract;

use crate::contracts::{Adjacent, External, Internal, Level, Open, Row, Settings};
use crate::support::{assert_has, complaint, faults};

#[test]
fn whatever_surrounds_the_json_is_named() {
    for (raw, slip) in [
        ("```json\n{\"n\": 1}\n```", "code fence"),
        ("Sure!\n```\n{\"n\": 1}\n```", "prose and a code fence"),
        ("Here: {\"n\": 1}", "prose"),
        ("{\"n\": 1} Done.", "prose follows"),
        ("<think></think>{\"n\": 1}", "reasoning setting"),
        ("\u{feff}{\"n\": 1}", "byte order mark"),
        ("{\"n\": 1}{\"n\": 2}", "second value"),
        ("{\"n\": 1,}", "trailing comma"),
        ("{'n': 1}", "single quotes"),
        ("{\"n\": None}", "true, false or null"),
        ("{\"n\": 1 // one\n}", "comments"),
    ] {
        assert_eq!(faults::<Row>(raw), ["not_json"], "{raw}");
        assert_has(&complaint::<Row>(raw), slip);
    }
}

#[test]
fn an_echoed_schema_is_one_finding() {
    fn echo<T: Contract + contract_core::Decode + std::fmt::Debug>() {
        let mut schema = T::schema();
        for _ in ["as it is", "without its first keyword"] {
            let raw = schema.as_value().to_string();
            assert_eq!(faults::<T>(&raw).len(), 1, "{raw}");
            assert_has(&complaint::<T>(&raw), "the schema itself");
            schema.remove("$schema");
        }
    }
    echo::<Row>();
    echo::<Settings>();
    echo::<Open>();
    echo::<Vec<Row>>();
    echo::<Internal>();
    echo::<Adjacent>();
    echo::<External>();
    echo::<BTreeMap<String, u8>>();
    assert_has(&complaint::<Open>(r#"{"type":"object","properties":{"age":{"type":"integer"}}}"#), "the schema itself");
}

#[test]
fn a_wrapper_key_is_not_unwrapped() {
    assert_has(&complaint::<Row>(r#"{"Row": {"n": 1}}"#), "top level");
    assert_has(&complaint::<Open>(r#"{"open": {"n": 1}}"#), "top level");
    assert_has(&complaint::<Vec<Row>>(r#"{"rows": [{"n": 1}]}"#), "no wrapper key");
    assert_has(&complaint::<Internal>(r#"{"action": {"kind": "Wait"}}"#), "top level");
}

#[test]
fn a_value_in_quotes_is_told_to_lose_them() {
    assert_eq!(faults::<Settings>(r#"{"tags": "[\"a\"]"}"#), ["wrong_type /tags"]);
    assert_has(&complaint::<Settings>(r#"{"tags": "[\"a\"]"}"#), "JSON inside a string");
    assert_has(&complaint::<Row>(r#""{\"n\": 1}""#), "JSON inside a string");
    assert_has(&complaint::<Row>(r#"{"n": "7"}"#), "without quotes");
    assert_has(&complaint::<Open>(r#"{"n": "null"}"#), "without quotes");
    assert_has(&complaint::<Settings>(r#"{"verbose": "true"}"#), "without quotes");
}

#[test]
fn advice_that_would_not_help_is_not_given() {
    for raw in [r#"{"n": "NaN"}"#, r#"{"n": "infinity"}"#, r#"{"n": "[unknown]"}"#, r#"{"n": "seven"}"#] {
        assert!(!complaint::<Row>(raw).contains("quotes"), "{raw}");
    }
}

#[test]
fn near_misses_are_suggested_and_never_taken() {
    assert_has(&complaint::<Level>(r#""HIGH""#), r#"letter case counts, so write "high""#);
    assert_has(&complaint::<Settings>(r#"{"verbos": true}"#), r#"did you mean "verbose"?"#);
    assert_has(&complaint::<Level>(r#""medium""#), r#""low", "high", "not_sure""#);
}

#[test]
fn an_open_object_does_not_pass_a_wrapped_answer_as_an_empty_one() {
    #[derive(Debug, Contract)]
    #[contract(allow_unknown_fields)]
    struct Lenient {
        a: Option<u8>,
    }
    for raw in [r#"{"result": {"a": 1}}"#, r#"{"result": {"b": 1, "a": 1}}"#] {
        assert_eq!(faults::<Lenient>(raw), ["unknown_field /result"], "{raw}");
    }
    assert_eq!(faults::<Lenient>(r#"{"type": "object", "properties": {"a": 1}}"#), ["unknown_field /properties"]);
    for raw in [r#"{"result": {"b": 1}}"#, r#"{"old": {"a": 1}, "a": null}"#] {
        assert_eq!(Lenient::check(raw, "stop").unwrap().a, None);
    }
}
