//! Contracts from a JSON Schema. Their agreement with derived ones is in `agreement.rs`.

use contract_core::journal::Cases;
use contract_core::provider::{Dialect, Provider, Wire};
use contract_core::stream::{Event, Text};
use contract_core::{Call, Dynamic, DynamicError, Journal, Reply, Script, ToolList};
use serde_json::{Map, Value, json};

use crate::support::{assert_has, found, nested};

const DRAFT_4: &str = "http://json-schema.org/draft-04/schema#";
const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

#[track_caller]
fn contract(schema: Value) -> Dynamic {
    Dynamic::new("form", schema).unwrap()
}

#[track_caller]
fn refusal(schema: Value) -> String {
    Dynamic::new("form", schema).unwrap_err().to_string()
}

fn form(key: &str) -> Value {
    json!({ "type": "object", "properties": { key: { "type": "integer" }, "note": { "type": "string" } }, "required": [key] })
}

/// What an exchange makes of a model that only ever gives `reply`.
fn exchanged(contract: &Dynamic, reply: &Value) -> Option<Value> {
    let model = Script::new().say(reply.to_string()).say(reply.to_string());
    contract.request("Go.").run(&model).ok().map(|accepted| accepted.value)
}

/// Definitions `0` to `length`, each but the last made from a reference to the next.
fn chain(length: usize, link: impl Fn(Value) -> Value) -> Value {
    let to = |index: usize| json!({ "$ref": format!("#/$defs/{index}") });
    let mut defs: Map<_, _> = (0..length).map(|index| (index.to_string(), link(to(index + 1)))).collect();
    defs.insert(length.to_string(), json!({ "type": "integer" }));
    json!({ "$ref": "#/$defs/0", "$defs": defs })
}

