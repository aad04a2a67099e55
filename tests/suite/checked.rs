//! A contract inside frameworks that speak serde and schemars.

use contract_core::{Call, Checked, Contract, Tools};
use contract_examples::{Desk, Review, Ticket};
use rust_decimal::Decimal;
use schemars::{JsonSchema, schema_for};
use serde::de::value::MapDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::{from_str, from_value, json, to_string};

use crate::support::{assert_has, found};

#[derive(Debug, Contract)]
struct Node {
    #[contract(range(min = 0))]
    price: Decimal,
    kids: Vec<Node>,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
struct Envelope {
    tree: Checked<Node>,
}

#[test]
fn raw_text_keeps_every_digit_there_and_back() {
    let text = r#"{"tree":{"price":1234567890.1234567890120,"kids":[]}}"#;
    let envelope: Envelope = from_str(text).unwrap();
    assert_eq!(envelope.tree.price.to_string(), "1234567890.1234567890120");
    assert_eq!(to_string(&envelope).unwrap(), text);
}

#[test]
fn the_error_is_the_complaint() {
    let error = from_str::<Envelope>(r#"{"tree": {"price": -1, "kids": [], "kids": []}}"#).unwrap_err().to_string();
    assert_has(&error, "/price: expected a number no less than 0, found -1\n- /kids: this key is given more than once");
}

#[test]
fn it_works_on_a_parsed_value_and_inside_a_tagged_enum() {
    #[derive(Deserialize)]
    #[serde(tag = "tool")]
    enum Tagged {
        Plant { tree: Checked<Node> },
    }
    let Tagged::Plant { tree } = from_str(r#"{"tree": {"price": 2.5, "kids": []}, "tool": "Plant"}"#).unwrap();
    assert_eq!((tree.price.to_string(), tree.kids.len()), ("2.5".to_owned(), 0));
    assert!(from_str::<Tagged>(r#"{"tree": {"price": -2.5, "kids": []}, "tool": "Plant"}"#).is_err());
    assert!(from_value::<Checked<Review>>(json!({ "reasoning": "Fine.", "verdict": "approve" })).is_ok());
    assert!(from_value::<Checked<Review>>(json!({ "verdict": "approve", "reasoning": "Fine." })).is_err());
}

#[test]
fn a_recursive_schema_resolves_inside_another() {
    let validator = jsonschema::validator_for(schema_for!(Envelope).as_value()).unwrap();
    let tree = |price| json!({ "tree": { "price": 1, "kids": [{ "price": price, "kids": [] }] } });
    assert_eq!([1, -1].map(|price| validator.is_valid(&tree(price))), [true, false]);
}

#[test]
fn parsed_arguments_are_held_to_a_context() {
    let desk = Desk::new("I was charged twice.");
    let ticket = |owner| json!({ "category": "billing", "urgency": 2, "owner": owner, "quote": "charged twice" });
    assert_eq!(Ticket::check_parsed(&ticket("bob"), &desk).unwrap().quote.unwrap().span(), 6..19);
    assert_eq!(found(Ticket::check_parsed(&ticket("rob"), &desk)), ["unknown_id /owner"]);
    assert_eq!(found(Checked::<Ticket>::new(&ticket("rob"), &desk)), ["unknown_id /owner"]);
}

const LEAF: &str = "{\n  \"price\": 1234567890.1234567890120,\n  \"kids\": []\n}";

#[test]
fn it_serializes_as_any_other_value_does() {
    #[derive(Deserialize, Serialize)]
    struct Flat {
        id: u8,
        #[serde(flatten)]
        node: Checked<Node>,
    }

    #[derive(Serialize)]
    #[serde(tag = "tool")]
    enum Tagged {
        Plant(Checked<Node>),
    }

    let (node, members) =
        (|| from_str::<Checked<Node>>(LEAF).unwrap(), r#""price":1234567890.1234567890120,"kids":[]"#);
    assert_eq!(to_string(&node()).unwrap(), format!("{{{members}}}"));
    assert_eq!(to_string(&Tagged::Plant(node())).unwrap(), format!(r#"{{"tool":"Plant",{members}}}"#));
    let flat = to_string(&Flat { id: 7, node: node() }).unwrap();
    assert_eq!(flat, format!(r#"{{"id":7,{members}}}"#));
    assert_eq!(from_str::<Flat>(&flat).unwrap().node.price.trunc().to_string(), "1234567890");
}

#[test]
fn serde_jsons_private_key_is_a_key_like_any_other() {
    #[derive(Debug, Deserialize)]
    #[serde(tag = "tool")]
    enum Tagged {
        Plant(#[expect(dead_code, reason = "it is always refused")] Checked<Node>),
    }

    let key = "$serde_json::private::RawValue";
    let at_the_root = json!({ "tool": "Plant", key: LEAF });
    let inside = json!({ "tool": "Plant", "price": 1, "kids": [{ key: LEAF }] });
    for forged in [at_the_root, inside] {
        assert!(from_str::<Tagged>(&forged.to_string()).is_err(), "{forged}");
    }
    let twice = r#"{"tool": "Plant", "price": -1, "price": 1, "kids": []}"#;
    assert_has(&from_str::<Tagged>(twice).unwrap_err().to_string(), "more than once");

    // This deserializer gives its map where serde_json would give the raw text.
    let from_pairs = |pairs: &[(&str, &str)]| {
        Checked::<Review>::deserialize(MapDeserializer::<_, serde_json::Error>::new(pairs.iter().copied()))
    };
    assert!(from_pairs(&[("reasoning", "Fine."), ("verdict", "approve")]).is_ok());
    assert!(from_pairs(&[(key, r#"{"reasoning": "Fine.", "verdict": "approve"}"#)]).is_err());
}

#[derive(Debug, PartialEq, Contract)]
#[serde(rename_all = "snake_case")]
enum Reading {
    Value(u8),
    Missing,
}

#[test]
fn arguments_are_read_with_or_without_the_wrapper_of_a_dialect() {
    #[derive(Debug, PartialEq, Tools)]
    enum Action {
        Read(Reading),
    }

    for arguments in [json!({ "value": { "value": 3 } }), json!({ "value": 3 })] {
        assert_eq!(Reading::check_parsed(&arguments, &()), Ok(Reading::Value(3)));
        let called = Action::check_call(Call::new("1", "Reading", arguments.to_string()), "tool_use");
        assert_eq!(called.unwrap().tool, Action::Read(Reading::Value(3)));
    }
    assert_eq!(found(Reading::check_parsed(&json!({ "value": { "value": 300 } }), &())), ["out_of_range /value/value"]);
    let review = json!({ "value": { "reasoning": "Fine.", "verdict": "approve" } });
    assert!(Review::check_parsed(&review, &()).is_err());
}

#[test]
fn a_union_is_an_object_in_the_schema_and_on_the_way_out() {
    let schema = schema_for!(Checked<Reading>);
    assert_eq!(schema.as_value()["type"], "object");
    let sent = json!(Checked::<Reading>::new(&"missing", &()).unwrap());
    assert!(jsonschema::is_valid(schema.as_value(), &sent), "{sent}");
    let back: Checked<Reading> = from_value(sent.clone()).unwrap();
    assert_eq!((&*back, json!(back)), (&Reading::Missing, sent));
    assert_eq!(json!(from_str::<Checked<Reading>>(r#""missing""#).unwrap()), "missing");
}

#[test]
fn the_schema_tells_of_the_order() {
    let schema = schema_for!(Checked<Review>);
    assert_has(schema.as_value()["description"].as_str().unwrap(), r#"in this order: "reasoning", "verdict""#);
}
