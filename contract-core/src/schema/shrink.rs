//! Whether a value can lose items and still meet its schema.

use serde_json::Value;

use super::{Role, children};

/// Whether `schema` allows, at any depth, a list or a map of no fixed size, or free-form JSON.
pub(crate) fn can_lose_items(schema: &Value) -> bool {
    can_shrink(schema, false)
}

/// `typed_by_parent` tells that `schema` is a branch of a schema that gives the type.
fn can_shrink(schema: &Value, typed_by_parent: bool) -> bool {
    let has = |keyword: &str| schema.get(keyword).is_some();
    let is =
        |name: &str| schema["type"] == name || schema["type"].as_array().into_iter().flatten().any(|kind| kind == name);
    let typed = typed_by_parent || has("type") || has("enum") || has("const");
    let has_branches = children(schema).any(|(step, _)| step.role == Role::Branch);

    // A derived schema has a `$ref` only for a type that holds itself, and such a chain can end at any link.
    let is_recursive = has("$ref");
    let is_free_form = !(typed || has_branches || *schema == false);
    let is_list = is("array") && (!has("maxItems") || schema["minItems"] != schema["maxItems"]);
    let is_map = has("patternProperties")
        || match schema.get("additionalProperties") {
            Some(others) => *others != false,
            None => is("object") && !has("properties") && !has_branches,
        };
    is_free_form
        || is_recursive
        || is_list
        || is_map
        || children(schema).any(|(step, child)| match step.role {
            Role::Part => can_shrink(child, false),
            Role::Branch => can_shrink(child, typed),
            Role::Condition | Role::Definition => false,
        })
}
