//! An absent key, a null and a default.

#![allow(dead_code, reason = "some contracts here are only described")]

use contract_core::{Contract, Quote, Source};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::support::{assert_has, faults, found};

#[derive(Debug, PartialEq, Contract)]
struct Update {
    nickname: Option<Option<String>>,
    #[contract(range(max = 5))]
    rank: Option<Option<u8>>,
    #[serde(default, with = "serde_with::rust::double_option")]
    weight: Option<Option<f64>>,
}

#[test]
fn a_double_option_tells_an_absent_key_from_null() {
    let check = |raw| Update::check(raw, "stop").map(|update| (update.nickname, update.rank, update.weight)).unwrap();
    assert_eq!(check("{}"), (None, None, None));
    assert_eq!(check(r#"{"nickname": null, "rank": null, "weight": null}"#), (Some(None), Some(None), Some(None)));
    assert_eq!(check(r#"{"rank": 5, "weight": 0.5}"#), (None, Some(Some(5)), Some(Some(0.5))));
    assert_eq!(faults::<Update>(r#"{"rank": 6}"#), ["out_of_range /rank"]);
    assert_eq!(Update::prompt().matches("Leave this key out").count(), 3);
    assert!(!Update::schema().as_value().to_string().contains("x-contract"));
}

#[test]
fn a_dialect_that_cannot_leave_a_key_out_is_not_used_for_a_patch() {
    use contract_core::exchange::Definition;
    use contract_core::provider::Dialect;

    #[derive(Default, Contract)]
    #[serde(untagged)]
    enum Change {
        #[default]
        #[serde(skip)]
        Keep,
        Clear,
        Set(u8),
    }

    #[derive(Contract)]
    struct Edit {
        #[serde(default)]
        rank: Change,
        id: u8,
    }

    for definition in [Definition::of::<Update, _>(&()), Definition::of::<Edit, _>(&())].map(Result::unwrap) {
        assert!(Dialect::OpenAi.for_text(&definition).is_err());
        let adapted = Dialect::Anthropic.for_text(&definition).unwrap();
        assert!(!adapted.schema().as_value()["required"].as_array().unwrap().contains(&json!("rank")));
    }
    assert!(Dialect::OpenAi.for_text(&Definition::of::<Job, _>(&()).unwrap()).is_ok());
}

#[test]
fn a_key_can_be_required_and_still_be_null() {
    #[derive(Contract)]
    struct Intake {
        #[contract(required)]
        allergy: Option<String>,
    }
    assert_eq!(
        [faults::<Intake>("{}"), faults::<Intake>(r#"{"allergy": null}"#)],
        [&["missing_field /allergy"][..], &[]]
    );
    assert_eq!(Intake::schema().as_value()["required"], json!(["allergy"]));
}

#[derive(Default, Contract)]
#[serde(rename_all = "snake_case")]
enum Priority {
    #[default]
    VeryLow,
}

fn yes() -> bool {
    true
}

fn three() -> Option<u8> {
    Some(3)
}

fn token() -> String {
    "hunter2".into()
}

fn fresh() -> u64 {
    fastrand::u64(..)
}

#[derive(Contract)]
struct Job {
    #[serde(default = "yes")]
    dry_run: bool,
    #[serde(default = "three")]
    retries: Option<u8>,
    #[serde(default)]
    priority: Priority,
    #[serde(default)]
    then: Vec<Priority>,
    #[serde(default)]
    note: Option<String>,
    #[serde(default = "fresh")]
    id: u64,
    #[serde(default = "token", skip_serializing)]
    key: String,
    #[serde(default = "token")]
    #[contract(hide_default)]
    other_key: String,
}

#[test]
fn the_model_is_told_each_default_that_is_fixed_and_not_hidden() {
    let schema = Job::schema().to_value();
    let defaults: Value =
        schema["properties"].as_object().unwrap().values().map(|key| key["default"].clone()).collect();
    assert_eq!(defaults, json!([true, 3, "very_low", [], null, null, null, null]));
    assert_has(&Job::prompt(), "The default is true.");
    assert!(!format!("{schema}{}", Job::prompt()).contains("hunter2"));
}

#[test]
fn a_stored_value_is_held_to_todays_rules_and_its_quotes_to_their_spans() {
    #[derive(Debug, PartialEq, Contract, Serialize, Deserialize)]
    #[contract(context(Source), order(quote, grade))]
    struct Finding {
        #[contract(range(max = 5))]
        grade: u8,
        #[contract(quote_from(ctx), length(max = 5))]
        quote: Quote,
    }

    let source = Source::new("late, unpaid and late");
    let load = |grade, text, start| {
        let stored = serde_json::to_string(&Finding { grade, quote: Quote::new(text, start) }).unwrap();
        Finding::check_stored(&stored, &source)
    };
    assert_eq!(load(5, "late", 17).unwrap().quote.span(), 17..21);
    assert_eq!(found(load(6, "late", 1)), ["out_of_range /grade", "ungrounded /quote"]);
    assert_eq!(found(load(1, "paid", 8)), ["ungrounded /quote"]);
    assert_eq!(found(load(1, "unpaid", 6)), ["length /quote"]);
    let with_span = r#"{"quote": {"text": "late", "start": 0, "end": 4}, "grade": 1}"#;
    assert_eq!(found(Finding::check_with(with_span, "stop", &source)), ["wrong_type /quote"]);
}

#[test]
fn an_attribute_takes_the_place_of_a_doc_comment() {
    /// For programmers.
    #[derive(Contract)]
    #[contract(description = "For the [model].")]
    struct Note {
        /// For programmers.
        #[contract(description = "The text.")]
        text: String,
    }
    assert!(Note::prompt().starts_with("For the [model].") && Note::prompt().ends_with("The text."));
}
