//! Optional keys. The full schema lets one be absent or null, and a provider may need one form only.

use schemars::Schema;
use serde_json::Value;

use super::Dialect::{self, Anthropic, Gemini, LlamaCpp, Mcp, OpenAi};
use crate::schema::Edit;

/// Makes an object's optional keys required where `dialect` needs that, which leaves the model null
/// for "no value". `orders` has its lists of ordered keys. Each key that Anthropic is to require is
/// counted off `spare_unions`, if that is given.
pub fn require_keys(schema: &mut Schema, dialect: Dialect, orders: &Value, spare_unions: Option<&mut usize>) {
    let Some(properties) = schema.get("properties").and_then(Value::as_object) else { return };
    let keys: Vec<Value> = properties.keys().map(|key| Value::from(&**key)).collect();
    let mut required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let mut require_all_before_a_required_one = |keys: &[Value]| {
        let last = keys.iter().rposition(|key| required.contains(key)).unwrap_or(0);
        required.extend_from_slice(&keys[..last]);
    };
    match dialect {
        OpenAi => required.clone_from(&keys),
        // Claude cannot go back to an optional key that it skipped on its way to a required one.
        Anthropic => match spare_unions {
            None => require_all_before_a_required_one(&keys),
            Some(spare) => {
                let optional = keys.iter().filter(|key| !required.contains(key));
                let nullable: Vec<_> = optional.take(*spare).cloned().collect();
                *spare -= nullable.len();
                required.extend(nullable);
            }
        },
        // llama.cpp's grammar puts required keys first.
        LlamaCpp => orders
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_array)
            .for_each(|keys| require_all_before_a_required_one(keys)),
        Gemini => drop(schema.insert("propertyOrdering".into(), keys.clone().into())),
        Mcp => {}
    }
    schema.insert("required".into(), keys.into_iter().filter(|key| required.contains(key)).collect());
    if dialect.is_strict() {
        schema.insert("additionalProperties".into(), false.into());
    }
}

/// Takes the branch for null out of each optional key, which then no longer counts as a union.
pub fn absent_instead_of_null(schema: &mut Schema) {
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (key, property) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if !required.iter().any(|name| name == key)
            && let Some([only, null]) = property["anyOf"].as_array().map(Vec::as_slice)
            && null["type"] == "null"
            && let Ok(mut only) = Schema::try_from(only.clone())
        {
            property["description"].as_str().into_iter().for_each(|text| only.note(text));
            only.note("Leave this key out in place of null.");
            *property = only.into();
        }
    }
}
