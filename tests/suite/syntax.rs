//! We call text JSON exactly when serde_json does, whichever contract reads it.

use contract_core::stream::Checker;
use contract_core::{Code, Contract};
use fastrand::Rng;
use serde_json::Value;

use crate::contracts::{Facts, Row, Sample, Visitor, visit_all};
use crate::generate::{Generator, cases, mangle, respell};
use crate::support::{assert_has, complaint, faults, found};

/// The syntax fault that `text` should have, by serde_json.
fn expected(text: &str) -> Option<Code> {
    let is_open = |text: &str| serde_json::from_str::<Value>(text).map_or_else(|error| error.is_eof(), |_| true);
    serde_json::from_str::<Value>(text).err()?;
    // serde_json waits for all four digits of an escape before it looks at any.
    let ending = r#"d800\udc00""#;
    let in_escape = text.chars().rev().take(11).any(|c| c == '\\');
    let can_go_on = || (0..ending.len()).any(|from| is_open(&format!("{text}{}      ", &ending[from..])));
    let in_string = || serde_json::from_str::<Value>(text).is_err_and(|error| error.to_string().contains("a string"));
    Some(if is_open(text) && (!in_escape || !in_string() || can_go_on()) { Code::Truncated } else { Code::NotJson })
}

struct Mangled;

impl Visitor for Mangled {
    fn visit<T: Sample>(&mut self, name: &'static str, facts: &Facts) {
        let (generator, mut rng) = (Generator::new(T::schema_with(facts).as_value()), Rng::with_seed(1));
        for _ in 0..cases(10_000) / 40 {
            let text = mangle(&respell(&generator.valid(&mut rng), &mut rng), &mut rng);
            if serde_json::from_str::<Value>(&text).is_err_and(|error| error.to_string().contains("out of range")) {
                continue;
            }
            let faults = T::check_with(&text, "stop", facts).err().map(|rejection| rejection.faults().to_vec());
            let syntax = faults.iter().flatten().find(|fault| matches!(fault.code(), Code::NotJson | Code::Truncated));
            assert_eq!(syntax.map(|fault| fault.code()), expected(&text), "{name}: {text:?}");
            assert!(
                syntax.is_none_or(|fault| fault.path().segments().is_empty() && faults.iter().flatten().count() == 1)
            );
        }
    }
}

#[test]
fn mangled_text_is_judged_as_serde_json_judges_it() {
    visit_all(&mut Mangled);
}

struct Prefixes;

impl Visitor for Prefixes {
    fn visit<T: Sample>(&mut self, name: &'static str, facts: &Facts) {
        let (generator, mut rng) = (Generator::new(T::schema_with(facts).as_value()), Rng::with_seed(2));
        for _ in 0..cases(10_000) / 2000 {
            let document = generator.valid(&mut rng);
            let text = respell(&document, &mut rng);
            // The start of a bare number is a number.
            for (end, _) in text.trim_end().char_indices().filter(|_| !document.is_number()).take(400) {
                assert_eq!(
                    found(T::check_with(&text[..end], "stop", facts)),
                    ["truncated"],
                    "{name}: {}",
                    &text[..end]
                );
            }
            let mut checker = Checker::<T, _>::with(facts);
            text.bytes().for_each(|byte| drop(checker.push([byte])));
            assert_eq!(checker.finish("stop").ok(), T::check_with(&text, "stop", facts).ok(), "{name}: {text}");
        }
    }
}

#[test]
fn every_proper_prefix_is_truncated_and_dooms_no_stream() {
    visit_all(&mut Prefixes);
}

