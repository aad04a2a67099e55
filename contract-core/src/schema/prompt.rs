//! The prompt: a short list of fields. A small model that is shown a schema tends to echo it.

use std::collections::BTreeSet;

use schemars::Schema;
use serde_json::Value;

use super::phrase::{order_sentences, phrases};
use super::{ORDER, children, children_under};

const ANY: &str = "any JSON";
const NOTHING: &str = "never allowed";

/// The instructions for a reply that follows `schema`.
pub(crate) fn prompt(schema: &Schema) -> String {
    let root = schema.as_value();
    let mut text = String::new();
    for paragraph in root_title(root).into_iter().chain(root["description"].as_str()) {
        text += &format!("{paragraph}\n\n");
    }
    let noun = root["type"].as_str().filter(|noun| ["object", "array", "string"].contains(noun)).unwrap_or("value");
    text += &format!("Reply with only the JSON {noun}: no prose, no code fence.");
    let defs = || root["$defs"].as_object().into_iter().flatten();
    // A recursive root is written out, and is among the definitions too.
    let root_def =
        defs().find(|(_, def)| def.as_object().is_some_and(|def| def.iter().all(|(key, value)| root[key] == *value)));
    if let Some((name, _)) = root_def {
        text += &format!(" Its type is called {name}.");
    }
    match root["properties"].as_object() {
        Some(keys) if keys.is_empty() => text += " It has no keys.",
        Some(_) if subschemas(root, "allOf").chain([root]).any(|part| reference(part).is_some()) => {
            text += &format!(" It is: {}. Its own keys:", summary(root));
        }
        Some(_) => text += " Its keys:",
        None => {
            text += &format!(" It is: {}", summary(root));
            write_descriptions(&mut text, element(root));
        }
    }
    write_parts(&mut text, root, 0);
    for (name, def) in defs().filter(|&def| Some(def) != root_def) {
        write_entry(&mut text, &format!("\nType {name}"), def, 0);
    }
    text
}

/// A root without a title of its own has the contract's name there, which tells the model nothing.
pub(crate) fn root_title(root: &Value) -> Option<&str> {
    root["title"].as_str().filter(|title| !title.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-'))
}

/// Writes one line for a value, and then the lines for its parts.
fn write_entry(text: &mut String, label: &str, schema: &Value, indent: usize) {
    *text += &format!("{label} ({})", summary(schema));
    write_descriptions(text, Some(schema));
    write_parts(text, schema, indent);
}

/// Writes the description of a value, and those of its keys and items, which get no line of their own.
fn write_descriptions(text: &mut String, schema: Option<&Value>) {
    let descriptions = std::iter::successors(schema, |schema| element(schema));
    let descriptions = descriptions.flat_map(|schema| [schema, &schema["propertyNames"]]);
    let descriptions: Vec<_> = descriptions.filter_map(title_and_description).collect();
    if !descriptions.is_empty() {
        *text += ": ";
        *text += &descriptions.join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
    }
}

pub(crate) fn title_and_description(schema: &Value) -> Option<String> {
    match (schema["title"].as_str(), schema["description"].as_str()) {
        (Some(title), Some(description)) => Some(format!("{}. {description}", title.trim_end_matches('.'))),
        (title, description) => title.or(description).map(str::to_owned),
    }
}

/// Writes a line for each property, tuple item and form of a union.
fn write_parts(text: &mut String, schema: &Value, indent: usize) {
    let line = format!("\n{:indent$}", "");
    let required: BTreeSet<_> = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    for (key, field) in children(schema).filter_map(|(step, child)| Some((step.property()?, child))) {
        // Where null is allowed, that already tells the model how to give no value.
        let says_so = |summary: String| summary.ends_with("null") || summary == ANY || summary == NOTHING;
        let optional = if required.contains(key) || says_so(summary(field)) { "" } else { ", optional" };
        write_entry(text, &format!("{line}- {}{optional}", Value::from(key)), field, indent + 2);
    }
    for part in subschemas(schema, "allOf") {
        write_parts(text, part, indent);
    }
    for sentence in order_sentences(&schema[ORDER]) {
        *text += &format!("{line}{sentence}");
    }
    for (number, item) in (1..).zip(subschemas(schema, "prefixItems")) {
        write_entry(text, &format!("{line}- item {number}"), item, indent + 2);
    }
    for (number, form) in (1..).zip(forms(schema)) {
        write_entry(text, &format!("{line}- form {number}"), form, indent + 2);
    }
    if let Some(element) = element(schema) {
        write_parts(text, element, indent);
    }
}

/// The type and its bounds, such as `integer, at least 1, or null`.
fn summary(schema: &Value) -> String {
    if *schema == false {
        return NOTHING.to_owned();
    }
    let types: Vec<_> = schema["type"]
        .as_str()
        .into_iter()
        .chain(schema["type"].as_array().into_iter().flatten().filter_map(Value::as_str))
        .collect();
    let nullable = types.contains(&"null") || subschemas(schema, "anyOf").any(is_bare_null);
    let named = types.iter().copied().filter(|&name| name != "null").collect::<Vec<_>>().join(" or ");

    let mut parts = Vec::new();
    let of_type = |target: &str| format!("of type {}", target.rsplit('/').next().unwrap_or_default());
    if let Some(target) = reference(schema) {
        parts.push(of_type(target));
    } else if forms(schema).next().is_some() {
        parts.push("one of these forms".to_owned());
    } else if !named.is_empty() && schema.get("enum").is_none() && schema.get("const").is_none() {
        parts.push(named);
    }
    parts.extend(subschemas(schema, "allOf").filter_map(reference).map(of_type));
    parts.extend(phrases(schema));
    if let Some(element) = element(schema) {
        let noun = if types.contains(&"array") { "item" } else { "value" };
        parts.push(format!("each {noun} [{}]", summary(element)));
    }
    match (parts.is_empty(), nullable) {
        (true, true) => "null".to_owned(),
        (true, false) => ANY.to_owned(),
        (false, true) => parts.join(", ") + ", or null",
        (false, false) => parts.join(", "),
    }
}

fn subschemas<'s>(schema: &'s Value, keyword: &'s str) -> impl Iterator<Item = &'s Value> {
    children_under(schema, keyword).map(|(_, child)| child)
}

/// The branches of a union, apart from a bare null. A nullable reference has none.
fn forms(schema: &Value) -> impl Iterator<Item = &Value> {
    let is_union = reference(schema).is_none();
    subschemas(schema, "anyOf").chain(subschemas(schema, "oneOf")).filter(move |form| is_union && !is_bare_null(form))
}

/// The target of a reference, or of one that may also be null.
fn reference(schema: &Value) -> Option<&str> {
    match schema["anyOf"].as_array().map(Vec::as_slice) {
        Some([only, null]) if is_bare_null(null) && only.get("description").is_none() => only["$ref"].as_str(),
        _ => schema["$ref"].as_str(),
    }
}

/// The schema of a list's items or a map's values.
fn element(schema: &Value) -> Option<&Value> {
    [&schema["items"], &schema["additionalProperties"]].into_iter().find(|element| element.is_object())
}

/// Whether a branch only makes its parent nullable. A null with a description is listed as a form.
fn is_bare_null(schema: &Value) -> bool {
    schema["type"] == "null" && schema.get("description").is_none()
}
