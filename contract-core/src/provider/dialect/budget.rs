//! The providers' published limits on a schema's size and shape.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde_json::Value;

use super::keywords::is_sent;
use super::{Adapted, Dialect};
use crate::schema::{Role, Step, children};

/// How many nullable or union properties Anthropic takes in one request.
pub const MAX_UNIONS: usize = 16;

/// How many optional or union keys one object may have for Anthropic. It publishes no such limit, yet refuses an
/// object with 16 nullable keys as too complex, so this keeps well below.
const MAX_CHOICES: usize = 8;

/// What the limits count in one schema.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub optional: usize,
    pub unions: usize,
    /// The most keys of one object that are optional or unions.
    choices: usize,
    properties: usize,
    /// The deepest nesting of objects and arrays.
    depth: usize,
    enum_values: usize,
    /// The total length of names, listed values and constants.
    characters: usize,
    /// The total length of the longest `enum` with over 250 values.
    long_enum_characters: usize,
}

/// Counts `schema`, and checks the limits that hold for one schema alone.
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
    check_count(schemas)?;
    within(&[
        ("optional properties", schemas.iter().map(|schema| schema.counts.optional).sum(), 24),
        ("nullable or union properties", schemas.iter().map(|schema| schema.counts.unions).sum(), MAX_UNIONS),
    ])
}

/// Those of Anthropic's limits that hold whichever form each optional key is given.
pub fn check_count(schemas: &[Arc<Adapted>]) -> Result<(), String> {
    let choices = schemas.iter().map(|schema| schema.counts.choices).max().unwrap_or(0);
    within(&[("strict tools", schemas.len(), 20), ("optional or union properties in one object", choices, MAX_CHOICES)])
}

/// Each limit is what it counts, the count, and the most allowed.
fn within(limits: &[(&str, usize, usize)]) -> Result<(), String> {
    let exceeded = limits.iter().filter(|(_, count, most)| count > most);
    let exceeded: Vec<_> =
        exceeded.map(|(what, count, most)| format!("{count} {what}, where the limit is {most}")).collect();
    if exceeded.is_empty() { Ok(()) } else { Err(format!("it has {}; split it up", exceeded.join(", and "))) }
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
        let mut choices = 0;
        for (step, child) in nested(schema) {
            if let Some(key) = step.property() {
                self.properties += 1;
                self.characters += key.chars().count();
                let (optional, union) =
                    (!is_required(schema, key), child["anyOf"].is_array() || child["type"].is_array());
                self.optional += usize::from(optional);
                self.unions += usize::from(union);
                choices += usize::from(optional || union);
            }
            self.add(child, depth);
        }
        self.choices = self.choices.max(choices);
    }
}

pub fn is_required(schema: &Value, key: &str) -> bool {
    schema["required"].as_array().is_some_and(|required| required.iter().any(|name| name == key))
}

/// The children that describe the value or its parts. Definitions are counted once, from the root.
fn nested(schema: &Value) -> impl Iterator<Item = (Step<'_>, &Value)> {
    children(schema).filter(|&(step, _)| is_sent(step) && step.role != Role::Definition)
}

/// Whether the definition `name` refers to itself. With `only_required`, optional keys are not followed.
fn holds_itself(root: &Value, name: &str, only_required: bool) -> bool {
    let (mut pending, mut seen) = (vec![&root["$defs"][name]], BTreeSet::new());
    while let Some(schema) = pending.pop() {
        match schema["$ref"].as_str().and_then(|target| target.strip_prefix("#/$defs/")) {
            Some(target) if target == name => return true,
            Some(target) if seen.insert(target) => pending.push(&root["$defs"][target]),
            _ => {
                let is_followed =
                    |step: &Step<'_>| !only_required || step.property().is_none_or(|key| is_required(schema, key));
                pending.extend(nested(schema).filter(|(step, _)| is_followed(step)).map(|(_, child)| child));
            }
        }
    }
    false
}
