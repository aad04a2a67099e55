//! How each type is read.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;
use std::num::NonZeroU8;

use contract_core::{Contract, Decode};
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::contracts::{Adjacent, External, Internal, Level, Mixed, Row, Untagged};
use crate::support::{assert_has, complaint, faults};

/// The value of `raw` as a `T`, or the codes of its faults.
fn read<T: Decode>(raw: &str) -> Result<T, String> {
    let codes = |rejection: contract_core::Rejection| {
        rejection.faults().iter().map(|fault| fault.code().as_str()).collect::<Vec<_>>().join(" ")
    };
    Vec::<T>::check(&format!("[{raw}]"), "stop").map(|mut items| items.remove(0)).map_err(codes)
}

#[test]
fn an_integer_is_decided_from_its_digits() {
    for raw in ["3", "3.0", "3e0", "0.3e1", "300e-2"] {
        assert_eq!(read::<u32>(raw), Ok(3), "{raw}");
    }
    for raw in ["3.5", "3.0000000000000000000001", "1e-999", "\"3\"", "true", "null"] {
        assert_eq!(read::<u32>(raw).unwrap_err(), "wrong_type", "{raw}");
    }
    for raw in ["-1", "256", "1e999", "1e99999999999999999999", "99999999999999999999999999999999999999999"] {
        assert_eq!(read::<u8>(raw).unwrap_err(), "out_of_range", "{raw}");
    }
    assert_eq!(read::<u8>("-0"), Ok(0));
    assert_eq!(read::<u64>("9007199254740993.0"), Ok(9_007_199_254_740_993));
    assert_eq!(read::<NonZeroU8>("0").unwrap_err(), "out_of_range");
}

#[test]
fn integers_reach_their_limits_and_no_further() {
    macro_rules! limits {
        ($($ty:ty)*) => {$(
            assert_eq!((read(&<$ty>::MIN.to_string()), read(&<$ty>::MAX.to_string())), (Ok(<$ty>::MIN), Ok(<$ty>::MAX)));
        )*};
    }
    limits!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
    assert_eq!(read::<i64>("9223372036854775808").unwrap_err(), "out_of_range");
    assert_eq!(read::<u128>("340282366920938463463374607431768211456").unwrap_err(), "out_of_range");
}

#[test]
fn floats_are_finite_and_rounded_once() {
    assert_eq!(read("9007199254740989.0"), Ok(9_007_199_254_740_989f64));
    assert_eq!(read("1.00000017881393432617187499"), Ok(1.000_000_1f32));
    assert_eq!(read::<f64>("1e999").unwrap_err(), "out_of_range");
    assert_eq!(read::<f32>("1e39").unwrap_err(), "out_of_range");
}

#[test]
fn a_decimal_never_passes_through_a_float() {
    for raw in ["12345678901234567890.10", "\"12345678901234567890.10\""] {
        assert_eq!(read::<Decimal>(raw).unwrap().to_string(), "12345678901234567890.10");
    }
    assert_eq!(read::<Decimal>("1.25e2").unwrap().to_string(), "125");
    assert_eq!(read::<Decimal>("\"1,000\"").unwrap_err(), "format");
    assert_eq!(read::<Decimal>("0.12345678901234567890123456789012").unwrap_err(), "out_of_range");
}

#[test]
fn formats_are_as_strict_as_json_schema() {
    assert_eq!(read::<chrono::NaiveDate>("\"2025-2-3\"").unwrap_err(), "format");
    assert_eq!(read::<jiff::civil::Date>("\"2025-02-30\"").unwrap_err(), "format");
    assert_eq!(read::<jiff::Timestamp>("\"2025-02-03 10:00:00Z\"").unwrap_err(), "format");
    assert_eq!(read::<uuid::Uuid>("\"67e5504410b1426f9247bb680e5fe0c8\"").unwrap_err(), "format");
    assert_eq!(read::<url::Url>("\" https://a.example\"").unwrap_err(), "format");
}

