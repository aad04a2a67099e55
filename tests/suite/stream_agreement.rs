//! A checker and the plain check agree, on valid and mangled replies under any split.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use contract_core::stream::Checker;
use contract_core::{Code, Contract, Decode, Quote, Source};
use contract_examples::{Desk, Review, Ticket};
use fastrand::Rng;

/// Cuts `bytes` anywhere, inside characters too.
pub fn split<'b>(mut bytes: &'b [u8], rng: &mut Rng) -> Vec<&'b [u8]> {
    let (most, mut chunks) = ([1, 4, 16, 200][rng.usize(..4)], Vec::new());
    while !bytes.is_empty() {
        chunks.extend(bytes.split_off(..rng.usize(0..=most).min(bytes.len())));
    }
    chunks
}

fn mangle(text: &str, rng: &mut Rng) -> Vec<u8> {
    const SCRAPS: [&str; 16] =
        ["\"", ",", ":", "{", "}", "[", "]", "null", "0", "-", ".5", "e1", "\\", " ", "é", r#""x": 1,"#];
    let mut bytes = text.as_bytes().to_vec();
    let at = rng.usize(..=bytes.len());
    let end = rng.usize(at..=bytes.len().min(at + 20));
    match rng.u8(..6) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..end)),
        2 => drop(bytes.splice(at..at, text.as_bytes()[at..end].iter().copied())),
        3 => drop(bytes.splice(at..at, SCRAPS[rng.usize(..SCRAPS.len())].bytes())),
        // Whole members, swapped or repeated, keep the syntax and break the rules.
        choice => {
            let mut pieces: Vec<_> = text.split(',').collect();
            let (from, to) = (rng.usize(..pieces.len()), rng.usize(..pieces.len()));
            if choice == 4 {
                pieces.swap(from, to)
            } else {
                pieces[to] = pieces[from]
            }
            bytes = pieces.join(",").into_bytes();
        }
    }
    bytes
}

#[track_caller]
fn assert_agree<T: Contract + Decode<C> + Debug + PartialEq, C>(context: &C, valid: &[&str]) {
    for (seed, text) in (0..).zip(valid) {
        T::check_with(text, "stop", context).unwrap_or_else(|rejection| panic!("{text}\n{rejection}"));
        // A new checker reads its first chunk whatever the pace, so no prefix is passed over.
        for end in 0..=text.len() {
            let pushed = Checker::<T, _>::with(context).push(&text.as_bytes()[..end]);
            pushed.unwrap_or_else(|rejection| panic!("{}\n{rejection}", rejection.raw()));
        }
        let mut rng = Rng::with_seed(seed);
        for round in 0..300 {
            let bytes = if round < 10 { text.as_bytes().to_vec() } else { mangle(text, &mut rng) };
            let mut checker = Checker::<T, _>::with(context);
            let early = split(&bytes, &mut rng).into_iter().try_for_each(|chunk| checker.push(chunk));
            let streamed = checker.finish("stop");
            let Ok(text) = str::from_utf8(&bytes) else {
                assert!(streamed.is_err());
                continue;
            };
            let plain = T::check_with(text, "stop", context);
            let Err(early) = early else {
                assert_eq!(streamed, plain, "{text}");
                continue;
            };
            assert_eq!(streamed.as_ref(), Err(&early), "{text}");
            let Err(plain) = plain else { panic!("{text}\n{early}") };
            // A fault that stands alone hides those that the stream met first.
            let alone = matches!(plain.faults()[0].code(), Code::NotJson | Code::Truncated);
            // A stream cannot know that a key which is late will turn out to be missing.
            let mut certain = early.faults().iter().filter(|fault| fault.code() != Code::Order);
            assert!(alone || certain.all(|fault| fault.kind() <= plain.kind()), "{text}\n{early}");
        }
    }
}

#[test]
fn the_shared_contracts() {
    let reviews = [
        r#"{"reasoning": "é \"q\" \\ \u00e9 \ud83d\ude00 😀\n", "verdict": "approve"}"#,
        r#" { "question" : "Why?" , "re\u0061soning" : "Odd." , "verdict" : "\u0061sk" } "#,
    ];
    assert_agree::<Review, _>(&(), &reviews);
    let tickets = [
        r#"{"category": "feature_request", "urgency": 50e-1, "owner": "priya", "quote": "it's 115 mg"}"#,
        r#"{"quote": null, "owner": "bob", "urgency": 1.0, "category": "bug"}"#,
    ];
    assert_agree::<Ticket, _>(&Desk::new("Now it’s 115 mg."), &tickets);
}

#[derive(Debug, PartialEq, Contract)]
#[contract(order(first, second), rule(first <= second, "first must not exceed second"))]
struct Pair {
    #[contract(range(min = 10))]
    first: i32,
    second: i32,
}

