//! Paths, addresses, durations, `indexmap`, `time` and `from_str`.

use std::fmt::Debug;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use contract_core::{Contract, Decode};
use indexmap::{IndexMap, IndexSet};
use serde::de::DeserializeOwned;
use serde_json::Value;
use time::{Date, OffsetDateTime, PrimitiveDateTime, Time, UtcDateTime};

use crate::support::{assert_has, complaint, faults};

#[derive(Debug, Contract)]
struct One<T>(T);

/// Each sample, and seeded changes of one character that are still JSON.
fn replies(samples: &[&str]) -> Vec<String> {
    let mut rng = fastrand::Rng::with_seed(14);
    let changed = samples.iter().cycle().take(600).map(|&sample| {
        let (mut raw, at) = (sample.to_owned(), rng.usize(..sample.len()));
        raw.replace_range(at..at + rng.usize(..2), rng.choice(["", "0", "1", "3", "9", ":", "f", " "]).unwrap());
        raw
    });
    let all = samples.iter().map(|&sample| sample.to_owned()).chain(changed);
    all.filter(|raw| serde_json::from_str::<Value>(raw).is_ok()).collect()
}

fn agrees_with_serde<T: Decode + DeserializeOwned + PartialEq + Debug>(samples: &[&str]) {
    for raw in replies(samples) {
        assert_eq!(One::<T>::check(&raw, "stop").ok().map(|one| one.0), serde_json::from_str(&raw).ok(), "{raw}");
    }
}

/// Where the schema is not `exact`, it may allow more than the check does.
fn agrees_with_schema<T: Decode>(samples: &[&str], exact: bool) {
    let validator = jsonschema::options().should_validate_formats(true).build(One::<T>::schema().as_value()).unwrap();
    assert!(samples.iter().all(|raw| faults::<One<T>>(raw).is_empty()), "{samples:?}");
    for raw in replies(samples) {
        let (valid, passed) =
            (validator.is_valid(&serde_json::from_str(&raw).unwrap()), faults::<One<T>>(&raw).is_empty());
        assert!(valid == passed || valid && !exact, "{raw}");
    }
}

fn agrees<T: Decode + DeserializeOwned + PartialEq + Debug>(samples: &[&str], exact: bool) {
    agrees_with_serde::<T>(samples);
    agrees_with_schema::<T>(samples, exact);
}

#[test]
fn standard_types_agree_with_serde_and_their_schemas() {
    let (v4, v6) = (r#""192.0.2.25""#, r#""2001:db8::1""#);
    agrees::<Ipv4Addr>(&[v4], true);
    agrees::<Ipv6Addr>(&[v6], true);
    agrees::<IpAddr>(&[v4, v6], true);
    agrees::<SocketAddr>(&[r#""192.0.2.1:8080""#, r#""[2001:db8::1]:443""#], false);
    agrees::<PathBuf>(&[r#""../a b""#], true);
    agrees::<Box<Path>>(&[r#""/a""#], true);
    agrees::<Duration>(&[r#"{"secs":90,"nanos":500000000}"#], true);
    agrees::<IndexMap<String, u8>>(&[r#"{"b":10,"a":25}"#], true);
    assert_eq!(faults::<One<Duration>>(r#"{"secs": 18446744073709551615, "nanos": 1000000000}"#), ["out_of_range"]);
}

#[test]
fn time_types_agree_with_their_schemas_and_with_serde() {
    let instant = r#""2024-02-29T13:30:05.25+02:00""#;
    agrees_with_schema::<Date>(&[r#""2024-02-29""#], true);
    agrees_with_schema::<Time>(&[r#""13:30:05.5""#], true);
    agrees_with_schema::<PrimitiveDateTime>(&[r#""2024-02-29T13:30:05""#], false);
    agrees_with_schema::<UtcDateTime>(&[instant], true);
    agrees_with_schema::<OffsetDateTime>(&[instant], true);
    for raw in replies(&[instant]) {
        if let Ok(One(ours)) = One::<OffsetDateTime>::check(&raw, "stop") {
            assert_eq!(ours, time::serde::rfc3339::deserialize(&mut serde_json::Deserializer::from_str(&raw)).unwrap());
        }
    }
    assert_eq!(faults::<One<UtcDateTime>>(r#""9999-12-31T23:59:59-01:00""#), ["format"]);
}

#[test]
fn time_takes_ranges_and_guarded_arithmetic() {
    #[derive(Debug, Contract)]
    #[contract(rule(day + time::Duration::DAY * 2 > day, "two days must follow"))]
    #[contract(rule(at + Duration::from_secs(3600) != at, "an hour must follow"))]
    struct Slot {
        day: Date,
        #[contract(range(min = Time::MIDNIGHT + time::Duration::HOUR))]
        at: Time,
    }
    let slot = |day, at| format!(r#"{{"day": "{day}", "at": "{at}"}}"#);
    assert!(faults::<Slot>(&slot("2027-01-04", "09:00:00")).is_empty());
    assert_eq!(faults::<Slot>(&slot("9999-12-31", "09:00:00")), ["rule"]);
    assert_eq!(faults::<Slot>(&slot("2027-01-04", "23:30:00")), ["rule"]);
    assert_has(&complaint::<Slot>(&slot("2027-01-04", "00:30:00")), "no less than 01:00:00,");
}

#[test]
fn indexed_collections_keep_order_and_refuse_repeats() {
    #[derive(Debug, Contract)]
    struct Scores(#[contract(inner(range(max = 5)))] IndexMap<String, u8>);
    assert!(Scores::check(r#"{"b": 1, "a": 2}"#, "stop").unwrap().0.keys().eq(["b", "a"]));
    assert_eq!(faults::<Scores>(r#"{"b": 6}"#), ["out_of_range /b"]);
    assert_eq!(faults::<IndexSet<u8>>("[2, 1, 2]"), ["not_unique"]);
}

#[test]
fn from_str_reads_a_string_by_the_types_own_parser() {
    #[derive(Debug, Contract)]
    struct Release(#[contract(from_str)] Option<u16>);
    assert_eq!(Release::check(r#""12""#, "stop").unwrap().0, Some(12));
    assert_eq!([faults::<Release>(r#""1.2""#), faults::<Release>("1")], [["format"], ["wrong_type"]]);
}

#[test]
fn titles_reach_the_schema_and_the_prompt() {
    #[derive(Debug, Contract)]
    #[contract(title = "A backup job")]
    struct Job {
        /// Any [`PathBuf`].
        #[contract(title = "Target")]
        to: PathBuf,
    }
    assert_eq!(Job::schema().as_value()["title"], "A backup job");
    assert_has(&Job::prompt(), "A backup job\n\nReply");
    assert_has(&Job::prompt(), "(string): Target. Any `PathBuf`.");
    assert_eq!(Job::check(r#"{"to": "a"}"#, "stop").unwrap().to, Path::new("a"));
}
