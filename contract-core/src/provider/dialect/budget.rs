//! The providers' published limits on a schema's size and shape.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::{Adapted, Dialect};

/// How many nullable or union properties Anthropic takes in one request.
pub const UNIONS: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub optional: usize,
    pub unions: usize,
    properties: usize,
    /// Of objects and arrays.
    depth: usize,
    enum_values: usize,
    /// Of names, listed values and constants.
    characters: usize,
    /// Of the longest `enum` with over 250 values.
    long_enum_characters: usize,
}

pub fn check_schema(dialect: Dialect, schema: &Value) -> Result<Counts, String> {
    let mut counts = Counts::default();
    counts.add(schema, 0);
    let defs = || schema["$defs"].as_object().into_iter().flatten();
    for (name, def) in defs() {
        counts.characters += name.chars().count();
        counts.add(def, 0);
    }
    let recursive = |only_required| defs().map(|(name, _)| name).find(|name| holds_itself(schema, name, only_required));
    match dialect {
        Dialect::Anthropic => recursive(false).map_or(Ok(()), |name| {
            Err(format!("`{name}` holds itself; flatten it into a list with ids, or use `Mode::Prompt`"))
        }),
        Dialect::Gemini => recursive(true).map_or(Ok(()), |name| {
            Err(format!(
                "`{name}` holds itself through required keys; make one an `Option`, or give it `#[serde(default)]`"
            ))
        }),
        Dialect::OpenAi => within(&[
            ("properties", counts.properties, 5000),
            ("levels of nesting", counts.depth, 10),
            ("enum values", counts.enum_values, 1000),
            ("characters of names and values", counts.characters, 120_000),
            ("characters in one enum of over 250 values", counts.long_enum_characters, 15_000),
        ]),
        Dialect::LlamaCpp | Dialect::Mcp => Ok(()),
    }?;
    Ok(counts)
}

/// The limits that hold for all schemas of a request together.
pub fn check_request(dialect: Dialect, schemas: &[Arc<Adapted>]) -> Result<(), String> {
    if dialect != Dialect::Anthropic {
        return Ok(());
    }
    within(&[
        ("strict tools", schemas.len(), 20),
        ("optional properties", schemas.iter().map(|schema| schema.counts.optional).sum(), 24),
        ("nullable or union properties", schemas.iter().map(|schema| schema.counts.unions).sum(), UNIONS),
    ])
}

fn within(limits: &[(&str, usize, usize)]) -> Result<(), String> {
    let passed = limits.iter().filter(|(_, count, most)| count > most);
    let passed: Vec<_> =
        passed.map(|(what, count, most)| format!("{count} {what}, where the limit is {most}")).collect();
    if passed.is_empty() { Ok(()) } else { Err(format!("it has {}; split it up", passed.join(", and "))) }
}

impl Counts {
    fn add(&mut self, schema: &Value, depth: usize) {
        let depth = depth + usize::from(schema["type"] == "object" || schema["type"] == "array");
        self.depth = self.depth.max(depth);

        let length = |value: &Value| value.as_str().map_or(0, |text| text.chars().count());
        let values = schema["enum"].as_array().map_or(&[][..], Vec::as_slice);
        let characters = values.iter().map(length).sum();
        self.enum_values += values.len();
        self.characters += characters + length(&schema["const"]);
        if values.len() > 250 {
            self.long_enum_characters = self.long_enum_characters.max(characters);
        }
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            self.properties += 1;
            self.characters += key.chars().count();
            self.optional += usize::from(!is_required(schema, key));
            self.unions += usize::from(property["anyOf"].is_array() || property["type"].is_array());
        }
        children(schema, false).for_each(|child| self.add(child, depth));
    }
}

fn is_required(schema: &Value, key: &str) -> bool {
    schema["required"].as_array().is_some_and(|required| required.iter().any(|name| name == key))
}

fn children(schema: &Value, only_required: bool) -> impl Iterator<Item = &Value> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let properties =
        properties.filter(move |(key, _)| !only_required || is_required(schema, key)).map(|(_, child)| child);
    let listed = ["anyOf", "prefixItems"].into_iter().flat_map(|keyword| schema[keyword].as_array()).flatten();
    let single = ["items", "additionalProperties"].into_iter().filter_map(|keyword| schema.get(keyword));
    properties.chain(listed).chain(single)
}

fn holds_itself(root: &Value, name: &str, only_required: bool) -> bool {
    let (mut pending, mut seen) = (vec![&root["$defs"][name]], BTreeSet::new());
    while let Some(schema) = pending.pop() {
        match schema["$ref"].as_str().and_then(|target| target.strip_prefix("#/$defs/")) {
            Some(target) if target == name => return true,
            Some(target) if seen.insert(target) => pending.push(&root["$defs"][target]),
            _ => pending.extend(children(schema, only_required)),
        }
    }
    false
}
