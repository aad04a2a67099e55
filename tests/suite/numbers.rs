//! Numbers of every length read as the standard library reads them.

use std::fmt::Debug;
use std::str::FromStr;

use contract_core::{Contract, Decode};
use fastrand::Rng;
use serde_json::Value;

use crate::contracts::Urgency;
use crate::generate::cases;
use crate::support::faults;

fn digits(rng: &mut Rng, most: usize) -> String {
    (0..rng.usize(1..=most)).map(|_| if rng.u8(..4) == 0 { '0' } else { rng.digit(10) }).collect()
}

fn whole(rng: &mut Rng, most: usize) -> String {
    let digits = digits(rng, most);
    let trimmed = Some(digits.trim_start_matches('0')).filter(|trimmed| !trimmed.is_empty()).unwrap_or("0");
    format!("{}{trimmed}", if rng.bool() { "-" } else { "" })
}

/// Near the end of the text and far from it, since the cursor reads eight bytes at a time.
fn assert_reads<T: Decode + FromStr + Debug>(text: &str, fits: fn(&T) -> bool) {
    let expected = text.parse::<T>().ok().filter(fits).map(|value| vec![value]);
    for padding in [0, 20] {
        let read = Vec::<T>::check(&format!("[{text}{:padding$}]", ""), "stop").ok();
        // `Debug` tells 0.0 from -0.0.
        assert_eq!(format!("{read:?}"), format!("{expected:?}"), "{text}");
    }
}

#[test]
fn integers_are_exact() {
    let mut rng = Rng::with_seed(1);
    for text in (0..cases(5000)).map(|_| whole(&mut rng, 41)).filter(|text| text != "-0") {
        assert_reads::<u8>(&text, |_| true);
        assert_reads::<i64>(&text, |_| true);
        assert_reads::<u64>(&text, |_| true);
        assert_reads::<i128>(&text, |_| true);
    }
}

#[test]
fn floats_are_rounded_once_and_correctly() {
    let mut rng = Rng::with_seed(2);
    let random = (0..cases(5000)).map(|_| format!("{}.{}", whole(&mut rng, 12), digits(&mut rng, 28)));
    // The first two are just beside a point halfway between two `f32`s, and are that point as `f64`s.
    let edges = [
        "16777217.000000001",
        "16777218.999999999",
        "9007199254740993.0",
        "9007199254740989.0",
        "-0.0",
        "1e-40",
        "1e39",
        "1.2345678901234567890123e5",
    ];
    for text in random.chain(edges.map(String::from)) {
        assert_reads::<f32>(&text, |value| value.is_finite());
        assert_reads::<f64>(&text, |value| value.is_finite());
    }
}

#[test]
fn floats_at_and_beside_a_tie_round_as_they_should() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..cases(5000) {
        // Halfway between two `f64`s, in up to 19 digits.
        let places = rng.u32(1..=3);
        let tie = (u128::from(rng.u64(1 << 53..1 << 54)) | 1) * 5u128.pow(places);
        for digits in [tie - 1, tie, tie + 1].map(|digits| digits.to_string()) {
            let (whole, fraction) = digits.split_at(digits.len() - places as usize);
            assert_reads::<f64>(&format!("{whole}.{fraction}"), |_| true);
        }
        assert_reads::<f64>(&format!("0.{}", digits(&mut rng, 19)), |_| true);
    }
    assert_reads::<f64>("-0.000000000000000000", |_| true);
}

#[test]
fn a_foreign_float_is_rounded_correctly_too() {
    #[derive(Contract)]
    struct Place(#[contract(serde)] (f64, f32));
    assert_eq!(
        Place::check("[51.248178375505404, 16777217.000000001]", "stop").unwrap().0,
        (51.248178375505404, 16777218.0)
    );
    assert!(Place::check(r#"["51.2", 1]"#, "stop").is_err() && Place::check("[1, 1e39]", "stop").is_err());
}

#[test]
fn a_leading_zero_is_not_json() {
    for text in ["00", "01", "-01", "007", "01.5", "00000000000000000000001"] {
        assert_eq!(faults::<Value>(text), ["not_json"], "{text}");
        assert_eq!(faults::<Urgency>(text), ["not_json"], "{text}");
        for raw in [format!("[{text}]"), format!("[1, {text}]")] {
            assert_eq!([faults::<Vec<i64>>(&raw), faults::<Vec<f64>>(&raw)], [["not_json"]; 2], "{raw}");
        }
    }
}

#[test]
fn no_other_character_passes_for_a_digit() {
    for c in ('\0'..='\u{FF}').chain(['٣', '３', '😀']).filter(|c| !matches!(c, '0'..='9' | '.' | ',' | 'e' | 'E'))
    {
        assert_eq!(faults::<Vec<f64>>(&format!("[1{c}1]")), ["not_json"], "{c:?}");
    }
}