#[test]
fn faults_have_our_codes_and_paths() {
    let contract = contract(json!({
        "properties": { "day": { "format": "date" }, "rows": { "items": { "required": ["a/b", "c"] } } },
        "additionalProperties": false,
    }));
    let faults = |raw| found(contract.check(raw, "stop"));
    assert_eq!(
        faults(r#"{"day": "2027-02-30", "rows": [{}], "x": 1}"#),
        ["format /day", "missing_field /rows/0/a~1b", "missing_field /rows/0/c", "unknown_field /x"]
    );
    assert_eq!(faults(r#"{"day": 1, "day": 1}"#), ["duplicate_key /day"]);
    assert_eq!(faults("{} and more"), ["not_json"]);
    assert_eq!(found(contract.check("{}", "max_tokens")), ["truncated"]);
    let many = contract.check(&json!({ "rows": vec![json!({}); 40] }).to_string(), "stop").unwrap_err();
    assert_eq!((many.faults().len(), many.omitted()), (50, 30));
}

#[test]
fn a_schema_is_judged_and_shown_by_its_own_draft() {
    let contract = contract(json!({
        "$schema": DRAFT_4,
        "$ref": "#/definitions/row",
        "definitions": {
            "row": { "type": "object", "properties": { "n": { "$ref": "#/definitions/n", "maximum": 1 } } },
            "n": { "type": "number", "minimum": 0, "exclusiveMinimum": true },
        },
    }));
    assert_eq!(found(contract.check(r#"{"n": 0}"#, "stop")), ["out_of_range /n"]);
    assert!(contract.check(r#"{"n": 2}"#, "stop").is_ok());
    assert_has(contract.prompt(), "Its keys:\n- \"n\", optional (of type n)\nType n (number, greater than 0)");
    let adapted = Dialect::OpenAi.for_text(&contract.definition()).unwrap();
    assert_eq!(
        adapted.schema().as_value()["properties"]["n"],
        json!({ "anyOf": [{ "$ref": "#/$defs/n" }, { "type": "null" }] })
    );
    assert_eq!(adapted.schema().as_value()["$defs"]["n"], json!({ "type": "number", "exclusiveMinimum": 0 }));
}

#[test]
fn bad_names_and_schemas_are_clear_errors() {
    for name in ["", "two words", "9lives", "a.b", &"a".repeat(65)] {
        assert_eq!(Dynamic::new(name, true).unwrap_err(), DynamicError::Name(name.to_owned()));
    }
    assert_has(&refusal(json!(3)), "must be an object");
    assert_has(&refusal(json!({ "properties": { "a": { "type": "text" } } })), "#/properties/a/type");
    assert_has(&refusal(json!({ "pattern": "(?=a)b" })), "look-around");
    assert_has(&refusal(json!({ "$ref": "#/nowhere" })), "must point inside");
    assert_has(&refusal(json!({ "anyOf": [{ "$ref": "#" }] })), "refers to itself");
    assert_has(&refusal(json!({ "description": "a".repeat(1 << 20) })), "bytes");
    assert_has(&refusal((0..101).fold(json!({}), |inner, _| json!({ "items": inner }))), "100 levels");
    assert_has(&refusal(chain(40, |next| next)), "over 32 references");
    assert_has(&refusal(chain(14, |next| json!({ "allOf": [next, next] }))), "schemas to one value");
    let closed = |inner, _| json!({ "allOf": [{ "properties": { "a": inner } }], "unevaluatedProperties": false });
    assert_has(&refusal((0..9).fold(json!({}), closed)), "unevaluated");
}

#[test]
fn a_reference_is_not_read_from_the_disk() {
    let path = std::env::temp_dir().join(format!("contract-dynamic-{}.json", std::process::id()));
    std::fs::write(&path, "{}").unwrap();
    let refusal = refusal(json!({ "$ref": url::Url::from_file_path(&path).unwrap().as_str() }));
    std::fs::remove_file(path).unwrap();
    assert_has(&refusal, "nothing is fetched");
}

#[test]
fn a_recursive_union_costs_no_exponential_time() {
    for keyword in ["anyOf", "oneOf", "allOf"] {
        let form = |other: &str| json!({ "type": "object", "properties": { "a": { "$ref": "#" }, other: false } });
        let contract = contract(json!({ keyword: [form("b"), form("c")] }));
        let reply = nested(r#"{"a":"#, "1", "}", 100);
        assert!(contract.check(&reply, "stop").is_err());
        assert_eq!(exchanged(&contract, &serde_json::from_str(&reply).unwrap()), None);
    }
    let backtracking = contract(json!({ "pattern": "^(a+)+$" }));
    assert_eq!(found(backtracking.check(&format!("\"{}b\"", "a".repeat(5000)), "stop")), ["pattern"]);
}

#[test]
fn long_chains_leave_a_reply_less_depth() {
    let mut schema = chain(28, |next| next);
    schema["$defs"]["28"] = json!({ "type": "array", "items": { "$ref": "#" } });
    let contract = contract(schema);
    assert!(contract.check(&nested("[", "", "]", 16), "stop").is_ok());
    assert_eq!(found(contract.check(&nested("[", "1", "]", 16), "stop")), [format!("wrong_type {}", "/0".repeat(16))]);
    assert_eq!(found(contract.check(&nested("[", "", "]", 100), "stop")), ["too_deep"]);
}

#[test]
fn any_schema_has_a_prompt_and_an_answer_from_each_dialect() {
    let schemas = [
        json!(true),
        json!(false),
        json!({ "type": "object", "properties": { "a": true, "b": false, "c": { "$ref": "#" }, "d": { "$ref": "#/properties/a" } } }),
        json!({ "$schema": DRAFT_7, "items": [{ "type": "string" }], "additionalItems": false, "prefixItems": [0] }),
        json!({ "$schema": DRAFT_7, "dependencies": { "a": ["b"], "c": { "required": ["d"] } } }),
        json!({ "$id": "urn:a", "items": { "$ref": "urn:b#n" }, "$defs": { "b": { "$id": "urn:b", "$anchor": "n" } } }),
        json!({ "$dynamicAnchor": "node", "items": { "$dynamicRef": "#node" } }),
        json!({ "patternProperties": {}, "enum": [], "x-contract-order": [[1]] }),
        (0..99).fold(json!({}), |inner, _| json!({ "items": inner })),
        chain(60, |next| json!({ "type": "object", "properties": { "a": next, "b": next } })),
        chain(1500, |next| json!({ "type": "array", "items": next })),
    ];
    for schema in schemas {
        let contract = contract(schema.clone());
        assert_eq!(contract.schema().as_value(), &schema);
        assert_has(contract.prompt(), "Reply with only the JSON");
        for dialect in [Dialect::Anthropic, Dialect::OpenAi, Dialect::Gemini, Dialect::LlamaCpp, Dialect::Mcp] {
            match dialect.for_text(&contract.definition()) {
                Ok(adapted) => assert_eq!(adapted.schema().as_value()["type"], "object"),
                Err(error) => assert_ne!(dialect, Dialect::Mcp, "{error}"),
            }
        }
    }
}

#[test]
fn an_exchange_drops_only_the_nulls_that_a_dialect_forces() {
    let text = json!({ "type": "string" });
    let contract = contract(json!({
        "type": "object",
        "properties": { "note": text, "due": { "type": ["string", "null"] }, "rows": { "items": { "$ref": "#/$defs/row" } } },
        "$defs": { "row": { "oneOf": [
            { "properties": { "kind": { "const": "a" }, "x": text }, "required": ["kind"] },
            { "properties": { "kind": { "const": "b" }, "x": { "type": "null" }, "y": text }, "required": ["kind", "x"] },
        ] } },
    }));
    let rows = json!([{ "kind": "a", "x": null }, { "kind": "b", "x": null, "y": null }]);
    let reply = json!({ "note": null, "due": null, "other": null, "rows": rows });
    let kept = json!({ "due": null, "other": null, "rows": [{ "kind": "a" }, { "kind": "b", "x": null }] });
    assert_eq!(exchanged(&contract, &reply), Some(kept));
    assert_eq!(found(contract.check(r#"{"note": null}"#, "stop")), ["wrong_type /note"]);
    assert_eq!(exchanged(&contract, &json!({ "rows": [{ "kind": null }] })), None);
}

#[test]
fn a_root_that_is_no_object_may_come_wrapped() {
    let contract = contract(json!({ "type": "array", "items": form("age") }));
    assert!(Dialect::OpenAi.for_text(&contract.definition()).unwrap().is_wrapped());
    assert_eq!(exchanged(&contract, &json!({ "value": [{ "age": 3, "note": null }] })), Some(json!([{ "age": 3 }])));
}

#[test]
fn two_contracts_of_one_name_share_nothing() {
    for key in ["age", "size"] {
        let contract = contract(form(key)).description(format!("Give the {key}."));
        assert!(contract.prompt().starts_with(&format!("Give the {key}.")));
        assert_eq!(contract.check(r#"{"age": 3}"#, "stop").is_ok(), key == "age");
        let adapted = Dialect::OpenAi.for_text(&contract.definition()).unwrap();
        assert_eq!(adapted.schema().as_value()["required"], json!([key, "note"]));
    }
}

#[test]
fn a_cut_reply_is_asked_for_again_only_if_it_can_lose_no_items() {
    for (part, calls) in [(form("age"), 2), (json!({ "type": "array" }), 1)] {
        let schema = json!({ "properties": { "a": { "$ref": "#/definitions/a" } }, "definitions": { "a": part } });
        let model = Script::new().reply(Reply::new(r#"{"a": "#, "max_tokens")).say("{}");
        let outcome = contract(schema).request("Go.").run(&model);
        assert_eq!((outcome.is_ok(), model.requests().len()), (calls == 2, calls));
    }
}

#[test]
fn it_is_repaired_streamed_journalled_and_replayed() {
    fn shared<T: Clone + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let age = shared(contract(form("age")));
    let path = std::env::temp_dir().join(format!("contract-dynamic-{}.jsonl", std::process::id()));
    let journal = Journal::open(&path).unwrap();
    let ask = || age.request("Fill it in.").journal(&journal);
    let call = Reply::calling([Call::new("1", "form", r#"{"age": 3}"#)], "tool_use");
    let script = || Script::new().say(r#"{"size": 3}"#).reply(call.clone());

    assert_eq!(ask().run(&script()).unwrap().value, json!({ "age": 3 }));
    let Some(Event::Accepted(streamed)) = ask().stream(&script(), Text::new()).last() else { panic!() };
    assert_eq!((streamed.value, streamed.evidence.attempts().len()), (json!({ "age": 3 }), 2));

    let cases = Cases::open(&path).unwrap();
    assert_eq!(cases.replay_dynamic(&age).into_result().unwrap().cases(), 2);
    assert!(cases.replay_dynamic(&contract(form("size"))).into_result().is_err());
    std::fs::remove_file(path).unwrap();
}

#[test]
fn a_tool_goes_without_strict_if_strict_would_change_what_it_can_be_told() {
    let keys = [
        ("plain", json!({ "type": "string" })),
        ("defaults_to_null", json!({ "type": ["string", "null"], "default": null })),
        ("null_clears", json!({ "type": ["string", "null"] })),
        ("any_keys", json!({ "type": "object", "properties": {} })),
    ];
    let tools = keys.into_iter().fold(ToolList::empty(), |tools, (name, key)| {
        let tool = Dynamic::new(name, json!({ "type": "object", "properties": { "key": key } })).unwrap();
        tools.with_dynamic(&tool, |arguments| arguments).unwrap()
    });
    let exchange = tools.turn("Go.").start().unwrap();
    let loose = Wire::new(Provider::OpenAi, "model").non_strict_tools(exchange.request()).unwrap();
    assert_eq!(loose, ["null_clears", "any_keys"]);
}
