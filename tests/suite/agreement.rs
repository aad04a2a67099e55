//! Our check and an independent validator, given our schema, reach the same verdict. So does a `Dynamic` of it.
//!
//! `CONTRACT_CASES=1000000` sets the number of documents, and `--nocapture` shows the tally.

use std::collections::BTreeMap;

use contract_core::{Code, Contract, Dynamic, Fault, Segment};
use fastrand::Rng;
use serde_json::Value;

use crate::contracts::{Facts, Sample, Shouted, Visitor, visit_all};
use crate::generate::{Generator, cases, mutate, respell};

/// The documented reason why a document that the schema accepts can have this fault.
fn stricter(name: &str, fault: &Fault, document: &Value) -> Option<&'static str> {
    let path = fault.path().to_string();
    let text = document.pointer(&path).and_then(Value::as_str);
    Some(match (name, fault.code(), &*path) {
        ("Ordered", Code::Order, _) => "order",
        ("Open", Code::UnknownField, _) if is_wrapped_open(document) => "wrapper key",
        ("Span" | "Converted", Code::Rule, _) => "rules",
        ("Grounded", Code::UnknownId | Code::Ungrounded, _) => "facts",
        (_, Code::Empty, _) if text?.trim().is_empty() && !text?.is_empty() => "blank text",
        ("Numbered", Code::OutOfRange, _) => match fault.path().segments() {
            [_, Segment::Key(key)] if key.parse::<i8>().is_err() => "range of an integer key",
            _ => return None,
        },
        ("Jiff", Code::OutOfRange, "/date") if text? < "2000" => "range of a date",
        ("Money", Code::OutOfRange, "/price") if !(0.0..=999.99).contains(&text?.parse::<f64>().ok()?) => {
            "range of a decimal in a string"
        }
        ("Chrono" | "Jiff", Code::Format, "/local") if text?[..10].parse::<jiff::civil::Date>().is_err() => {
            "no such day"
        }
        ("Chrono" | "Jiff", Code::Format, _) if text?.get(17..19) == Some("60") => "leap second",
        ("Jiff", Code::Format, "/instant") if text? >= "9999-12-30" => "beyond the type's own parser",
        ("Links", Code::Format, "/url") if url::Url::parse(text?).is_err() => "beyond the type's own parser",
        _ => return None,
    })
}

/// No field of `Open` at the top, and one further in or respelled.
fn is_wrapped_open(document: &Value) -> bool {
    let text = document.to_string();
    document.get("n").or(document.get("row")).is_none()
        && (text.to_lowercase().contains(r#""n":"#) || text.to_lowercase().contains("\"row"))
}

/// The documented reason why we can accept a document that the schema does not.
fn looser(name: &str, document: &Value, generator: &Generator) -> Option<&'static str> {
    (name == "Shouted" && generator.validator.is_valid(&document.as_str()?.to_lowercase().into()))
        .then_some("ignore_case")
}

#[derive(Default)]
struct Agreement {
    each: usize,
    tally: BTreeMap<&'static str, usize>,
    disagreements: BTreeMap<&'static str, String>,
}

impl Agreement {
    fn judge<T: Sample>(
        name: &str,
        facts: &Facts,
        generator: &Generator,
        dynamic: &Dynamic,
        rng: &mut Rng,
    ) -> Result<&'static str, String> {
        let mut document = generator.valid(rng);
        (0..rng.u8(..3)).for_each(|_| mutate(&mut document, rng));
        let (text, other) = (document.to_string(), respell(&document, rng));
        let ours = T::check_with(&text, "stop", facts);
        if ours.is_ok() != T::check_with(&other, "stop", facts).is_ok() {
            return Err(format!("spelling changes the verdict on {text}: {other}"));
        }
        // On the plain text, as serde takes `3.0` for no integer and may go on to a later untagged variant.
        if let (Ok(ours), Ok(theirs)) = (&ours, serde_json::from_str::<T>(&text))
            && *ours != theirs
        {
            return Err(format!("{text} is {ours:?}, and to serde {theirs:?}"));
        }
        // With this, the reasons below are also the only ones for which a `Dynamic` differs from its type.
        for text in [&text, &other] {
            if dynamic.check(text, "stop").is_ok() != generator.validator.is_valid(&document) {
                return Err(format!("`Dynamic` and the validator differ on {text}"));
            }
        }
        match (ours, generator.validator.validate(&document)) {
            (Ok(_), Ok(())) => Ok("both accept"),
            (Err(_), Err(_)) => Ok("both reject"),
            (Ok(_), Err(error)) => looser(name, &document, generator).ok_or(format!("we accept {text}: {error}")),
            (Err(rejection), Ok(())) => {
                let reasons = rejection.faults().iter().map(|fault| stricter(name, fault, &document));
                let reasons = reasons.collect::<Option<Vec<_>>>();
                reasons.map(|all| all[0]).ok_or(format!("the schema accepts {text}: {rejection}"))
            }
        }
    }
}

