//! serde's attributes mean what they mean to serde, or something stricter.

use contract_core::Contract;

use crate::contracts::{Converted, Defaults, Flat, Foreign, Level, Open, Renamed, Settings, Shouted};
use crate::support::{assert_has, complaint, faults};

#[test]
fn paths_are_in_wire_names() {
    let raw = r#"{"dueDate": "", "match": "x", "a/b~\"c\"": 1, "cache": []}"#;
    let expected = ["wrong_type /dueDate", "not_allowed /match", "wrong_type /a~1b~0\"c\"", "unknown_field /cache"];
    assert_eq!(faults::<Renamed>(raw), expected);
}

#[test]
fn a_key_and_its_alias_are_duplicates() {
    let raw = r#"{"dueDate": 1, "match": "low", "a/b~\"c\"": true, "größe": 1, "size": 1}"#;
    assert_eq!(faults::<Renamed>(raw), ["duplicate_key /size"]);
}

#[test]
fn null_asks_for_the_default_at_any_depth() {
    let raw = r#"[{"limit": null, "retries": null, "unusable": "x", "maybe": null}, {"unusable": "x"}]"#;
    let read = format!("{:?}", Vec::<Defaults>::check(raw, "stop").unwrap());
    assert_has(&read, r#"limit: 0, retries: 5, unusable: "x", level: Low, maybe: None"#);
    assert_has(&read, "maybe: Some(5)");
    assert_eq!(Settings::check(r#"{"tags": null}"#, "stop").unwrap(), Settings::default());
}

#[test]
fn a_default_must_pass_the_rules() {
    assert_eq!(faults::<Defaults>("{}"), ["empty /unusable"]);
    assert_eq!(Defaults::schema().as_value()["required"], serde_json::json!(["unusable"]));
}

#[test]
fn other_does_not_open_an_enum() {
    assert_eq!(faults::<Level>(r#""medium""#), ["not_allowed"]);
    assert_eq!(Level::check(r#""not_sure""#, "stop").unwrap(), Level::NotSure);
}

#[test]
fn ignore_case_is_opt_in() {
    assert_eq!(Shouted::check(r#""YES""#, "stop").unwrap(), Shouted::Yes);
    assert_eq!(faults::<Level>(r#""LOW""#), ["not_allowed"]);
}

#[test]
fn flattened_structs_share_one_closed_object() {
    let raw = r#"{"verbose": 1, "x": 0, "id": -1, "level": "high", "tags": [], "tags": []}"#;
    let expected = [
        "wrong_type /verbose",
        "unknown_field /x",
        "out_of_range /id",
        "duplicate_key /tags",
        "missing_field /deadline",
    ];
    assert_eq!(faults::<Flat>(raw), expected);
}

#[test]
fn allow_unknown_fields_opens_one_object() {
    assert_eq!(faults::<Open>(r#"{"x": 1, "row": {"n": 1, "y": 1}}"#), ["unknown_field /row/y"]);
}

#[test]
fn a_failed_conversion_is_a_broken_rule() {
    assert_eq!(faults::<Converted>(r#"{"even": 3}"#), ["rule /even"]);
    assert_has(&complaint::<Converted>(r#"{"even": 3}"#), "it must be even; found 3");
}

#[test]
fn a_foreign_type_fails_where_its_schema_does() {
    assert_eq!(
        faults::<Foreign>(r#"{"span": {"start": 1}, "hosts": ["x"]}"#),
        ["missing_field /span/end", "format /hosts/0"]
    );
    let twice = r#"{"span": {"start": 1, "start": 1, "end": 2}, "hosts": []}"#;
    assert_eq!(faults::<Foreign>(twice), ["duplicate_key /span/start"]);
}

#[test]
fn a_foreign_struct_is_not_filled_from_an_array() {
    assert_eq!(faults::<Foreign>(r#"{"span": [1, 2], "hosts": []}"#), ["wrong_type /span"]);
    let nested = r#"{"span": {"start": 1, "end": 2, "within": [1, 2, null]}, "hosts": []}"#;
    assert_has(&complaint::<Foreign>(nested), "expected an object");
}

#[test]
fn fields_that_are_compiled_out_vanish() {
    #[derive(Contract)]
    struct Gated {
        #[cfg(any())]
        gone: u8,
    }
    assert_eq!(faults::<Gated>(r#"{"gone": 1}"#), ["unknown_field /gone"]);
}

#[test]
fn attributes_for_writing_are_ignored() {
    #[derive(Debug, PartialEq, Contract)]
    #[serde(rename = "Other", expecting = "a record", bound = "")]
    struct Stored {
        #[serde(skip_serializing_if = "Option::is_none", serialize_with = "nowhere")]
        a: Option<u8>,
        #[serde(skip_serializing)]
        b: u8,
    }
    assert_eq!(Stored::check(r#"{"b": 1}"#, "stop").unwrap(), Stored { a: None, b: 1 });
}

#[test]
fn a_containers_default_is_made_once() {
    thread_local!(static MADE: std::cell::Cell<u8> = const { std::cell::Cell::new(0) });

    #[derive(Debug, PartialEq, Contract)]
    #[serde(default = "next")]
    struct Job {
        id: u8,
        name: String,
        #[serde(skip)]
        log: String,
    }

    fn next() -> Job {
        let id = MADE.replace(MADE.get() + 1);
        Job { id, name: format!("job {id}"), log: format!("{id}.log") }
    }
    assert_eq!(Job::check("{}", "stop").unwrap(), Job { id: 0, name: "job 0".into(), log: "0.log".into() });
}
