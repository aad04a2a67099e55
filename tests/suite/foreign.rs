//! `#[contract(serde)]` holds a value to the schema that the model is shown.

use std::collections::BTreeSet;

use contract_core::Contract;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support::{assert_has, complaint, faults};

#[derive(Debug, Contract)]
struct Held<T: DeserializeOwned + JsonSchema + 'static>(#[contract(serde)] T);

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Review {
    #[schemars(range(max = 5))]
    stars: u8,
    #[schemars(email)]
    by: Option<String>,
    #[serde(default)]
    tags: BTreeSet<String>,
    #[serde(default)]
    replies: Vec<Review>,
}

#[test]
fn faults_have_our_codes_and_paths() {
    for (raw, fault) in [
        (r#"{"stars": 99}"#, "out_of_range /stars"),
        (r#"{"stars": "5"}"#, "wrong_type /stars"),
        (r#"{"stars": 1, "stars": 1}"#, "duplicate_key /stars"),
        (r#"{"stars": 1, "by": "nobody"}"#, "format /by"),
        (r#"{"stars": 1, "tags": ["a", "a"]}"#, "not_unique /tags"),
        (r#"{"stars": 1, "a/b": 1}"#, "unknown_field /a~1b"),
        (r#"{"stars": 1, "replies": [ {"stars": 1} , {} ]}"#, "missing_field /replies/1/stars"),
        ("[1, null, [], []]", "wrong_type"),
    ] {
        assert_eq!(faults::<Held<Review>>(raw), [fault], "{raw}");
    }
    assert_has(&complaint::<Held<Review>>(r#"{"stars": 99}"#), "expected a number that is at most 5, found 99");
    assert_has(&complaint::<Held<Review>>(r#"{"stars": 1, "tagz": []}"#), r#"did you mean "tags"?"#);
    assert_eq!(Held::<Review>::check(r#"{"stars": 5}"#, "stop").unwrap().0.stars, 5);
}

#[test]
fn a_union_is_faulted_in_the_form_that_was_meant() {
    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    #[serde(tag = "kind")]
    enum Step {
        Stop,
        Walk {
            #[schemars(range(max = 9))]
            miles: u8,
        },
    }
    assert_eq!(faults::<Held<Vec<Step>>>(r#"[{"kind": "Walk", "miles": 10}]"#), ["out_of_range /0/miles"]);
    assert_has(&complaint::<Held<Step>>(r#"{"kind": "Run"}"#), r#"expected "Stop" or "Walk""#);
}

#[test]
fn a_schema_that_cannot_be_used_passes_nothing() {
    #[derive(Debug, PartialEq, Deserialize, JsonSchema)]
    struct Ahead(#[schemars(pattern("^(?=a)(a+)+$"))] String);
    assert_has(&complaint::<Held<Ahead>>(r#""a""#), "schema is unusable");
}
