//! A contract inside frameworks that speak serde and schemars.

use contract_core::{Checked, Contract};
use contract_examples::{Desk, Review, Ticket};
use rust_decimal::Decimal;
use schemars::{JsonSchema, schema_for};
use serde::{Deserialize, Serialize};
use serde_json::{from_str, from_value, json};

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
    let text = r#"{"tree":{"price": 1234567890.1234567890120, "kids": []}}"#;
    let envelope: Envelope = from_str(text).unwrap();
    assert_eq!(envelope.tree.price.to_string(), "1234567890.1234567890120");
    assert_eq!(serde_json::to_string(&envelope).unwrap(), text);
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
