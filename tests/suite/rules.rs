//! The rules that need no context.

#![allow(dead_code, reason = "most contracts here are only checked, and never read")]

use chrono::NaiveDate;
use contract_core::{Contract, Kind};
use rust_decimal::Decimal;
use serde_json::Value;

use crate::contracts::{Conditions, Level, Lists, Ordered, Row, Span, Urgency};
use crate::support::{assert_has, complaint, faults};

/// Holds each text to a newtype with the given rules, and expects these faults.
macro_rules! judge {
    ($rules:meta, $ty:ty; $($raw:expr => [$($fault:literal),*]),* $(,)?) => {{
        #[derive(Contract)]
        struct Subject(#[$rules] $ty);
        $(assert_eq!(faults::<Subject>($raw), [$($fault),*] as [&str; _], "{}", $raw);)*
    }};
}

#[test]
fn range_judges_numbers_as_written() {
    judge!(contract(range(max = 0.1)), f32; "0.1" => [], "0.100000001" => ["out_of_range"]);
    judge!(contract(range(gt = 0, lt = 1)), f64; "0.5" => [], "-0.0" => ["out_of_range"], "1" => ["out_of_range"]);
    judge!(contract(range(min = -2.5)), i8; "-2" => [], "-3" => ["out_of_range"]);
    judge!(contract(range(max = u64::MAX - 1)), u64; "18446744073709551615" => ["out_of_range"]);
    judge!(contract(range(min = f64::NAN)), f64; "1" => ["out_of_range"]);
    assert_has(&complaint::<Urgency>("300"), "from 1 to 5, found 300");
}

#[test]
fn a_bound_may_be_arithmetic_on_large_literals() {
    const UNIT: u8 = 2;
    judge!(contract(range(max = 8 * 1024 * 1024 * 1024)), u64; "8589934592" => [], "8589934593" => ["out_of_range"]);
    judge!(contract(range(min = -(1 << 40), max = 2 * UNIT)), i64; "-1099511627776" => [], "5" => ["out_of_range"]);
}

#[test]
fn an_integer_is_not_rounded_to_meet_a_float_bound() {
    judge!(contract(range(max = 9_007_199_254_740_992.0)), i64;
        "9007199254740992" => [],
        "9007199254740993" => ["out_of_range"],
    );
}

#[test]
fn range_fits_dates_and_money() {
    const FIRST: NaiveDate = NaiveDate::from_ymd_opt(2020, 1, 1).unwrap();
    judge!(contract(range(min = FIRST)), NaiveDate; "\"2020-01-01\"" => [], "\"2019-12-31\"" => ["out_of_range"]);
    judge!(contract(range(gt = 0, max = 9.99)), Decimal; "9.990" => [], "\"9.991\"" => ["out_of_range"]);
    judge!(contract(range(min = Decimal::ONE)), Option<Decimal>; "null" => [], "0.99" => ["out_of_range"]);
}

#[test]
fn a_decimal_takes_bounds_that_no_decimal_equals() {
    judge!(contract(range(min = f64::NEG_INFINITY, max = f64::MAX)), Decimal; "1" => [], "-1e28" => []);
    judge!(contract(range(min = 1e-40, max = u128::MAX)), Decimal; "1e-28" => [], "0" => ["out_of_range"]);
    judge!(contract(range(min = f64::NAN)), Decimal; "1" => ["out_of_range"]);
}

#[test]
fn length_counts_code_points() {
    judge!(contract(length(max = 3)), String; "\"äöü\"" => [], r#""\ud83d\ude00ab""# => [], "\"abcd\"" => ["length"]);
    judge!(contract(length(max = 1)), Vec<u8>; "[1, null]" => ["length", "wrong_type /1"]);
}

#[test]
fn length_counts_the_items_of_a_list_and_of_nothing_else() {
    judge!(contract(length(min = 1, max = 2)), Vec<u8>;
        "[]" => ["length"],
        "[1, 2]" => [],
        "[1, 2, 3]" => ["length"],
        "{}" => ["wrong_type"],
    );
    judge!(contract(length(min = 2)), String; "[]" => ["wrong_type"]);
}

#[test]
fn non_empty_takes_whatever_has_something_to_see() {
    judge!(contract(non_empty), String; "\" a\"" => [], "\"月\"" => []);
    judge!(contract(non_empty), Vec<u8>; "[0]" => []);
}

#[test]
fn non_empty_refuses_blank_text() {
    judge!(contract(non_empty), Option<String>; "null" => [], r#"" \n\u00a0""# => ["empty"], r#""\u200b""# => ["empty"]);
    judge!(contract(non_empty), Vec<u8>; "[]" => ["empty"], "[null]" => ["wrong_type /0"]);
}

#[test]
fn patterns_mean_what_they_mean_in_json_schema() {
    judge!(contract(pattern(r"\d")), String; "\"a1b\"" => [], "\"٣\"" => ["pattern"]);
    judge!(contract(pattern(r"^\w.$")), String; "\"a😀\"" => [], "\"éa\"" => ["pattern"], r#""a\r""# => ["pattern"]);
    judge!(contract(pattern("^a$")), String; r#""a\n""# => ["pattern"]);
}

#[test]
fn a_pattern_is_sent_in_the_syntax_that_every_validator_takes() {
    #[derive(Contract)]
    struct Handle(#[contract(pattern(r"^\@\pL\-[\_\-\&]\.]}$"))] String);
    assert_eq!(Handle::schema().as_value()["pattern"], r"^@\p{L}-[_\-&]\.\]\}$");
    assert_eq!([faults::<Handle>(r#""@é-&.]}""#), faults::<Handle>(r#""@1-&.]}""#)], [&[][..], &["pattern"]]);
}

#[test]
fn no_control_catches_under_escaped_text() {
    judge!(contract(no_control), String; r#""\beta""# => ["pattern"], r#""caf\u0000e9""# => ["pattern"], r#""\\b\t\n""# => []);
}

#[test]
fn unique_compares_json_values() {
    judge!(contract(unique), Vec<Value>;
        "[1, 1.0]" => ["not_unique"],
        r#"["a", "\u0061"]"# => ["not_unique"],
        r#"[{"a": 1, "b": [0]}, {"b": [-0], "a": 1}]"# => ["not_unique"],
        r#"[1, "1", [1], [[1]], 10, 0.1, true, false, null, {}, [], ""]"# => [],
    );
}

#[test]
fn unique_holds_for_a_default_too() {
    fn twice() -> Vec<u8> {
        vec![1, 1]
    }

    #[derive(Contract)]
    struct Subject {
        #[serde(default = "twice")]
        #[contract(unique)]
        ids: Vec<u8>,
    }
    assert_eq!(faults::<Subject>("{}"), ["not_unique /ids"]);
}

#[test]
fn unique_takes_a_default_without_repeats() {
    fn two() -> Vec<u8> {
        vec![1, 2]
    }

    #[derive(Contract)]
    struct Incomparable(u8);

    #[derive(Contract)]
    struct Subject {
        #[serde(default = "two")]
        #[contract(unique)]
        ids: Vec<u8>,
        #[serde(default)]
        #[contract(unique)]
        others: Vec<Incomparable>,
    }
    assert_eq!(Subject::check("{}", "stop").unwrap().ids, [1, 2]);
}

#[test]
fn unique_looks_inside_objects_and_past_a_bad_item() {
    judge!(contract(unique), Vec<Row>; r#"[{"n": 1}, {"n": 2}]"# => [], r#"[{"n": 1}, {"n": 1}]"# => ["not_unique"]);
    judge!(contract(unique), Vec<u8>; "[1, null, 1]" => ["not_unique", "wrong_type /1"]);
}

#[test]
fn inner_reaches_every_level() {
    let raw = r#"{"grid": [[1], [2, 10]], "gaps": [null, "abc"], "fixed": [true, true], "boxed": []}"#;
    assert_eq!(faults::<Lists>(raw), ["out_of_range /grid/1/1", "length /gaps/1"]);
}

#[test]
fn required_if_sees_defaults_and_any_listed_value() {
    assert_eq!(faults::<Conditions>("{}"), ["missing_field /excuse"]);
    assert_eq!(faults::<Conditions>(r#"{"level": "high", "urgent": true}"#), ["missing_field /deadline"]);

    #[derive(Contract)]
    struct Subject {
        kind: String,
        count: Option<u64>,
        #[contract(required_if(kind = "refund"), required_if(count = 0), required_if(count = Some(9)))]
        why: Option<String>,
    }
    for raw in [r#"{"kind": "refund"}"#, r#"{"kind": "", "count": 0.0}"#, r#"{"kind": "", "count": 9}"#] {
        assert_eq!(faults::<Subject>(raw), ["missing_field /why"]);
    }
    assert!(Subject::check(r#"{"kind": "sale"}"#, "stop").is_ok());
}

#[test]
fn order_points_at_the_key_that_came_too_early() {
    assert_eq!(faults::<Vec<Ordered>>(r#"[{"answer": true, "why": ""}]"#), ["order /0/answer"]);
    assert!(Ordered::check(r#"{"hint": null, "why": "", "answer": true, "free": 1}"#, "stop").is_ok());
    assert_eq!(faults::<Ordered>(r#"{"answer": true}"#), ["missing_field /why"]);
}

#[test]
fn a_repeated_key_counts_for_order_where_it_first_stood() {
    assert_eq!(
        faults::<Ordered>(r#"{"answer": true, "why": "", "answer": true}"#),
        ["order /answer", "duplicate_key /answer"]
    );
    assert_eq!(faults::<Ordered>(r#"{"why": "", "answer": true, "why": ""}"#), ["duplicate_key /why"]);
}

#[test]
fn a_rule_runs_when_its_own_fields_passed() {
    assert_eq!(faults::<Span>(r#"{"first": 2, "last": 1, "x": 0}"#), ["unknown_field /x", "rule"]);
    assert_eq!(faults::<Span>(r#"{"first": 20, "last": 13}"#), ["rule /last"]);
    assert_eq!(Span::check(r#"{"first": 2, "last": 1}"#, "stop").unwrap_err().kind(), Kind::Invalid);
    assert_has(&complaint::<Span>(r#"{"first": 2, "last": 1}"#), "2 must not come after 1");
}

#[test]
fn a_rule_is_ordinary_rust() {
    #[derive(Debug, Contract)]
    #[contract(rule(rows.iter().map(|row| u32::from(row.n)).sum::<u32>() == total, "{total} is not {sum}", sum = rows.len()))]
    #[contract(rule(level == Level::Low || name != "none", "name it"))]
    #[contract(rule(!matches!(cap, Some(cap) if cap < total), "over the cap"))]
    #[contract(rule(cap.is_none_or(|cap| cap != 7) && matches!(level, Level::Low | Level::High), "no"))]
    #[contract(rule(format!("{name}-{total}") != "a-1", "taken"))]
    struct Subject {
        rows: Vec<Row>,
        total: u32,
        level: Level,
        name: String,
        cap: Option<u32>,
    }
    let raw = r#"{"rows": [], "total": 1, "level": "high", "name": "a", "cap": 0}"#;
    assert_eq!(complaint::<Subject>(raw), "The reply was rejected:\n- 1 is not 0\n- over the cap\n- taken");
}

#[test]
fn custom_sees_only_values_that_passed() {
    fn first_is_upper(text: &str, (): &()) -> Result<(), String> {
        if text.as_bytes()[0].is_ascii_uppercase() { Ok(()) } else { Err(format!("capitalise {text}")) }
    }
    judge!(contract(custom(first_is_upper), non_empty), Option<String>; "\"\"" => ["empty"], "\"a\"" => ["rule"], "null" => []);
}

#[test]
fn a_rule_on_a_tagged_newtype_variant_points_at_its_object() {
    use crate::contracts::Row;
    #[derive(Debug, Contract)]
    #[serde(tag = "t")]
    enum Tagged {
        #[contract(rule(self.0.n > 1, "too few"))]
        Ruled(Row),
        Checked(#[contract(custom(|_, _| Err("no")))] Row),
    }
    let raw = r#"[{"t": "Ruled", "n": 1}, {"t": "Checked", "n": 1}, {"n": 1, "t": "Checked"}]"#;
    assert_eq!(faults::<Vec<Tagged>>(raw), ["rule /0", "rule /1", "rule /2"]);
}
