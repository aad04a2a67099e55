//! Arithmetic in a rule neither wraps nor panics.
//!
//! `.ci/run` also runs these in a release build, where plain Rust would wrap.

#![allow(dead_code, reason = "the contracts here are only checked, and never read")]

use chrono::{Days, NaiveDate, NaiveTime, TimeDelta};
use contract_core::Contract;
use fastrand::Rng;
use jiff::ToSpan;
use num_bigint::BigInt;
use rust_decimal::Decimal;

use crate::support::{assert_has, complaint, faults};

/// Whether a reply with these fields passes the rule. It may fail for no other reason.
macro_rules! passes {
    ($rule:expr; $($field:ident: $ty:ty = $value:expr),*) => {{
        #[derive(Contract)]
        #[contract(rule($rule, "it must hold"))]
        struct Subject { $($field: $ty),* }
        let members = [$(format!("\"{}\": {}", stringify!($field), $value)),*];
        let found = faults::<Subject>(&format!("{{{}}}", members.join(", ")));
        assert!(found.is_empty() || found == ["rule"], "{found:?}");
        found.is_empty()
    }};
}

#[test]
fn an_overflow_or_a_zero_divisor_breaks_the_rule() {
    assert!(!passes!(net + tax == total; net: u32 = u32::MAX, tax: u32 = 101, total: u32 = 100));
    assert!(passes!(net + tax == total; net: u32 = 100, tax: u32 = 1, total: u32 = 101));
    assert!(!passes!(total / count == mean; total: u32 = 5, count: u32 = 0, mean: u32 = 0));
    assert!(passes!(count == 0 || total / count == 2; total: u32 = 5, count: u32 = 0));
    assert!(!passes!(a % b == 0; a: i8 = -128, b: i8 = -1));
    assert!(!passes!(a - b != 7; a: u8 = 1, b: u8 = 2));
    assert!(!passes!(-a < 0; a: i8 = -128));
    assert!(!passes!(1u8 << a != 1; a: u32 = 8));
    assert!(!passes!(a << 4 == 0; a: u8 = 16));
    assert!(!passes!(a as u8 == 1; a: u32 = 257));
    assert!(!passes!(a as u8 == 255; a: f64 = 300));
    assert!(!passes!((a - b).abs() <= 1; a: i64 = i64::MIN, b: i64 = 0));
    assert!(!passes!(a.pow(2) == 0; a: u8 = 16));
    assert!(!passes!(a / b > 2.0; a: f64 = 1, b: f64 = 0));
}

#[test]
fn closures_sums_and_macros_are_guarded_too() {
    assert!(!passes!(all.iter().sum::<u8>() == 1; all: Vec<u8> = "[255, 2]"));
    assert!(!passes!(all.iter().copied().product::<u8>() == 0; all: Vec<u8> = "[16, 16]"));
    assert!(!passes!(all.iter().copied().sum::<Option<u8>>() == Some(1); all: Vec<Option<u8>> = "[255, 2]"));
    assert!(!passes!(all.iter().all(move |n| n * 2 < 5); all: Vec<u8> = "[1, 129]"));
    assert!(!passes!(all.iter().fold(0, |sum, n| sum + n + 1) < 9; all: Vec<u8> = "[255]"));
    assert!(!passes!({ let mut sum = 0; for n in &all { sum += n; } sum < 9 }; all: Vec<u8> = "[255, 2]"));
    assert!(!passes!({ let mut n = 1; while n < a { n *= 2; } n == a }; a: u8 = 200));
    assert!(!passes!(matches!(a, Some(a) if a + 1 == 0); a: Option<u8> = 255));
    assert!(!passes!(format!("{}", a + 1) == "0"; a: u8 = 255));
}

#[test]
fn a_rule_that_indexes_past_the_end_is_broken() {
    assert!(!passes!(all[0] == 1; all: Vec<u8> = "[]"));
}

#[test]
fn dates_and_decimals_neither_wrap_nor_round() {
    const DAY: &str = "\"2027-01-04\"";
    assert!(!passes!(day + Days::new(n) > day; day: NaiveDate = DAY, n: u64 = u64::MAX));
    assert!(passes!(day + Days::new(n) - day == TimeDelta::days(2) * 2; day: NaiveDate = DAY, n: u64 = 4));
    assert!(!passes!(day - TimeDelta::days(n.into()) < day; day: NaiveDate = DAY, n: u32 = u32::MAX));
    assert!(!passes!(at + TimeDelta::hours(2) < at; at: NaiveTime = "\"23:00:00\""));
    assert!(!passes!(day + 1.year() > day; day: jiff::civil::Date = "\"9999-06-01\""));
    assert!(!passes!(a + a > a; a: Decimal = Decimal::MAX));
    assert!(!passes!(a / b > a; a: Decimal = 1, b: Decimal = 0));
    assert!(!passes!(a + b == a; a: Decimal = "1e28", b: Decimal = 0.1));
    assert!(!passes!(a * a == Decimal::ZERO; a: Decimal = "1e-20"));
    assert!(
        passes!((a / b * c + c).round_dp(2) == d; a: Decimal = 10, b: Decimal = 3, c: Decimal = 1.19, d: Decimal = 5.16)
    );
}

