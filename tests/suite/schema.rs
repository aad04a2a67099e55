//! What a model is shown: the schema, and the prompt that is drawn from it.

#![allow(dead_code, reason = "the contracts here are only described")]

use contract_core::{Contract, Decode};
use serde_json::{Value, json};

use crate::contracts::{
    Chrono, Empty, Expr, Folder, FreeForm, Level, Lists, Maps, Money, Numbered, Ordered, Page, Row, Span, Tree, Twins,
    Wide,
};
use crate::support::assert_has;

fn schema<T: Contract + Decode>() -> Value {
    T::schema().into()
}

#[test]
fn properties_are_in_the_order_to_write_them() {
    let schema = schema::<Ordered>();
    assert_eq!(schema["properties"].as_object().unwrap().keys().collect::<Vec<_>>(), ["why", "free", "hint", "answer"]);
    assert_has(&Ordered::prompt(), r#"in this order: "why", "hint", "answer""#);
}

#[test]
fn integers_state_their_limits_and_no_format() {
    assert_eq!(schema::<Wide>()["properties"]["a"], json!({"type": "integer", "minimum": 0, "maximum": u64::MAX}));
}

#[test]
fn a_free_form_value_is_never_the_schema_true() {
    assert_eq!(schema::<FreeForm>()["properties"]["any"], json!({}));
}

#[test]
fn docs_become_descriptions_beside_inlined_types() {
    #[derive(Contract)]
    #[doc = concat!("From a ", "macro.")]
    struct Subject {
        /// How much.
        level: Option<Level>,
    }
    let expected = json!({
        "description": "How much.\n\"low\": It can wait.",
        "type": ["string", "null"],
        "enum": ["low", "high", "not_sure", null],
    });
    assert_eq!(schema::<Subject>()["properties"]["level"], expected);
    assert_eq!(schema::<Subject>()["description"], "From a macro.");
}

#[test]
fn types_of_one_name_have_a_definition_each() {
    assert_eq!(schema::<Twins>()["$defs"].as_object().unwrap().keys().collect::<Vec<_>>(), ["Tree", "Tree2"]);
}

#[test]
fn each_instance_of_a_generic_has_its_own_schema_and_a_legal_name() {
    assert_ne!(schema::<Page<Row>>(), schema::<Page<Level>>());
    assert_eq!(Page::<Row>::contract_name(), "Page");
}

#[test]
fn a_recursive_root_is_described_once() {
    let expected = r#"A heading and what lies under it.

Reply with only the JSON object: no prose, no code fence. Its type is called Tree. Its keys:
- "name" (string, not empty)
- "kids" (array, each item [of type Tree])"#;
    assert_eq!(Tree::prompt(), expected);
    assert_eq!(Expr::prompt().matches(r#""op" (exactly "sum")"#).count(), 1);
    assert_has(&Folder::prompt(), r#"- "Folder" (of type Folder, or null)"#);
    assert_has(&Twins::prompt(), "\nType Tree2 (object)\n- \"left\" (of type Tree2, or null)");
}

#[test]
fn the_rules_of_a_root_lists_items_are_told() {
    assert_has(&Vec::<Span>::prompt(), "Rule: <first> must not come after <last>.");
}

#[test]
fn bounds_and_our_own_patterns_are_told_in_words() {
    assert_has(&Lists::prompt(), r#""fixed" (array, exactly 2 items, each item [boolean])"#);
    assert_has(&Maps::prompt(), r#"with keys one of "low", "high", "not_sure""#);
    assert_has(&Empty::prompt(), "It has no keys.");
    for prompt in [Chrono::prompt(), Money::prompt(), Numbered::prompt()] {
        assert!(!prompt.contains("[0-9]"), "{prompt}");
    }
}

#[test]
fn the_prompt_leaves_out_nothing_that_was_said() {
    #[derive(Contract)]
    #[serde(untagged)]
    enum Age {
        Years(u8),
        /// The text does not say.
        Unknown,
    }

    #[derive(PartialEq, Eq, PartialOrd, Ord, Contract)]
    enum Meal {
        /// Before noon.
        Early,
    }

    #[derive(Contract)]
    struct Subject {
        age: Age,
        meals: std::collections::BTreeMap<Meal, bool>,
        #[contract(range(max = 4294967296))]
        bytes: u64,
        #[contract(one_of([""; 0]))]
        owner: Option<String>,
    }
    for part in ["(null): The text does not say.", "Before noon.", "at most 4294967296", "no value is allowed, or null"]
    {
        assert_has(&Subject::prompt(), part);
    }
}
