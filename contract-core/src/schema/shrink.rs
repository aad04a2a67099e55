//! Whether a value can lose items and still meet its schema.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Role, children};

/// Whether `schema` allows, at any depth, a list or a map of no fixed size, or free-form JSON. A type
/// that holds itself counts too, as such a chain can end at any link.
pub(crate) fn can_lose_items(schema: &Value) -> bool {
    enum Visit<'s> {
        Enter(&'s str),
        Leave(&'s str),
    }
    // References can chain further than the stack could follow.
    let (mut pending, mut open, mut done) = (vec![Visit::Enter("#")], BTreeSet::new(), BTreeSet::new());
    while let Some(visit) = pending.pop() {
        match visit {
            Visit::Leave(reference) => drop((open.remove(reference), done.insert(reference))),
            Visit::Enter(reference) if done.contains(reference) => {}
            Visit::Enter(reference) => {
                let target = reference.strip_prefix('#').and_then(|pointer| schema.pointer(pointer));
                let mut references = Vec::new();
                if !open.insert(reference) || target.is_none_or(|target| can_shrink(target, false, &mut references)) {
                    return true;
                }
                pending.push(Visit::Leave(reference));
                pending.extend(references.into_iter().map(Visit::Enter));
            }
        }
    }
    false
}

/// `typed_by_parent` tells that `schema` is a branch of a schema that gives the type. Each `$ref` is
/// left in `references`.
fn can_shrink<'s>(schema: &'s Value, typed_by_parent: bool, references: &mut Vec<&'s str>) -> bool {
    let has = |keyword: &str| schema.get(keyword).is_some();
    let is =
        |name: &str| schema["type"] == name || schema["type"].as_array().into_iter().flatten().any(|kind| kind == name);
    let typed = typed_by_parent || has("type") || has("enum") || has("const") || has("$ref");
    let has_branches = children(schema).any(|(step, _)| step.role == Role::Branch);

    references.extend(schema["$ref"].as_str());
    let is_free_form = !(typed || has_branches || *schema == false);
    let is_list = is("array") && (!has("maxItems") || schema["minItems"] != schema["maxItems"]);
    let is_map = has("patternProperties")
        || match schema.get("additionalProperties") {
            Some(others) => *others != false,
            None => is("object") && !has("properties") && !has_branches,
        };
    is_free_form
        || is_list
        || is_map
        || children(schema).any(|(step, child)| match step.role {
            Role::Part => can_shrink(child, false, references),
            Role::Branch => can_shrink(child, typed, references),
            Role::Condition | Role::Definition => false,
        })
}