#[test]
fn other_types_keep_their_own_operators_and_methods() {
    #[derive(Clone, Copy, PartialEq, Contract)]
    struct Clock(u8);

    impl std::ops::Add<u8> for Clock {
        type Output = Self;

        fn add(self, hours: u8) -> Self {
            Self(self.0.wrapping_add(hours).rem_euclid(12))
        }
    }

    #[derive(Contract)]
    struct Ledger(Vec<i8>);

    impl Ledger {
        fn sum(&self) -> usize {
            self.0.len()
        }

        fn abs(&self) -> bool {
            true
        }
    }

    assert!(passes!(a + 2 == Clock(1); a: Clock = 11));
    assert!(passes!(a.clone() + "b" == "ab"; a: String = "\"a\""));
    assert!(passes!(a.sum() == 1 && a.abs(); a: Ledger = "[4]"));
    assert!(passes!((a * 2.0 - 0.1).abs() < 3.0 && a as i64 == 1 && b > -128; a: f32 = 1.5, b: i8 = 0));
    assert!(passes!(all.iter().sum::<f64>() == 3.0 && [0u8; 1 + 1].len() == 2; all: Vec<f64> = "[1, 2]"));
    assert!(passes!(a * (1 << 40) > 0 && (true as u8).pow(2) == 1; a: u64 = 1));
}

#[test]
fn the_message_says_what_could_not_be_worked_out() {
    #[derive(Debug, Contract)]
    #[contract(rule(net + 1 == total, "{total} must be {right}", right = net + 100))]
    struct Bill {
        net: u8,
        total: u8,
    }
    assert_has(&complaint::<Bill>(r#"{"net": 1, "total": 1}"#), "1 must be 101");
    assert!(complaint::<Bill>(r#"{"net": 200, "total": 1}"#).ends_with("<total> must be <right>"));
    assert_has(&complaint::<Bill>(r#"{"net": 255, "total": 0}"#), "<right>; this cannot be worked out");
}

/// Small numbers, and those at which wrapping starts.
fn edgy(rng: &mut Rng, min: i128, max: i128) -> i128 {
    let near = rng.choice([0, 0, min, max, max / 2 + 1, 1 << (max.ilog2().div_ceil(2))]).unwrap();
    (near + rng.i128(-3..=3)).clamp(min, max)
}

/// Holds each rule to the same expression on integers of any size.
macro_rules! agrees_with_exact_arithmetic {
    ($ty:ty, $a:ident $b:ident $c:ident; $($rule:expr),*) => {$({
        let (mut rng, mut passed) = (Rng::with_seed(7), 0);
        for _ in 0..2000 {
            let numbers = [(); 3].map(|()| edgy(&mut rng, <$ty>::MIN.into(), <$ty>::MAX.into()));
            if passes!($rule; $a: $ty = numbers[0], $b: $ty = numbers[1], $c: $ty = numbers[2]) {
                let [$a, $b, $c] = &numbers.map(BigInt::from);
                assert!($rule, "{} passed with {numbers:?}", stringify!($rule));
                passed += 1;
            }
        }
        assert!(passed > 0, "{} never passed", stringify!($rule));
    })*};
}

#[test]
fn what_passes_on_integers_holds_in_exact_arithmetic() {
    macro_rules! each_type {
        ($($ty:ty),*) => {$(
            agrees_with_exact_arithmetic!($ty, a b c;
                a + b - c == c - c,
                a * b - c <= a - a,
                a - b >= c * c,
                a / b + a % b > c + c,
                (a + b) * (a - b) != c * a
            );
        )*};
    }
    each_type!(u8, i8, u32, i64);
}

#[test]
fn what_passes_on_decimals_holds_in_exact_arithmetic() {
    // In units of 10^-28.
    let exact = |number: Decimal| BigInt::from(number.mantissa()) * BigInt::from(10).pow(28 - number.scale());
    let (mut rng, mut passed) = (Rng::with_seed(7), [0; 2]);
    for _ in 0..20_000 {
        let [x, y] = [(); 2].map(|()| {
            let most = (1 << rng.u8(1..=96)) - 1;
            Decimal::from_i128_with_scale(rng.i128(-most..=most), rng.u32(..=28))
        });
        // The rounded result is what a rule with plain operators would take.
        let (sum, product) = (x.saturating_add(y), x.saturating_mul(y));
        if passes!(all.iter().sum::<Decimal>() == c; all: Vec<Decimal> = format!("[{x}, {y}]"), c: Decimal = sum) {
            assert_eq!(exact(x) + exact(y), exact(sum), "{x} + {y}");
            passed[0] += 1;
        }
        if passes!(a * b == c; a: Decimal = x, b: Decimal = y, c: Decimal = product) {
            assert_eq!(exact(x) * exact(y), exact(product) * exact(Decimal::ONE), "{x} * {y}");
            passed[1] += 1;
        }
    }
    assert!(passed.iter().all(|&count| count > 1000), "{passed:?}");
}
