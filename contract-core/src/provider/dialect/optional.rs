//! Optional keys. The full schema lets one be absent or null, and a provider may need one form only.
//! A patch is a key for which the two differ, so it needs both.

use schemars::Schema;
use serde_json::{Value, json};

use super::Dialect::{self, Anthropic, Gemini, LlamaCpp, Mcp, OpenAi};
use super::budget::is_required;
use crate::schema::{Edit, PATCH, children_mut};

/// The keys of an object that are patches. Their marks are removed.
pub fn take_patches(schema: &mut Schema) -> Vec<String> {
    children_mut(schema).filter_map(|(step, child)| child.take(PATCH).and(step.property()).map(str::to_owned)).collect()
}

pub fn optional_keys(schema: &Schema) -> Vec<String> {
    let keys = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(|properties| properties.keys());
    keys.filter(|key| !is_required(schema.as_value(), key)).cloned().collect()
}

/// Whether null may mean more than "not given" at this optional key of another's schema, as in a tool that clears a field.
pub fn may_be_patch(property: &Value) -> bool {
    names_null(property) && property.get("default") != Some(&Value::Null)
}

/// Leaves the model a way to give no value for those of the `optional` keys that have been made required.
pub fn allow_null_if_required(schema: &mut Schema, optional: &[String]) {
    let forced: Vec<_> = optional.iter().filter(|key| is_required(schema.as_value(), key)).collect();
    for (key, property) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if forced.contains(&key)
            && !names_null(property)
            && let Ok(only) = Schema::try_from(property.clone())
        {
            *property = only.or_null_branch().into();
        }
    }
}

fn names_null(schema: &Value) -> bool {
    let list = |keyword| schema[keyword].as_array().into_iter().flatten();
    schema["type"] == "null"
        || list("type").any(|kind| kind == "null")
        || list("anyOf").chain(list("oneOf")).any(names_null)
}

/// Makes an object's optional keys required where `dialect` needs that, which leaves the model null
/// for "no value". `orders` has its lists of ordered keys. Each key that Anthropic is to require is
/// counted off `spare_unions`, if that is given. One of the `patches` is required only if `dialect` has no other way.
pub fn require_keys(
    schema: &mut Schema,
    dialect: Dialect,
    orders: &Value,
    patches: &[String],
    spare_unions: Option<&mut usize>,
) {
    let Some(properties) = schema.get("properties").and_then(Value::as_object) else { return };
    let keys: Vec<Value> = properties.keys().map(|key| Value::from(&**key)).collect();
    let plain: Vec<_> = keys.iter().filter(|&key| !patches.iter().any(|patch| key == patch)).cloned().collect();
    let mut required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    let mut require_all_before_a_required_one = |keys: &[Value]| {
        let last = keys.iter().rposition(|key| required.contains(key)).unwrap_or(0);
        required.extend_from_slice(&keys[..last]);
    };
    match dialect {
        OpenAi => required.clone_from(&keys),
        // Claude cannot go back to an optional key that it skipped on its way to a required one.
        Anthropic => match spare_unions {
            None => require_all_before_a_required_one(&plain),
            Some(spare) => {
                let optional = plain.iter().filter(|key| !required.contains(key));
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

/// Takes the branch for null out of each optional key but the `patches`, so that it counts against one limit only.
pub fn absent_instead_of_null(schema: &mut Schema, patches: &[String]) {
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (key, property) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if !required.iter().any(|name| name == key)
            && !patches.contains(key)
            && let Some([rest @ .., null]) = property["anyOf"].as_array().map(Vec::as_slice)
            && null["type"] == "null"
            && !rest.is_empty()
            && let Ok(mut only) =
                Schema::try_from(if let [only] = rest { only.clone() } else { json!({ "anyOf": rest }) })
        {
            property["description"].as_str().into_iter().for_each(|text| only.note(text));
            only.note("Leave this key out in place of null.");
            *property = only.into();
        }
    }
}

#[cfg(test)]
mod tests {
    use schemars::json_schema;

    use super::super::{Adapted, Problem, Purpose, Target, rewrite};
    use super::*;
    use crate::schema::ORDER;

    fn adapt(dialect: Dialect, full: &Schema, spare: Option<&mut usize>) -> Result<Adapted, Problem> {
        rewrite::adapt(Target { dialect, purpose: Purpose::Text, drops_nulls: false }, full, spare)
    }

    fn update() -> Schema {
        json_schema!({
            "type": "object",
            "properties": {
                "due": { "type": ["string", "null"], PATCH: true },
                "note": { "type": ["string", "null"] },
                "id": { "type": "integer" },
            },
            "required": ["id"],
        })
    }

    #[test]
    fn a_patch_stays_optional_and_nullable() {
        let budgets = [(Anthropic, Some(0)), (Anthropic, Some(16))];
        for (dialect, mut spare) in [Anthropic, Gemini, LlamaCpp, Mcp].map(|to| (to, None)).into_iter().chain(budgets) {
            let schema = adapt(dialect, &update(), spare.as_mut()).unwrap().schema.to_value();
            assert!(!schema["required"].as_array().unwrap().contains(&json!("due")), "{schema}");
            assert!(schema["properties"]["due"].to_string().contains(r#""null""#), "{schema}");
            assert!(!schema.to_string().contains(PATCH), "{schema}");
        }
    }

    #[test]
    fn a_patch_that_would_be_required_is_refused() {
        let mut ordered = update();
        ordered.insert(ORDER.into(), json!([["due", "id"]]));
        for (dialect, schema) in [(OpenAi, update()), (LlamaCpp, ordered)] {
            let problem = adapt(dialect, &schema, None).unwrap_err();
            assert_eq!(problem.patch_key.as_deref(), Some("/properties/due"));
            assert!(problem.text.starts_with("/properties/due means one thing when absent"));
        }
    }
}
