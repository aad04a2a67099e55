//! Fields that are read by a function, and flattened fields.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::time::Duration;

use contract_core::stream::Checker;
use contract_core::{Contract, Decode};
use fastrand::Rng;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_with::{DisplayFromStr, DurationSeconds, OneOrMany, PickFirst, serde_as};

use crate::generate::{Generator, mutate};
use crate::support::faults;

fn trimmed<'de, D: Deserializer<'de>>(text: D) -> Result<String, D::Error> {
    Ok(String::deserialize(text)?.trim().to_owned())
}

fn words<'de, D: Deserializer<'de>>(text: D) -> Result<Vec<String>, D::Error> {
    Ok(String::deserialize(text)?.split(',').map(str::to_owned).collect())
}

#[serde_as]
#[derive(Debug, PartialEq, Contract, Deserialize)]
struct Task {
    #[serde(deserialize_with = "trimmed")]
    #[contract(length(max = 3))]
    name: String,
    #[serde(default, deserialize_with = "words")]
    #[contract(wire(String))]
    tags: Vec<String>,
    #[serde(default, with = "time::serde::rfc3339::option")]
    due: Option<time::OffsetDateTime>,
    #[serde_as(as = "Option<DisplayFromStr>")]
    #[contract(range(max = 5))]
    rank: Option<u8>,
    #[serde_as(as = "Option<DurationSeconds<u64>>")]
    timeout: Option<Duration>,
    #[serde_as(as = "OneOrMany<PickFirst<(_, DisplayFromStr)>>")]
    #[serde(default)]
    ids: Vec<u8>,
    #[serde(default)]
    #[contract(wire(Option<String>))]
    version: Option<semver::Version>,
}

#[test]
fn a_function_reads_what_has_met_its_wire_type() {
    let raw = r#"{"name": " abc ", "tags": "a,b", "due": "2027-01-04T12:00:00Z", "rank": "5", "timeout": 9,
        "ids": "7", "version": "1.2.3"}"#;
    for raw in [raw, r#"{"name": "", "due": null, "ids": [1, "2"]}"#] {
        assert_eq!(Task::check(raw, "stop").unwrap(), serde_json::from_str(raw).unwrap());
    }
    let wrong = r#"{"name": "abcd", "tags": ["a"], "due": "today", "rank": "6", "timeout": -1, "version": "1"}"#;
    let expected = [
        "length /name",
        "wrong_type /tags",
        "format /due",
        "out_of_range /rank",
        "out_of_range /timeout",
        "format /version",
    ];
    assert_eq!(faults::<Task>(wrong), expected);
    let schema = Task::schema().to_value();
    assert_eq!(schema["properties"]["name"]["maxLength"], 3);
    assert_eq!(schema["properties"]["due"]["format"], "date-time");
}

#[derive(Debug, PartialEq, Contract, Deserialize)]
struct Host<T> {
    id: u8,
    #[serde(flatten)]
    rest: T,
    last: Option<bool>,
}

#[derive(Debug, PartialEq, Contract, Deserialize)]
struct Page {
    offset: u8,
    limit: Option<u8>,
}

macro_rules! enums {
    ($($name:ident [$($attribute:tt)*])*) => {$(
        #[derive(Debug, PartialEq, Contract, Deserialize)]
        #[serde($($attribute)*)]
        enum $name {
            Search { query: String },
            List(Page),
            Stop,
        }
    )*};
}

enums!(External[] Internal[tag = "type"] Adjacent[tag = "type", content = "data"] Untagged[untagged]);

#[derive(Debug, PartialEq, Contract, Deserialize)]
#[serde(tag = "kind")]
enum Nested {
    Plain(Host<Internal>),
    Extra {
        #[serde(flatten)]
        page: Page,
        #[serde(flatten)]
        more: BTreeMap<String, bool>,
    },
}

/// Holds the check to the schema, the value to serde's, and a stream to the whole reply.
fn agrees<T: Contract + Decode + DeserializeOwned + Debug + PartialEq>() {
    let (generator, mut verdicts) = (Generator::new(T::schema().as_value()), [0; 2]);
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut document = generator.valid(&mut rng);
        (0..rng.u8(..3)).for_each(|_| mutate(&mut document, &mut rng));
        let (raw, name) = (document.to_string(), std::any::type_name::<T>());
        let ours = T::check(&raw, "stop");
        assert_eq!(ours.is_ok(), generator.validator.is_valid(&document), "{name}: {raw}: {ours:?}");
        verdicts[usize::from(ours.is_ok())] += 1;
        let Ok(ours) = ours else { continue };
        let mut checker = Checker::<T>::new();
        raw.bytes().for_each(|byte| checker.push([byte]).unwrap());
        // serde takes `3.0` for no integer, and then makes a flattened `Option` a `None`.
        if let (Ok(theirs), false) = (serde_json::from_str::<T>(&raw), raw.contains('.')) {
            assert_eq!(ours, theirs, "{raw}");
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn a_flattened_enum_map_or_option_agrees_with_its_schema_and_with_serde() {
    agrees::<Host<External>>();
    agrees::<Host<Internal>>();
    agrees::<Host<Adjacent>>();
    agrees::<Host<Untagged>>();
    agrees::<Host<Option<Internal>>>();
    agrees::<Host<Option<Page>>>();
    agrees::<Host<BTreeMap<String, bool>>>();
    agrees::<Nested>();
}

#[test]
fn flattening_loses_no_key_and_hides_no_fault() {
    assert_eq!(faults::<Host<Option<Page>>>(r#"{"id": 1, "limit": 5}"#), ["missing_field /offset"]);
    assert_eq!(faults::<Host<Internal>>(r#"{"id": 1, "type": "Stop", "query": ""}"#), ["unknown_field /query"]);
    assert_eq!(faults::<Host<Internal>>(r#"{"id": 1}"#), ["missing_field /type"]);
    assert_eq!(faults::<Host<External>>(r#"{"Stop": null, "id": 1, "Stop": null}"#), ["unknown_field /Stop"]);
    assert_eq!(faults::<Host<BTreeMap<String, u8>>>(r#"{"a": 1, "id": 1, "a": 2}"#), ["duplicate_key /a"]);
    let host = Host::<Value>::check(r#"{"a": {"id": 2}, "id": 1}"#, "stop").unwrap();
    assert_eq!(host.rest.to_string(), r#"{"a":{"id":2}}"#);
}