impl Visitor for Agreement {
    fn visit<T: Sample>(&mut self, name: &'static str, facts: &Facts) {
        let generator = Generator::new(T::schema_with(facts).as_value());
        let dynamic = Dynamic::new(T::contract_name(), T::schema_with(facts)).unwrap();
        let (mut accepted, mut rejected) = (0, 0);
        for seed in 0..self.each {
            match Self::judge::<T>(name, facts, &generator, &dynamic, &mut Rng::with_seed(seed as u64)) {
                Ok(verdict) => {
                    *self.tally.entry(verdict).or_default() += 1;
                    accepted += usize::from(verdict == "both accept");
                    rejected += usize::from(verdict == "both reject");
                }
                Err(why) => drop(self.disagreements.entry(name).or_insert(format!("seed {seed}: {why}"))),
            }
        }
        assert!(accepted > 0 && rejected > 0, "{name} is not put to the test: {:?}", self.disagreements.get(name));
    }
}

/// Each contract's name and schema.
struct Schemas(Vec<(&'static str, Value)>);

impl Visitor for Schemas {
    fn visit<T: Sample>(&mut self, name: &'static str, facts: &Facts) {
        self.0.push((name, T::schema_with(facts).into()));
    }
}

fn schemas() -> Vec<(&'static str, Value)> {
    let mut schemas = Schemas(Vec::new());
    visit_all(&mut schemas);
    schemas.0
}

#[test]
fn schema_and_check_agree() {
    let mut agreement = Agreement { each: cases(15_000).div_ceil(schemas().len()).max(200), ..Agreement::default() };
    visit_all(&mut agreement);
    println!("{:#?}", agreement.tally);
    assert!(agreement.disagreements.is_empty(), "{:#?}", agreement.disagreements);
}

#[test]
fn every_schema_meets_the_metaschema() {
    for (name, schema) in schemas() {
        assert!(jsonschema::draft202012::meta::is_valid(&schema), "{name}: {schema}");
    }
}

/// One file serves every set of features. `CONTRACT_BLESS=1` writes it anew.
#[test]
fn schemas_keep_their_bytes() {
    const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/suite/schemas.txt");
    let text: String = schemas().iter().map(|(name, schema)| format!("{name}: {schema}\n")).collect();
    if std::env::var_os("CONTRACT_BLESS").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    let kept = std::fs::read_to_string(PATH).unwrap();
    text.lines().zip(kept.lines()).for_each(|(now, kept)| assert_eq!(now, kept));
    assert_eq!(text.lines().count(), kept.lines().count());
}

#[test]
fn aliases_and_other_letter_case_pass_only_the_check() {
    let aliased = r#"{"dueDate": 1, "match": "low", "a/b~\"c\"": true, "size": 3}"#;
    assert_eq!(verdicts::<crate::contracts::Renamed>(aliased), (false, true));
    assert_eq!(verdicts::<Shouted>(r#""YES""#), (false, true));
}

#[test]
fn duplicates_and_disguises_fail_only_the_check() {
    use std::collections::BTreeSet;

    assert_eq!(verdicts::<crate::contracts::Row>(r#"{"n": 1, "n": 1}"#), (true, false));
    assert_eq!(verdicts::<BTreeSet<rust_decimal::Decimal>>(r#"[1, "1"]"#), (true, false));
    assert_eq!(verdicts::<crate::contracts::Open>(r#"{"Open": {"n": 1}}"#), (true, false));
}

#[test]
fn a_foreign_type_is_judged_by_its_own_deserialize() {
    #[derive(Contract)]
    struct Count(#[contract(serde)] u8);

    assert_eq!(verdicts::<Count>("1.0"), (true, false));
    assert_eq!(Count::check("1", "stop").unwrap().0, 1);
}

/// Whether the schema accepts `raw`, and whether the check does.
fn verdicts<T: Contract + contract_core::Decode>(raw: &str) -> (bool, bool) {
    let validator = Generator::new(T::schema().as_value()).validator;
    (validator.is_valid(&serde_json::from_str(raw).unwrap()), T::check(raw, "stop").is_ok())
}
