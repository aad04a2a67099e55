//! The attributes of garde, validator and schemars mean here what they mean there.

use std::sync::LazyLock;

use contract_core::{Contract, Decode};
use fastrand::Rng;
use regex::Regex;
use rust_decimal::Decimal;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::{assert_has, faults};

static CODE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^[a-c]+\d?$").unwrap());

fn text(rng: &mut Rng) -> Value {
    let parts = ["a", "b", "a@b", "@", ".", "-", "1", "٣", "é", "😀", " ", "\n", "1.2.3.4", "::1", "x:", "a@[::1]"];
    (0..rng.usize(..4)).map(|_| parts[rng.usize(..parts.len())]).collect::<String>().into()
}

fn number(rng: &mut Rng) -> Value {
    rng.i8(-2..9).into()
}

fn texts(rng: &mut Rng) -> Value {
    (0..rng.usize(..4)).map(|_| text(rng)).collect()
}

/// Our verdict is `peer`'s. The schema's is too if it `is_exact`, and otherwise it is never stricter.
fn agree<T: Contract + Decode + DeserializeOwned>(value: fn(&mut Rng) -> Value, is_exact: bool, peer: fn(&T) -> bool) {
    let schema = serde_json::to_value(T::schema()).unwrap();
    let validator = jsonschema::options().should_validate_formats(false).build(&schema).unwrap();
    let (mut rng, mut seen) = (Rng::with_seed(14), [false; 2]);
    for _ in 0..2000 {
        let reply = match rng.u8(..20) {
            0 => json!({}),
            1 => json!({ "v": null }),
            _ => json!({ "v": value(&mut rng) }),
        };
        let ours = faults::<T>(&reply.to_string()).is_empty();
        let theirs = T::deserialize(&reply).is_ok_and(|value| peer(&value));
        // validator takes a domain outside ASCII, and any text before an address in brackets.
        let domain = reply["v"].as_str().and_then(|text| text.split_once('@')).map_or("", |(_, domain)| domain);
        let is_excepted =
            schema["properties"]["v"]["format"] == "email" && (!domain.is_ascii() || domain.ends_with(']'));
        assert!(ours == theirs || theirs && is_excepted, "{reply} passes: {ours}, under {schema}");
        let by_schema = validator.is_valid(&reply);
        assert!(by_schema == ours || by_schema && !is_exact, "{reply} passes: {ours}, unlike {schema}");
        seen[usize::from(ours)] = true;
    }
    assert_eq!(seen, [true; 2], "{schema}");
}

macro_rules! agree {
    ($peer:ident; $($exact:literal $value:ident #[$rule:meta] [$($ty:tt)*])*) => {$({
        #[derive(Contract, Deserialize, $peer::Validate)]
        struct Case {
            #[$rule]
            v: $($ty)*,
        }
        agree::<Case>($value, $exact, |case| $peer::Validate::validate(case).is_ok());
    })*};
}

fn is_some(value: &Option<String>, _: &()) -> garde::Result {
    value.as_ref().map(drop).ok_or_else(|| garde::Error::new("give one"))
}

fn is_short(value: &str, _: &()) -> garde::Result {
    if value.len() < 3 { Ok(()) } else { Err(garde::Error::new("too long")) }
}

#[test]
fn garde_agrees() {
    agree! { garde;
        true number #[garde(range(min = 1, max = 5))] [u8]
        true number #[garde(range(equal = 3))] [Option<i32>]
        true number #[garde(required, range(max = 3))] [Option<i32>]
        false text #[garde(length(min = 2, max = 4))] [String]
        false text #[garde(length(utf16, equal = 2))] [String]
        true text #[garde(length(chars, min = 2, max = 4))] [String]
        true texts #[garde(length(max = 2), inner(ascii))] [Vec<String>]
        true texts #[garde(inner(length(min = 1), inner(length(chars, max = 3))))] [Option<Vec<String>>]
        false text #[garde(alphanumeric)] [String]
        false text #[garde(email)] [String]
        false text #[garde(url)] [String]
        false text #[garde(ip)] [String]
        false text #[garde(ipv4)] [String]
        false text #[garde(ipv6)] [String]
        true text #[garde(contains("."), prefix("a"), suffix("b"))] [String]
        true text #[garde(pattern(r"^[a-c]{1,2}(?:\.|-)?$"))] [String]
        false text #[garde(pattern(r"^\w+$"))] [String]
        false text #[garde(pattern(CODE))] [String]
        false text #[garde(custom(is_some), inner(custom(is_short)))] [Option<String>]
    }
}

fn is_even(value: i32) -> Result<(), validator::ValidationError> {
    if value % 2 == 0 { Ok(()) } else { Err(validator::ValidationError::new("odd")) }
}

fn is_brief(value: &str) -> Result<(), validator::ValidationError> {
    is_short(value, &()).map_err(|_| validator::ValidationError::new("long"))
}

#[test]
fn validator_agrees() {
    agree! { validator;
        true number #[validate(range(exclusive_min = 1, max = 5, message = "no"))] [u8]
        true text #[validate(required, length(min = 2, max = 4))] [Option<String>]
        true texts #[validate(length(equal = 2))] [Vec<String>]
        false text #[validate(email(code = "mail"))] [String]
        false text #[validate(url)] [String]
        false text #[validate(ip(v4))] [String]
        false text #[validate(contains(pattern = "a"), does_not_contain(pattern = "b"))] [String]
        false text #[validate(regex(path = *CODE))] [String]
        false number #[validate(custom(function = "is_even"))] [Option<i32>]
        false text #[validate(custom(function = is_brief, message = "shorter"))] [Option<String>]
    }
}