#[test]
fn nesting_collections_and_flatten() {
    #[derive(Debug, PartialEq, Contract)]
    struct Nest {
        #[contract(length(min = 2), unique, inner(pattern("^[a-z]+!$"), length(min = 3)))]
        words: Vec<String>,
        #[serde(flatten)]
        pair: Pair,
        #[serde(default)]
        map: BTreeMap<u8, BTreeSet<i8>>,
        fixed: Option<([bool; 2], f32)>,
        #[contract(non_empty)]
        kids: Option<Vec<Nest>>,
    }

    let valid = [
        r#"{"first": 12, "words": ["ab!", "abc!"], "second": 120, "map": {"1": [1, 12, -1], "12": []}}"#,
        r#"{"words": ["ab!", "cd!"], "fixed": [[true, false], -1.5e3], "kids": [{"first": 10, "second": 10, "map": null, "words": ["ef!", "gh!"]}], "first": 100, "second": 1e3}"#,
    ];
    assert_agree::<Nest, _>(&(), &valid);
}

#[test]
fn each_representation_of_an_enum() {
    macro_rules! shapes {
        ($name:ident $(, $($serde:tt)*)?) => {
            #[derive(Debug, PartialEq, Contract)]
            $(#[serde($($serde)*)])?
            enum $name {
                Dot,
                Span(Pair),
                Label { text: String, size: Option<u8> },
            }
        };
    }
    shapes!(External);
    shapes!(Internal, tag = "t");
    shapes!(Adjacent, tag = "t", content = "c");
    shapes!(Untagged, untagged);

    let external = r#"["Dot", {"Span": {"first": 11, "second": 12}}, {"Label": {"text": "a", "size": 12}}]"#;
    assert_agree::<Vec<External>, _>(&(), &[external]);
    let early = r#"[{"t": "Dot"}, {"t": "Span", "first": 11, "second": 12}, {"t": "Label", "text": "a"}]"#;
    let late = r#"[{"first": 11, "t": "Span", "second": 12}, {"size": 12, "text": "t", "t": "Label"}]"#;
    assert_agree::<Vec<Internal>, _>(&(), &[early, late]);
    let early = r#"[{"t": "Dot"}, {"t": "Dot", "c": null}, {"t": "Span", "c": {"first": 11, "second": 12}}]"#;
    let late = r#"[{"c": {"first": 11, "second": 12}, "t": "Span"}, {"c": {"text": "t"}, "t": "Label"}]"#;
    assert_agree::<Vec<Adjacent>, _>(&(), &[early, late]);
    assert_agree::<Vec<Untagged>, _>(&(), &[r#"[null, {"first": 11, "second": 12}, {"size": 12, "text": "a"}]"#]);
}

#[test]
fn untagged_variants_that_differ_only_late() {
    #[derive(Debug, PartialEq, Contract)]
    #[serde(untagged)]
    enum Loose {
        Small(u8),
        Large(f64),
        Ordered(Pair),
        Wider { second: i32, first: i32, third: Box<Loose> },
        Many(Vec<Loose>),
    }

    let valid = ["25", "2560.5", r#"{"second": 1, "first": 20, "third": [1, 300, [{"first": 10, "second": 11}]]}"#];
    assert_agree::<Loose, _>(&(), &valid);
}

#[test]
fn order_with_fields_that_may_be_absent_or_null() {
    #[derive(Debug, PartialEq, Contract)]
    #[contract(order(a, b, c, d))]
    struct Steps {
        a: Option<u8>,
        b: String,
        #[serde(default)]
        c: u8,
        d: Option<bool>,
    }

    let valid = [
        r#"{"a": 1, "b": "n", "c": 3, "d": true}"#,
        r#"{"d": null, "c": null, "b": "x", "a": null}"#,
        r#"{"b": "x", "d": false, "c": null, "a": null}"#,
    ];
    assert_agree::<Steps, _>(&(), &valid);
}

#[test]
fn quotes_from_a_document_named_before_or_after() {
    type Documents = BTreeMap<String, Source>;

    #[derive(Debug, PartialEq, Contract)]
    #[contract(context(Documents))]
    struct Citation {
        doc: String,
        #[contract(quote_from(ctx, by = doc))]
        quote: Quote,
    }

    let documents = [("a", "The red box."), ("ab", "Take 115 mg.")].map(|(id, text)| (id.into(), Source::new(text)));
    let valid =
        r#"[{"doc": "ab", "quote": "Take 115 mg"}, {"quote": "red box", "doc": "a"}, {"quote": "115", "doc": "ab"}]"#;
    assert_agree::<Vec<Citation>, Documents>(&documents.into(), &[valid]);
}

#[test]
fn roots_that_are_not_objects() {
    #[derive(Debug, PartialEq, Contract)]
    struct Score(#[contract(range(min = 100, max = 200))] i32);

    assert_agree::<Score, _>(&(), &["150", " 1500e-1 ", "0.15e3"]);
    assert_agree::<Vec<Option<i64>>, _>(&(), &["[]", "[-12, null, 3.0, 9223372036854775807]"]);
}
