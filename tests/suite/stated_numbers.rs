//! `stated_in` for numbers: what a text states, and what it does not.

use contract_core::{Contract, Quote, Source};
use fastrand::Rng;

#[derive(Contract)]
#[contract(context(Source))]
struct Anywhere {
    #[contract(stated_in(ctx))]
    _value: f64,
}

#[derive(Contract)]
#[contract(context(Source))]
struct Quoted {
    #[contract(quote_from(ctx))]
    evidence: Quote,
    #[contract(stated_in(evidence))]
    _value: f64,
}

fn states(source: &Source, value: &str) -> bool {
    Anywhere::check_with(&format!(r#"{{"_value":{value}}}"#), "stop", source).is_ok()
}

fn states_at(source: &Source, quote: &str, value: &str) -> bool {
    let reply = format!(r#"{{"evidence":{},"_value":{value}}}"#, serde_json::json!(quote));
    Quoted::check_with(&reply, "stop", source).is_ok_and(|quoted| !quoted.evidence.is_empty())
}

/// Each row is a text, values that it states, and values that it does not.
#[track_caller]
fn check(rows: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for &(text, stated, others) in rows {
        let source = Source::new(text);
        for (values, expected) in [(stated, true), (others, false)] {
            let fails =
                |value: &&str| states(&source, value) != expected || states_at(&source, text, value) != expected;
            wrong.extend(values.split_whitespace().filter(fails).map(|value| (text, value, expected)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn figures_are_read_by_value() {
    check(&[
        ("$1,250.50", "1250.5 1250.50 1.2505e3", "1250 250.5 1.25"),
        ("12,34,567", "1234567", "12 567"),
        ("1’250.50", "1250.5", "1"),
        ("1 500 €", "1500", "1 500"),
        ("$1,250,\n000", "1250000", "1250 0"),
        ("take .5 mg", "0.5", "5"),
        ("١٢٬٣٤٥٫٦", "12345.6", "12"),
        ("2027-01-04,1999.50,EUR", "2027 1 4 1999.5", "-1 -4 4.1999"),
        ("1.5e-3", "0.0015", "1.5 3 -3"),
        ("2.5 × 10⁶, 10^-2", "2500000 0.01", "2.5 10 6 2"),
        ("3 1/2, 1¼, ¾", "3.5 1.25 0.75", "3 1 2 4 0.5"),
        ("10\u{AD}20", "10 20", "1020"),
        ("5 m²", "5", "2 5000000"),
    ]);
}

#[test]
fn signs_and_multipliers_count() {
    check(&[
        ("-$5, − 6, -LKR 7, $-8, minus 9", "-5 -6 -7 -8 -9", "5 6 7 8 9"),
        ("10-20, COVID-19\n- 5", "10 20 19 5", "-10 -20 -19 -5"),
        ("$1.2 million, 5k, 2bn, $7M, 3 lakh", "1200000 5000 2e9 7e6 3e5", "1.2 5 2 7 3"),
        ("5 km, 6mm, 7 MB", "5 6 7", "5000 6e6 7e6"),
    ]);
}

#[test]
fn some_forms_have_two_readings() {
    check(&[
        ("1 500", "1500 1 500", "1.5"),
        ("(500), ($1.5 million), 70-", "500 -500 -1500000 70 -70", "1.5"),
        ("12%", "12 0.12", "1.2 -12"),
        ("5m", "5 5000000", "5000"),
        ("120/80", "120 80", "12080"),
    ]);
}

#[test]
fn numerals_and_words_are_read() {
    check(&[
        ("3万, 1.5亿, 1億2,000万", "30000 1.5e8 1.2e8", "3 1.5 2000"),
        ("三千五百万, 二〇二四, 三点五, 一百零五", "35000000 2024 3.5 105", "3500 5 150"),
        ("壹拾伍万, 3만 5000, 百分之八", "150000 35000 8 0.08", "15 5000 100"),
        ("Twenty-five, then one hundred and six", "25 106", "20 5 100 6"),
        ("two million three hundred thousand", "2300000", "2000000 300000"),
        ("between one hundred and two hundred", "100 200", "102"),
        ("half a million; a dozen; two and a half; one point two five", "500000 12 2.5 1.25", "1000000 2 1"),
        ("someone often weighs", "", "1 10 8"),
    ]);
}

#[test]
fn the_decimal_mark_is_the_users_or_else_the_sources() {
    check(&[
        ("1,250 or 3.500", "1250 3.5", "1.25 3500"),
        ("1,250 or 3.500 or 7,50", "1.25 3500", "1250 3.5"),
        ("3.1 and 3.2: 1.250 or 7,50 €", "1250", "1.25"),
    ]);
    let source = Source::new("1,250 or 7,50");
    assert!(states_at(&source, "1,250", "1.25") && states(&source, "1.25"));
    let source = source.decimal_point();
    assert!(states(&source, "1250") && states(&source, "7.5") && !states(&source, "1.25"));
    assert!(states(&Source::new("1,250").decimal_comma(), "1.25"));
}

#[test]
fn a_number_is_read_at_the_quotes_place() {
    let source = Source::new("Loss (500) on 40 units, 12% off");
    assert!(states_at(&source, "500", "-500") && states_at(&source, "12", "0.12"));
    assert!(!states_at(&source, "500", "40"));
}

fn grouped(whole: u64, separator: &str, size: usize) -> String {
    let mut text = whole.to_string();
    let mut at = text.len().saturating_sub(3);
    while at > 0 {
        text.insert_str(at, separator);
        at = at.saturating_sub(size);
    }
    text
}

fn english(n: u64) -> String {
    let small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety";
    let word = |index: u64| small.split(' ').nth(index as usize).unwrap().to_owned();
    let (head, link, rest) = match n {
        ..20 => return word(n),
        20..100 => (word(18 + n / 10), "-", n % 10),
        100..1000 => (word(n / 100) + " hundred", " and ", n % 100),
        1000..1_000_000 => (english(n / 1000) + " thousand", " ", n % 1000),
        _ => (english(n / 1_000_000) + " million", ", ", n % 1_000_000),
    };
    if rest == 0 { head } else { head + link + &english(rest) }
}

fn chinese(n: u64) -> String {
    let powers = [(100_000_000, '亿'), (10_000, '万'), (1000, '千'), (100, '百'), (10, '十')];
    let Some((unit, power)) = powers.into_iter().find(|&(unit, _)| n >= unit) else {
        return "零一二三四五六七八九".chars().nth(n as usize).unwrap().into();
    };
    let rest = match n % unit {
        0 => String::new(),
        rest if rest < unit / 10 => format!("零{}", chinese(rest)),
        rest => chinese(rest),
    };
    format!("{}{power}{rest}", chinese(n / unit))
}

/// A way to write about `whole`, and the digits and power of ten that it stands for.
fn written(rng: &mut Rng, whole: u64) -> (String, u64, i32) {
    let cents = rng.u64(..100);
    let styles = [
        ("", 3, '.'),
        ("", 3, ','),
        (",", 3, '.'),
        (".", 3, ','),
        (",", 2, '.'),
        ("'", 3, '.'),
        (" ", 3, ','),
        ("\u{202F}", 3, ','),
    ];
    let (separator, size, mark) = rng.choice(styles).unwrap();
    let (decimal, digits) = (format!("{}{mark}{cents:02}", grouped(whole, separator, size)), whole * 100 + cents);
    match rng.u8(..8) {
        0 => (english(whole), whole, 0),
        1 => (chinese(whole), whole, 0),
        2 => (grouped(whole, ",", size), whole, 0),
        3 => {
            let zero = rng.choice(['٠', '۰', '०', '০', '๐', '０', '𝟘']).unwrap();
            let shifted = |c: char| c.to_digit(10).map_or(c, |digit| char::from_u32(zero as u32 + digit).unwrap());
            (decimal.chars().map(shifted).collect(), digits, -2)
        }
        4 => {
            let multipliers = [("k", 3), (" thousand", 3), ("万", 4), (" million", 6), (" crore", 7), ("bn", 9)];
            let (name, power) = rng.choice(multipliers).unwrap();
            (decimal + name, digits, power - 2)
        }
        5 => (format!("{}{decimal}", rng.choice(["$", "€ ", "USD", "R$ ", "CHF "]).unwrap()), digits, -2),
        6 => (format!("{whole}.{cents:02}e-7"), digits, -9),
        _ => (decimal, digits, -2),
    }
}

#[test]
fn a_number_in_prose_is_stated_and_none_with_another_digit_scale_or_sign() {
    const PROSE: [&str; 10] =
        ["the", "total", "was", "due,", "paid.", "Betrag:", "合計", "(net)", "so\n", "well-known"];
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let most = 10u64.pow(rng.u32(1..10));
        let whole = rng.u64(1..most);
        let (number, digits, power) = written(rng, whole);
        let negative = rng.bool();
        let minus = match number.chars().next().unwrap() {
            'a'..='z' => "minus ",
            '一'..='龥' => "负",
            _ => rng.choice(["-", "−", "–"]).unwrap(),
        };
        let (written_sign, sign, other) = if negative { (minus, "-", "") } else { ("", "", "-") };
        let mut prose = || (0..rng.usize(..5)).map(|_| rng.choice(PROSE).unwrap()).collect::<Vec<_>>().join(" ");
        let quote = format!("{written_sign}{number}");
        let text = format!("{} {quote} {}", prose(), prose());
        let source = Source::new(&*text);

        let place = 10u64.pow(rng.u32(..=digits.ilog10()));
        let digit = digits / place % 10;
        let changed = digits - digit * place + (digit + rng.u64(1..10)) % 10 * place;
        let scale = power + rng.choice([-3, -2, -1, 1, 2, 3]).unwrap();
        for (value, expected) in [
            (format!("{sign}{digits}e{power}"), true),
            (format!("{sign}{changed}e{power}"), false),
            (format!("{sign}{digits}e{scale}"), false),
            (format!("{other}{digits}e{power}"), false),
        ] {
            assert_eq!(states(&source, &value), expected, "seed {seed}: {value} in {text:?}");
            assert_eq!(states_at(&source, &quote, &value), expected, "seed {seed}: {value} at {quote:?} in {text:?}");
        }
    }
}

#[test]
fn any_text_is_read_to_its_end() {
    let parts: Vec<_> =
        "1|0|999|,|.| |\n|-|e|^|/|²|½|万|点|分之|三|만|k|(|€|%|one |hundred |and |\u{AD}|\u{200B}|٣|×|10"
            .split('|')
            .collect();
    let rng = &mut Rng::with_seed(0);
    let random: Vec<String> = (0..3000).map(|_| (0..40).map(|_| *rng.choice(&parts).unwrap()).collect()).collect();
    let long = ["9", "1,", "111,", "111 ", "1.", "1^", "万", "一", "one ", "1\u{200B}"].map(|unit| unit.repeat(20_000));
    for text in random.into_iter().chain(long) {
        assert!(states(&Source::new(format!("{text}; so 7654.25")), "7654.25"), "{text:.80}");
    }
}