#[test]
fn schemars_is_enforced_and_our_own_rule_wins() {
    #[derive(Contract)]
    #[allow(dead_code)]
    struct Form {
        #[schemars(range(min = 1, max = 5), description = "Stars.")]
        #[contract(range(max = 9))]
        n: u8,
        #[schemars(rename = "labels", inner(regex(pattern = r"^\d$")))]
        tags: Vec<String>,
        #[garde(matches(n))]
        again: u8,
        #[schemars(skip)]
        is_admin: bool,
    }
    assert!(faults::<Form>(r#"{"n": 9, "labels": ["1"], "again": 9}"#).is_empty());
    assert_eq!(faults::<Form>(r#"{"n": 1, "labels": [], "again": 2}"#), ["rule"]);
    let found = faults::<Form>(r#"{"n": 0, "labels": ["٣"], "again": 0, "is_admin": true}"#);
    assert_eq!(found, ["out_of_range /n", "pattern /labels/0", "unknown_field /is_admin"]);
    assert_has(&serde_json::to_string(&Form::schema()).unwrap(), "Stars.");

    #[derive(Contract)]
    #[contract(own_rules_only)]
    #[allow(dead_code)]
    struct Alone(#[garde(range(max = 5), phone_number)] u8);
    assert!(faults::<Alone>("200").is_empty());
}

#[test]
fn multiples_are_exact() {
    #[derive(Contract)]
    #[allow(dead_code)]
    struct Steps(
        #[contract(multiple_of(0.15))] f64,
        #[contract(multiple_of(0.15))] Decimal,
        #[contract(multiple_of(15))] i64,
    );
    for n in -400_i64..400 {
        let found = faults::<Steps>(&format!("[{n}e-2, {}, {n}]", Decimal::new(n, 2)));
        assert_eq!(found.len(), if n % 15 == 0 { 0 } else { 3 }, "{n}");
    }
    assert!(faults::<Steps>("[3e300, 0, 0]").is_empty());
    assert_eq!(faults::<Steps>("[0.30000000000000000001, 0, 0]"), ["out_of_range /0"]);
    assert_has(&serde_json::to_string(&Steps::schema()).unwrap(), r#""multipleOf":0.15"#);
}

#[test]
fn an_example_is_excused_only_from_the_choices_of_the_context() {
    #[derive(Contract)]
    #[contract(context(Vec<u8>), example(input = "x", reply = "[1, 2]"))]
    #[allow(dead_code)]
    struct Today(#[contract(one_of(ctx))] u8, #[contract(one_of([2u8]))] u8);
    assert!(Today::request("x").context(&vec![7]).start().is_ok());

    #[derive(Contract)]
    #[contract(example(input = "x", reply = "[1]"))]
    #[allow(dead_code)]
    struct Fixed(#[contract(inner(one_of([2u8])))] Vec<u8>);
    assert!(Fixed::request("x").start().is_err());
}

#[test]
fn a_function_on_the_whole_value_sees_one_that_passed_all_else() {
    #[derive(Contract, validator::Validate)]
    #[validate(schema(function = "in_order", message = "first must not exceed last"))]
    struct Pages {
        #[validate(range(max = 9))]
        first: u8,
        last: u8,
    }

    fn in_order(pages: &Pages) -> Result<(), validator::ValidationError> {
        if pages.first <= pages.last { Ok(()) } else { Err(validator::ValidationError::new("order")) }
    }

    let raw = r#"[{"first": 1, "last": 1}, {"first": 2, "last": 1}, {"first": 10, "last": 1}]"#;
    assert_eq!(crate::support::faults::<Vec<Pages>>(raw), ["rule /1", "out_of_range /2/first"]);
}

#[test]
fn a_custom_of_gardes_may_look_at_other_fields() {
    #[derive(Contract, garde::Validate)]
    #[garde(allow_unvalidated)]
    struct Pages {
        first: u8,
        #[garde(custom(from(self.first)))]
        last: u8,
    }

    fn from(first: u8) -> impl FnOnce(&u8, &()) -> garde::Result {
        move |&last, ()| if last < first { Err(garde::Error::new("too early")) } else { Ok(()) }
    }

    assert_eq!(
        crate::support::faults::<Vec<Pages>>(r#"[{"first": 1, "last": 1}, {"first": 2, "last": 1}]"#),
        ["rule /1"]
    );
}

#[test]
fn generic_code_can_call_gardes_validate_on_a_contract() {
    fn passes<T: contract_core::ContextFree + garde::Validate<Context = ()>>(raw: &str) -> bool {
        T::check(raw, "stop").is_ok_and(|value| value.validate().is_ok())
    }

    #[derive(Contract, garde::Validate)]
    struct Rating {
        #[garde(range(max = 5))]
        stars: u8,
    }

    assert!(passes::<Rating>(r#"{"stars": 4}"#));
    assert!(!passes::<Rating>(r#"{"stars": 6}"#));
}
