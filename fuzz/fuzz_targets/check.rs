//! Any bytes, whole and streamed, against contracts that between them use every way of reading.

#![no_main]
#![allow(dead_code, reason = "values are only compared by their `Debug` form")]

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::LazyLock;

use contract_core::stream::{Checker, Views};
use contract_core::{Code, Contract, Decode, Limits, Quote, Rejection, Source};
use serde_json::Value;

type Documents = BTreeMap<String, Source>;

static DOCUMENTS: LazyLock<Documents> = LazyLock::new(|| [("doc".into(), Source::new("It is safe. é 1"))].into());

#[derive(Debug, Contract)]
#[contract(partial, context(Documents), order(a, b), rule(b != Some(7), "b is {b:?}"))]
struct Record {
    #[contract(non_empty, length(max = 4))]
    a: Option<String>,
    #[contract(range(min = 1, max = 9))]
    b: Option<u8>,
    #[serde(default)]
    #[contract(unique)]
    c: Vec<Untagged>,
    #[contract(required_if(b = 2))]
    d: Option<String>,
    #[contract(quote_from(ctx, by = d))]
    e: Option<Quote>,
    #[serde(flatten)]
    rest: Rest,
}

#[derive(Debug, Contract)]
#[contract(allow_unknown_fields)]
struct Rest {
    f: Option<BTreeMap<i8, BTreeSet<char>>>,
    #[serde(alias = "h")]
    g: Option<Box<Internal>>,
}

#[derive(Debug, Contract)]
#[serde(tag = "t")]
enum Internal {
    Leaf,
    Wrap(Rest),
    Pair {
        a: Option<Box<Self>>,
        #[serde(flatten)]
        rest: Rest,
    },
}

#[derive(Debug, Contract)]
#[serde(tag = "t", content = "c")]
enum Adjacent {
    Leaf,
    Wrap(Box<Self>),
    Pair(f32, External),
}

#[derive(Debug, Contract)]
#[contract(ignore_case)]
enum External {
    Leaf,
    Wrap(Box<Self>),
    Pair([i128; 2], Value),
}

#[derive(Debug, Contract)]
#[serde(untagged)]
enum Untagged {
    Null,
    Small(#[contract(range(max = 0.5))] f64),
    Pair(Box<Self>, bool),
    List(Vec<Self>),
    #[contract(order(a, b))]
    Fields {
        a: Box<Self>,
        b: Option<u8>,
    },
    Tagged(Internal),
    Adjacent(Adjacent),
}

fn limits() -> Limits {
    Limits::default().depth(64).faults(3)
}

/// Compares our reading of the syntax with serde_json's, and gives the outcome.
fn whole<T: Contract + Decode<Documents> + Debug>(text: &str) -> Result<T, Rejection> {
    let result = T::check_within(text, "stop", &*DOCUMENTS, &limits());
    let code = result.as_ref().err().map(|rejection| {
        assert!(rejection.to_string().len() <= 4096);
        rejection.faults()[0].code()
    });
    match (code, serde_json::from_str::<Value>(text)) {
        (Some(Code::TooDeep | Code::TooLarge), _) => {}
        // serde_json stops at a number such as 1e999, which is JSON all the same.
        (_, Err(error)) if error.to_string().starts_with("number out of range") => {}
        (Some(Code::Truncated), theirs) => assert!(theirs.is_err_and(|error| error.is_eof())),
        (code, theirs) => assert_eq!(code == Some(Code::NotJson), theirs.is_err(), "{result:?}"),
    }
    result
}

/// A stream must come to the same value as the whole text, however it is split.
fn streamed<T: Contract + Decode<Documents> + Debug>(
    data: &[u8],
    mut look: impl FnMut(&Checker<T, &'static Documents>),
) {
    let expected = str::from_utf8(data).ok().and_then(|text| whole::<T>(text).ok());
    let mut checker = Checker::<T, _>::with(&*DOCUMENTS).limits(limits());
    for chunk in data.chunks(1 + data.len() / 6) {
        if checker.push(chunk).is_err() {
            break;
        }
        look(&checker);
    }
    assert_eq!(format!("{:?}", checker.finish("stop").ok()), format!("{expected:?}"));
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut views = Views::new();
    streamed::<Record>(data, |checker| drop(checker.watch(&mut views)));
    streamed::<Untagged>(data, |_| {});
    if let Ok(text) = str::from_utf8(data) {
        drop((whole::<Value>(text), whole::<Internal>(text), whole::<Adjacent>(text), whole::<External>(text)));
    }
});
