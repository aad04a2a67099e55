//! JSON Schema can say one thing in several ways. These steps choose the way that providers read.
//! Each changes one schema, and not its children.

use schemars::Schema;
use serde_json::{Value, json};

use crate::schema::Edit;

/// Gives unions, references, maps and decimals one spelling each. Foreign schemas need this most.
pub fn normalize(schema: &mut Schema) {
    if let Some(branches) = schema.take("oneOf") {
        schema.insert("anyOf".into(), branches);
    }
    if let Some([Value::Object(only)]) = schema.get("allOf").and_then(Value::as_array).map(Vec::as_slice)
        && only.contains_key("$ref")
    {
        let only = only.clone();
        schema.take("allOf");
        schema.ensure_object().extend(only);
    }
    if schema.get("anyOf").is_some() && schema.get("properties").is_none() {
        schema.take("type");
    }
    // A map's values, under the one keyword that providers read.
    if let Some(Value::Object(patterns)) = schema.take("patternProperties") {
        let (patterns, mut values): (Vec<_>, Vec<_>) = patterns.into_iter().unzip();
        let values = if values.len() == 1 { values.remove(0) } else { json!({ "anyOf": values }) };
        schema.insert("additionalProperties".into(), values);
        if schema.get("properties").is_none() {
            schema.insert("propertyNames".into(), json!({ "pattern": patterns.join("|") }));
        }
    }
    // `enum` and `const` may be moved into the description, so the type must be stated too.
    let listed = schema.get("enum").and_then(Value::as_array).map(Vec::as_slice);
    if listed.or(schema.get("const").map(std::slice::from_ref)).is_some_and(|all| all.iter().all(Value::is_string)) {
        schema.ensure_object().entry("type").or_insert("string".into());
    }
    // A decimal may be a number or a string. Asking for the number avoids a union and a pattern.
    if schema.get("pattern").is_some()
        && let Some(Value::Array(types)) = schema.get_mut("type")
        && types.contains(&json!("number"))
        && let Some(string) = types.iter().position(|kind| kind == "string")
    {
        types.remove(string);
        schema.take("pattern");
    }
}

/// Takes `null` out of a list of types, since a branch of its own is the form that all providers read.
/// Returns whether it was there.
pub fn take_null(schema: &mut Schema) -> bool {
    let Some(Value::Array(types)) = schema.get_mut("type") else { return false };
    let nullable = types.len() > 1 && types.contains(&json!("null"));
    types.retain(|kind| !nullable || kind != "null");
    if let [only] = &types[..] {
        let only = only.clone();
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !nullable || !value.is_null());
    }
    nullable
}

/// Turns a tuple into a list of fixed length. Returns `false` if its items differ, so that only words keep their order.
pub fn tuple_as_list(schema: &mut Schema) -> bool {
    let Some(Value::Array(mut items)) = schema.take("prefixItems") else { return true };
    let docs: Vec<_> = items.iter_mut().map(|item| item.as_object_mut()?.shift_remove("description")).collect();
    for (number, doc) in (1..).zip(docs) {
        if let Some(Value::String(doc)) = doc {
            schema.note(&format!("Item {number}: {doc}"));
        }
    }
    let written = Value::from(&items[..]);
    items.dedup();
    let alike = items.len() <= 1;
    if !alike {
        schema.note(&format!("Its items are, in this order: {written}."));
        items = vec![json!({ "anyOf": items })];
    }
    schema.ensure_object().extend(items.pop().map(|item| ("items".to_owned(), item)));
    alike
}