#[test]
fn text_that_cannot_be_completed_is_not_json() {
    for raw in
        ["[01", "[1.e", "[-x", "[tx", "[1,]", "[1 2", "{1", r#"{"a" 1"#, r#""\x"#, r#""\u1g"#, r#""\udc0"#, "[]]"]
    {
        assert_eq!(faults::<Value>(raw), ["not_json"], "{raw}");
    }
}

#[test]
fn a_raw_line_break_is_given_its_position_and_escape() {
    let complaint = complaint::<Value>("{\"note\":\"one\ntwo\"}");
    assert_has(&complaint, "line 1 column 13");
    assert_has(&complaint, r"write \n");
}

#[test]
fn a_lone_surrogate_is_never_replaced() {
    for raw in [r#"{"s":"\ud83d"}"#, r#"{"s":"\ude00"}"#, r#"{"\ud83dx":1}"#] {
        assert_eq!(faults::<Row>(raw), ["not_json"]);
        assert_has(&complaint::<Row>(raw), "surrogate");
    }
}

#[test]
fn the_deliberate_differences_from_serde_json() {
    assert_eq!(faults::<Value>("[1e999]"), ["out_of_range /0"]);
    assert_eq!(faults::<Value>(r#"{"a": 1, "a": 2}"#), ["duplicate_key /a"]);
    assert_eq!(faults::<Value>(&format!("[{}1]", " ".repeat(20_000))), ["too_large"]);
    assert_eq!(faults::<Value>(&format!("[{}]", "1".repeat(5000))), ["too_large"]);
    assert!(Value::check(&("[".repeat(128) + &"]".repeat(128)), "stop").is_ok());
}

#[test]
fn a_comma_cannot_come_first() {
    for raw in ["[,1]", r#"{,"n": 1}"#] {
        assert_eq!([faults::<Value>(raw), faults::<Row>(raw)], [["not_json"]; 2], "{raw}");
    }
}

#[test]
fn every_escape_has_its_character() {
    assert_eq!(Vec::<String>::check(r#"["\"\\\/\b\f\n\r\t\u00E9"]"#, "stop").unwrap(), ["\"\\/\u{8}\u{c}\n\r\té"]);
}

#[test]
fn a_unicode_escape_takes_only_hex_digits() {
    for digits in ["g041", "0g41", "00g1", "004g", "+041", "00é"] {
        assert_eq!(faults::<Vec<String>>(&format!(r#"["\u{digits}"]"#)), ["not_json"], "{digits}");
    }
}

#[test]
fn a_name_of_any_length_must_match_to_its_last_byte() {
    #[derive(Debug, PartialEq, Contract)]
    #[serde(rename_all = "snake_case")]
    enum Name {
        FourteenBytes,
        FifteenLetters,
        JustSixteenNow,
        LongerThanTheWholeWindow,
    }

    for (name, value) in [
        ("fourteen_bytes", Name::FourteenBytes),
        ("fifteen_letters", Name::FifteenLetters),
        ("just_sixteen_now", Name::JustSixteenNow),
        ("longer_than_the_whole_window", Name::LongerThanTheWholeWindow),
    ] {
        assert_eq!(Name::check(&format!("\"{name}\""), "stop").unwrap(), value);
        let changed = (0..name.len()).map(|at| format!("{}x{}", &name[..at], &name[at + 1..]));
        for other in changed.chain([format!("{name}x"), name[..name.len() - 1].into()]).filter(|other| other != name) {
            assert_eq!(faults::<Vec<Name>>(&format!("[\"{other}\"]")), ["not_allowed /0"], "{other}");
        }
        // Wherever the next quotation mark is, it does not stand in for the name's own.
        for padding in 0..40 {
            let raw = format!("[ \"{name}x,{:padding$}\"{name}\"]", "");
            assert_eq!(faults::<Vec<Name>>(&raw), ["not_json"], "{raw}");
        }
    }
}

#[test]
fn every_byte_of_a_long_string_is_looked_at() {
    for at in 0..260 {
        let with = |middle| format!("{}{middle}{}", "a".repeat(at), "a".repeat(260 - at));
        for bad in ["\n", "\u{1f}", "\"", r"\x"] {
            assert_eq!(faults::<Vec<String>>(&format!("[\"{}\"]", with(bad))), ["not_json"], "{bad:?} at {at}");
        }
        assert_eq!(Vec::<String>::check(&format!("[\"{}\"]", with(r"\n")), "stop").unwrap(), [with("\n")]);
    }
}

#[test]
fn strings_of_any_mix_and_length_are_read_as_serde_json_reads_them() {
    const PARTS: [&str; 12] =
        ["a", " !#[]\u{7f}", "é", "橋梁", "😀", r"\n", r"\\", r#"\""#, r"\u00e9", r"\ud83d\ude00", r"\u0000", r"\/"];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..crate::generate::cases(3000) {
        let count = rng.usize(..8);
        let part = |_| PARTS[rng.usize(..PARTS.len())].repeat(1 + (rng.usize(..200) >> rng.u32(..12)));
        let text: String = (0..count).map(part).collect();
        let raw = format!("[\"{text}\"{:1$}]", "", rng.usize(..40));
        assert_eq!(Vec::<String>::check(&raw, "stop").unwrap(), serde_json::from_str::<Vec<String>>(&raw).unwrap());
    }
}

/// Text is scanned in blocks, so each kind of escape is moved across their edges.
#[test]
fn strings_and_the_paths_after_them_are_right_at_every_offset() {
    use std::collections::BTreeMap;

    let pieces = [r#"\""#, r"\\", r#"\\\"]"#, r"\\\\", r"\n,{", r"\u00e9\ud83d\ude00\n", "é[", r#"\t橋\"}"#];
    for (piece, before, after) in pieces.iter().flat_map(|piece| (0..270).map(move |n| (piece, n, n * 7 % 150))) {
        let string = format!(r#""{}{piece}{}{piece}""#, ",".repeat(before), "]".repeat(after));
        let text: String = serde_json::from_str(&string).unwrap();
        assert_eq!(Vec::<String>::check(&format!("[{string},{string}]"), "stop").unwrap(), [&*text; 2]);

        let reply = format!("{{\"a\": [{string}, 1],\n  {string}: [{string}, {string}, 2]}}");
        let rejection = BTreeMap::<String, Vec<String>>::check(&reply, "stop").unwrap_err();
        let paths: Vec<_> = rejection.faults().iter().map(|fault| fault.path().clone()).collect();
        let at = |key, index| contract_core::Path::root().key(key).index(index);
        assert_eq!(paths, [at("a", 1), at(&text, 2)], "{reply}");
    }
}
