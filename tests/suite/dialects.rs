//! Each dialect keeps to what its provider takes, and what it lets a model write has the right shape.

use std::collections::BTreeMap;

use contract_core::exchange::Definition;
use contract_core::provider::{Adapted, Dialect, Provider, Wire};
use contract_core::{Code, Contract, Decode, Error, Kind, Policy, Request, Tools};
use fastrand::Rng;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::contracts::{Facts, Sample, Visitor, visit_all};
use crate::generate::{Generator, cases};
use crate::support::assert_has;

const DIALECTS: [Dialect; 5] = [Dialect::Anthropic, Dialect::OpenAi, Dialect::Gemini, Dialect::LlamaCpp, Dialect::Mcp];

/// The providers' own lists, written out apart from the code under test.
fn keywords(dialect: Dialect) -> String {
    let own = match dialect {
        Dialect::Anthropic => "const pattern minItems",
        Dialect::OpenAi => {
            "const pattern minItems maxItems minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"
        }
        Dialect::Gemini => "minItems maxItems minimum maximum prefixItems propertyOrdering",
        _ => "const pattern minItems maxItems minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength",
    };
    format!("type description properties required additionalProperties items enum anyOf format $ref $defs {own}")
}

fn assert_taken(dialect: Dialect, schema: &Value, name: &str) {
    let (is_strict, has) = (matches!(dialect, Dialect::Anthropic | Dialect::OpenAi), |key| schema.get(key).is_some());
    let check = |holds: bool, what: &str| assert!(holds, "{dialect}, {name}: {what} in {schema}");
    let (node, allowed) = (schema.as_object().unwrap(), keywords(dialect));
    node.keys().for_each(|keyword| check(allowed.split(' ').any(|known| known == keyword), keyword));
    check(!has("$ref") || node.len() == 1, "a keyword beside a reference");
    check(!has("anyOf") || !has("type") && !has("properties"), "a type beside a union");
    check(!schema["type"].is_array(), "a list of types");
    check(!is_strict || ["type", "anyOf", "$ref"].into_iter().any(has), "no type");
    check(!is_strict || schema["type"] != "object" || schema["additionalProperties"] == false, "an open object");
    let format = schema["format"].as_str().unwrap_or("date");
    check(
        ["date", "date-time", "uuid"].contains(&format)
            || format == "ipv4" && is_strict
            || dialect == Dialect::Anthropic,
        "the format",
    );
    let keys = || schema["properties"].as_object().map(|properties| json!(properties.keys().collect::<Vec<_>>()));
    match dialect {
        Dialect::Anthropic => {
            check(!has("$ref") && schema["minItems"].as_u64().unwrap_or(0) <= 1, "recursion or minItems")
        }
        Dialect::OpenAi => check(keys().is_none_or(|keys| keys == schema["required"]), "an optional key"),
        Dialect::Gemini => {
            check(keys().is_none_or(|keys| keys == schema["propertyOrdering"]), "no ordering");
            check(
                schema["enum"].as_array().into_iter().flatten().all(|value| value.is_string() || value.is_number()),
                "the enum",
            );
        }
        _ => {
            check(schema["type"] == "integer" || !node.keys().any(|key| key.ends_with("imum")), "a bound on a float");
            check(
                schema["pattern"].as_str().is_none_or(|text| text.starts_with('^') && text.ends_with('$')),
                "no anchors",
            );
        }
    }
    let named =
        ["properties", "$defs"].into_iter().filter_map(|key| schema[key].as_object()).flat_map(|map| map.values());
    let listed = ["anyOf", "prefixItems"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    let single = [&schema["items"], &schema["additionalProperties"]].into_iter().filter(|child| child.is_object());
    named.chain(listed).chain(single).for_each(|child| assert_taken(dialect, child, name));
}

/// Whether a model that keeps to `adapted` may still make this fault.
fn is_left_to_us(code: Code, adapted: &Adapted) -> bool {
    let moved = |keywords: &[&str]| adapted.moved().iter().any(|moved| keywords.contains(&&*moved.keyword));
    match code {
        Code::MissingField => moved(&["if", "allOf"]),
        Code::NotAllowed => moved(&["propertyNames"]),
        Code::OutOfRange | Code::Length | Code::Empty | Code::Pattern | Code::Format | Code::NotUnique => true,
        _ => code.kind() != Kind::Malformed && code != Code::Order,
    }
}

#[derive(Default)]
struct Refused(BTreeMap<Dialect, Vec<&'static str>>);

impl Visitor for Refused {
    fn visit<T: Sample>(&mut self, name: &'static str, facts: &Facts) {
        let (definition, mut rng) = (Definition::of::<T, _>(facts).unwrap(), Rng::with_seed(7));
        for dialect in DIALECTS {
            let Ok(adapted) = dialect.for_text(&definition) else {
                self.0.entry(dialect).or_default().push(name);
                continue;
            };
            let schema = adapted.schema().as_value();
            assert!(
                schema["type"] == "object" && schema["anyOf"].is_null() && !schema.to_string().contains("x-contract"),
                "{name}"
            );
            if dialect != Dialect::Mcp {
                assert_taken(dialect, schema, name);
            }
            let (generator, wire) = (Generator::new(schema), Wire::new(Provider::OpenAiChat, "model").dialect(dialect));
            for document in (0..cases(20))
                .map(|_| generator.valid(&mut rng))
                .filter(|document| generator.validator.is_valid(document))
            {
                let response =
                    json!({ "choices": [{ "message": { "content": document.to_string() }, "finish_reason": "stop" }] });
                let model = |request: &Request| wire.decode(request, 200, response.to_string().as_bytes());
                match T::request("Go.").context(facts).policy(Policy::default().refuse(Kind::Malformed)).run(model) {
                    Ok(_) => {}
                    Err(Error::Refused(refusal)) => {
                        let mut faults = refusal.rejection().faults().iter();
                        assert!(
                            faults.all(|fault| is_left_to_us(fault.code(), &adapted)),
                            "{dialect}, {name}: {document}\n{}",
                            refusal.rejection()
                        );
                    }
                    Err(error) => panic!("{error}"),
                }
            }
        }
    }
}

#[test]
fn every_contract_is_taken_or_refused_up_front() {
    let mut refused = Refused::default();
    visit_all(&mut refused);
    let refused: Vec<_> = refused.0.iter().map(|(dialect, names)| format!("{dialect}: {}", names.join(" "))).collect();
    // Each has a map, free-form JSON, a tuple of different types, or recursion that the provider lacks.
    let expected = [
        "Anthropic: Maps Numbered Tuples FreeForm Foreign External Adjacent Tree Expr Folder Twins Page<Row> Page<Internal> \
         Links BTreeMap<String, Level>",
        "OpenAI: Maps Numbered Tuples FreeForm External Adjacent Folder Links BTreeMap<String, Level>",
        "Gemini: Tree Expr Folder Twins",
        "llama.cpp: Tuples External Adjacent",
    ];
    assert_eq!(refused, expected);
}

fn adapt<T: Contract + Decode>(dialect: Dialect) -> Result<Value, String> {
    let adapted = dialect.for_text(&Definition::of::<T, _>(&()).unwrap());
    adapted.map(|adapted| adapted.schema().as_value().clone()).map_err(|error| error.to_string())
}

#[derive(Debug, Contract)]
#[contract(order(evidence, stars))]
struct Rating {
    title: Option<String>,
    evidence: Option<String>,
    /// How good it is.
    #[contract(range(min = 1, max = 5))]
    stars: u8,
    #[contract(length(min = 2), unique, inner(pattern(r"\bx")))]
    tags: Option<Vec<String>>,
}

#[test]
fn what_moves_is_said_in_words_and_listed() {
    let adapted = Dialect::Anthropic.for_tool(&Definition::of::<Rating, _>(&()).unwrap()).unwrap();
    let properties = &adapted.schema().as_value()["properties"];
    assert_eq!(
        properties["stars"],
        json!({ "type": "integer", "description": "How good it is.\nMust be at least 1, at most 5." })
    );
    assert_eq!(
        properties["tags"]["description"],
        "Must be at least 2 items, no repeats.\nLeave this key out in place of null."
    );
    assert_eq!(properties["tags"]["minItems"], 1);
    let moved: Vec<_> = adapted
        .moved()
        .iter()
        .map(|moved| format!("{}/{}", moved.at, moved.keyword).replace("/properties", ""))
        .collect();
    assert_eq!(
        moved,
        ["/stars/minimum", "/stars/maximum", "/tags/items/pattern", "/tags/minItems", "/tags/uniqueItems"]
    );
}

#[test]
fn an_optional_key_that_must_come_early_is_required() {
    let required = DIALECTS.map(|dialect| adapt::<Rating>(dialect).unwrap()["required"].take());
    let all = ["title", "evidence", "stars", "tags"];
    assert_eq!(required, [json!(all[..3]), json!(all), json!(["stars"]), json!(all[1..3]), json!(["stars"])]);
    assert_has(
        adapt::<Rating>(Dialect::Mcp).unwrap()["description"].as_str().unwrap(),
        r#"in this order: "evidence", "stars""#,
    );
}

#[derive(Debug, Contract)]
struct Node {
    /// Its parts.
    kids: Vec<Node>,
    scores: BTreeMap<String, u8>,
}

#[derive(Debug, Contract)]
struct Chain {
    next: Option<Box<Chain>>,
}

#[test]
fn what_cannot_be_expressed_is_named_with_a_way_out() {
    assert_has(
        &adapt::<Node>(Dialect::OpenAi).unwrap_err(),
        "OpenAI cannot take `Node`: /properties/scores is a map; make it a list of pairs",
    );
    assert_has(&adapt::<Node>(Dialect::Gemini).unwrap_err(), "`Node` holds itself through required keys");
    assert_has(&adapt::<Chain>(Dialect::Anthropic).unwrap_err(), "`Chain` holds itself");
    assert_has(&adapt::<Vec<Value>>(Dialect::Anthropic).unwrap_err(), "/properties/value/items is free-form JSON");
    assert_has(&adapt::<Vec<(u8, bool)>>(Dialect::LlamaCpp).unwrap_err(), "a tuple of different types");
    assert!(adapt::<Chain>(Dialect::Gemini).is_ok());
}

#[derive(Debug, Contract)]
#[contract(context(Vec<String>))]
struct Pick {
    #[contract(one_of(ctx))]
    name: String,
}

#[test]
fn openais_limits_are_checked_before_sending() {
    type Three<T> = Vec<Vec<Vec<T>>>;
    assert!(adapt::<Three<Three<Three<u8>>>>(Dialect::OpenAi).is_ok());
    assert_has(
        &adapt::<Vec<Three<Three<Three<u8>>>>>(Dialect::OpenAi).unwrap_err(),
        "11 levels of nesting, where the limit is 10",
    );

    let pick = |count: usize, width: usize| {
        let names: Vec<_> = (0..count).map(|number| format!("{number:width$}")).collect();
        Dialect::OpenAi.for_text(&Definition::of::<Pick, _>(&names).unwrap()).err().map(|error| error.problem)
    };
    assert_eq!([pick(1000, 4), pick(250, 100)], [None, None]);
    assert_has(&pick(1001, 4).unwrap(), "1001 enum values");
    assert_has(&pick(251, 100).unwrap(), "25100 characters in one enum");
    assert_has(&pick(200, 1000).unwrap(), "characters of names and values");
    assert_has(&pick(0, 0).unwrap(), "`one_of` allows no value at /properties/name");
}

macro_rules! optional_fields {
    ($($name:ident)*) => {$(
        #[derive(Debug, Default, Contract)]
        #[serde(default)]
        struct $name { a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8 }
    )*};
}

optional_fields!(First Second Third Fourth Fifth Sixth);

#[derive(Debug, Tools)]
#[expect(dead_code, reason = "it is never called")]
enum Six {
    First(First),
    Second(Second),
    Third(Third),
    Fourth(Fourth),
    Fifth(Fifth),
    Sixth(Sixth),
}

#[test]
fn anthropics_limits_are_summed_over_a_request() {
    let definitions = Six::definitions().unwrap();
    let sent = |count: usize| {
        let tools = Dialect::Anthropic.for_tools(&definitions[..count]).unwrap();
        let strict = tools.iter().filter(|tool| tool.is_strict());
        strict.map(|tool| (tool.optional_properties(), tool.union_properties())).collect::<Vec<_>>()
    };
    assert_eq!(sent(1), [(8, 0)]);
    assert_eq!(sent(4), [(0, 8), (0, 8), (8, 0), (8, 0)]);
    assert_eq!(sent(6), [(8, 0); 3]);
}

#[test]
fn a_tool_that_strict_mode_cannot_take_goes_without_it_and_is_checked_in_full() {
    #[derive(Debug, Contract)]
    struct Tag {
        #[contract(inner(range(max = 9)))]
        counts: BTreeMap<String, u8>,
        extra: Value,
        due: Option<Option<String>>,
        pair: (u8, bool),
    }
    #[derive(Debug, Contract)]
    struct Ping {}
    #[derive(Debug, Tools)]
    #[expect(dead_code, reason = "only the verdict is looked at")]
    enum Action {
        Tag(Tag),
        Ping(Ping),
    }
    let exchange = Action::request("Go.").start().unwrap();
    for (provider, at, schema) in [
        (Provider::Anthropic, "", "input_schema"),
        (Provider::OpenAi, "", "parameters"),
        (Provider::OpenAiChat, "/function", "parameters"),
    ] {
        let body: Value =
            serde_json::from_str(&Wire::new(provider, "model").encode(exchange.request()).unwrap()).unwrap();
        let [tag, ping] = [0, 1].map(|index| body["tools"][index].pointer(at).unwrap());
        assert_eq!((tag["strict"] == true, ping["strict"] == true), (false, true), "{body}");
        assert_eq!(tag[schema]["required"], json!(["counts", "extra", "pair"]));
        assert_eq!(tag[schema]["properties"]["counts"]["additionalProperties"]["type"], "integer");
    }
    let call = contract_core::Call::new("1", "Tag", r#"{"counts": {"a": 10}, "extra": 1, "pair": [1, true]}"#);
    assert_has(&Action::check_call(call, "tool_use").unwrap_err().to_string(), "/counts/a");
}

#[derive(Debug, Contract)]
#[contract(context(Vec<String>))]
struct Picks {
    #[contract(inner(one_of(ctx)))]
    names: Vec<String>,
}

#[test]
fn a_list_with_nothing_to_choose_from_is_asked_for_as_empty() {
    let adapted = Dialect::OpenAi.for_text(&Definition::of::<Picks, _>(&Vec::new()).unwrap()).unwrap();
    let expected = json!({ "type": "array", "items": { "type": "string" }, "maxItems": 0 });
    assert_eq!(adapted.schema().as_value()["properties"]["names"], expected);
}

#[test]
fn openai_is_told_in_words_of_values_that_need_an_escape() {
    for (odd, words) in [("12\" pipe", r#""12\" pipe""#), ("two\nlines", r#""two\nlines""#)] {
        let definition = Definition::of::<Pick, _>(&vec!["plain".to_owned(), odd.to_owned()]).unwrap();
        let name =
            |dialect: Dialect| dialect.for_text(&definition).unwrap().schema().as_value()["properties"]["name"].clone();
        let description = format!(r#"Must be one of "plain", {words}."#);
        assert_eq!(name(Dialect::OpenAi), json!({ "type": "string", "description": description }));
        assert_eq!(name(Dialect::Anthropic)["enum"], json!(["plain", odd]));
    }
}

#[test]
fn anthropics_two_budgets_are_both_used_before_a_contract_is_refused() {
    #[derive(Debug, Contract)]
    struct Wide {
        first: First,
        second: Second,
        third: Third,
        fourth: Fourth,
        last: u8,
    }

    let adapted = Dialect::Anthropic.for_text(&Definition::of::<Wide, _>(&()).unwrap()).unwrap();
    assert_eq!((adapted.optional_properties(), adapted.union_properties()), (16, 16));
    let schema = adapted.schema().as_value();
    assert_taken(Dialect::Anthropic, schema, "Wide");
    let third = &schema["properties"]["third"];
    assert_eq!((&third["required"], &third["properties"]["d"]["type"]), (&json!([]), &json!("integer")));
    assert_has(third["properties"]["d"]["description"].as_str().unwrap(), "at most 255.\nLeave this key out");
}

#[test]
fn a_foreign_map_is_never_closed() {
    #[derive(Debug, Deserialize, JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Labelled<M> {
        name: String,
        #[serde(flatten)]
        labels: M,
    }

    #[derive(Debug, Contract)]
    struct Holder<F: DeserializeOwned + JsonSchema + 'static> {
        #[contract(serde)]
        foreign: F,
    }

    for dialect in [Dialect::Anthropic, Dialect::OpenAi] {
        let refusals = [
            adapt::<Holder<Labelled<BTreeMap<String, u8>>>>(dialect),
            adapt::<Holder<Labelled<BTreeMap<String, Value>>>>(dialect),
        ];
        refusals.into_iter().for_each(|refusal| assert_has(&refusal.unwrap_err(), "/properties/foreign is a map"));
    }
    let numbered = adapt::<Holder<BTreeMap<u8, bool>>>(Dialect::Gemini).unwrap();
    assert_eq!(numbered["properties"]["foreign"]["additionalProperties"], json!({ "type": "boolean" }));
}