#[test]
fn the_word_null_and_json_in_a_string_stay_strings() {
    assert_eq!(read::<Option<u32>>("\"null\"").unwrap_err(), "wrong_type");
    assert_eq!(read::<Option<String>>("\"null\""), Ok(Some("null".into())));
    assert_eq!(read::<String>(r#""[{\"n\":1}]""#), Ok(r#"[{"n":1}]"#.into()));
}

#[test]
fn collections_drop_nothing() {
    assert_eq!(faults::<Vec<Row>>(r#"[{"n": 5}, {"n": null}]"#), ["wrong_type /1/n"]);
    assert_eq!(read::<BTreeSet<u8>>("[1, 1.0]").unwrap_err(), "not_unique");
    assert_eq!(read::<[u8; 2]>("[1, 2, 3]").unwrap_err(), "length");
    assert_eq!(read::<(u8, bool)>("[1]").unwrap_err(), "length");
    assert_eq!(read::<char>("\"ab\"").unwrap_err(), "length");
}

#[test]
fn an_array_is_no_struct() {
    assert_eq!(faults::<Row>("[36]"), ["wrong_type"]);
}

#[test]
fn an_integer_key_has_one_spelling() {
    assert_eq!(read(r#"{"-1": true}"#), Ok(BTreeMap::from([(-1i8, true)])));
    assert_eq!(read::<BTreeMap<i8, u8>>(r#"{"01": 1, "+1": 1, "-0": 1}"#).unwrap_err(), "format format format");
}

#[test]
fn numbers_in_enums_and_values_do_not_depend_on_serde_json_features() {
    assert!(matches!(read(r#"{"sum": 0.25, "kind": "Pay"}"#), Ok(Internal::Pay { sum: 0.25, .. })));
    assert_eq!(read("3.0"), Ok(Untagged::Small(3)));
    assert_eq!(read::<Value>("[1.50, 1e2, -7]"), Ok(json!([1.5, 100.0, -7])));
}

#[test]
fn a_tag_may_come_last() {
    assert_eq!(read(r#"{"n": 1, "kind": "Add"}"#), Ok(Internal::Add(Row { n: 1 })));
    assert_eq!(read(r#"{"c": [1, "a"], "t": "Two"}"#), Ok(Adjacent::Two(1, "a".into())));
    assert_eq!(faults::<Internal>(r#"{"kind": "Wait", "kind": "Wait"}"#), ["duplicate_key /kind"]);
    assert_eq!(faults::<Internal>(r#"{"n": 1, "kind": "Wait"}"#), ["unknown_field /n"]);
    assert_eq!(faults::<Adjacent>(r#"{"t": "Two"}"#), ["missing_field /c"]);
}

#[test]
fn a_missing_tag_lists_the_variants() {
    assert_eq!(faults::<Internal>(r#"{"n": 1}"#), ["missing_field /kind"]);
    assert_has(&complaint::<Internal>(r#"{"n": 1}"#), r#""Wait", "Pay", "Add", "Loose""#);
    assert_has(&complaint::<Adjacent>(r#"{"c": 1}"#), r#""Unit", "One", "Two", "Named""#);
}

#[test]
fn an_external_tag_is_the_only_key() {
    assert_eq!(read(r#"{"named": {"X": 1}}"#), Ok(External::Named { x: 1 }));
    assert_eq!(faults::<External>(r#"{"wrapped": null, "pair": [1, true]}"#), ["unknown_field /pair"]);
    assert_eq!(faults::<External>(r#""pair""#), ["wrong_type"]);
    assert_eq!(faults::<External>(r#""_Hidden""#), ["not_allowed"]);
    assert_has(&complaint::<External>("7"), r#""at-rest", "wrapped""#);
}

#[test]
fn an_untagged_enum_takes_the_first_variant_that_is_well_formed() {
    #[derive(Debug, PartialEq, Contract)]
    #[serde(untagged)]
    enum Size {
        #[contract(rule(n != 3, "not three"))]
        Small {
            #[contract(range(max = 9))]
            n: u8,
        },
        Large {
            n: u8,
        },
    }
    assert_eq!(read(r#"{"n": 10}"#), Ok(Size::Large { n: 10 }));
    assert_eq!(read::<Size>(r#"{"n": 3}"#).unwrap_err(), "rule");
    assert_eq!(read("\"Auto\""), Ok(Mixed::Auto));
    assert_eq!(read("\"auto\""), Ok(Mixed::Custom("auto".into())));
    assert_eq!(faults::<Untagged>(r#"{"a": 1, "b": "x"}"#), ["wrong_type /b"]);
    assert_has(&complaint::<Untagged>("true"), "expected null or an integer or a string or an array or an object");
}

#[test]
fn types_are_known_by_traits_and_not_by_name() {
    type Maybe = Option<u8>;

    #[derive(Debug, PartialEq, Contract)]
    struct Date {
        #[contract(range(max = 31))]
        day: Maybe,
    }
    assert_eq!(read("{}"), Ok(Date { day: None }));
    assert_eq!(faults::<Date>(r#"{"day": 32}"#), ["out_of_range /day"]);
}

#[test]
fn only_the_parameters_that_are_read_are_bounded() {
    trait Table {
        type Key;
    }
    struct Users;
    impl Table for Users {
        type Key = Level;
    }

    #[derive(Contract)]
    struct Id<K: Table, const N: usize> {
        keys: [K::Key; N],
        #[serde(skip)]
        table: PhantomData<K>,
    }
    assert_eq!(Id::<Users, 1>::check(r#"{"keys": ["high"]}"#, "stop").unwrap().keys, [Level::High]);
}

#[test]
fn an_untagged_enum_is_faulted_as_the_variant_whose_shape_it_has() {
    use crate::contracts::Untagged;
    assert_eq!(faults::<Untagged>(r#"{"a": 1000, "b": 1000}"#), ["out_of_range /a", "out_of_range /b"]);
}

#[test]
fn a_complaint_says_what_is_wrong_with_a_date_or_a_key() {
    #[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Contract)]
    struct Day(#[contract(range(max = 31))] u8);
    assert_has(&complaint::<BTreeMap<Day, bool>>(r#"{"32": true}"#), r#"found "32""#);
    assert_has(&complaint::<Vec<chrono::NaiveDate>>(r#"["2023-02-29"]"#), "no such value exists");
}
