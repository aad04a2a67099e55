//! A schema as a graph: one node for each subschema that can apply, with each `$ref` resolved once.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jsonschema::{Draft, Registry};
use regex::{Regex, RegexBuilder};
use serde_json::{Map, Value};

use super::DynamicError;
use super::bounds::{self, MAX_SUBSCHEMAS};
use crate::report::text::one_line;
use crate::schema::{Position, Role, children, holds_schemas};

/// The index of a node.
pub(super) type Id = usize;

pub(super) const ROOT: Id = 0;

pub(super) const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// How large each compiled pattern may be.
    pub pattern_bytes: usize,
}

#[derive(Default)]
pub(super) struct Node {
    /// Its JSON Pointer, or the `$ref` that led to it, for errors.
    pub place: String,
    /// Whether it is the schema `false`.
    pub is_never: bool,
    /// The names in `type`. With none, any type will do.
    pub types: Vec<String>,
    /// The values of `const` or `enum`.
    pub listed: Option<Vec<Value>>,
    pub required: BTreeSet<String>,
    /// Whether it has `unevaluatedProperties` or `unevaluatedItems`.
    pub has_unevaluated: bool,

    // These apply to the same value.
    pub references: Vec<Id>,
    pub all_of: Vec<Id>,
    pub any_of: Vec<Id>,
    pub one_of: Vec<Id>,
    /// `not`, `if`, `then`, `else` and the dependent schemas, each with its keyword.
    pub conditions: Vec<(String, Id)>,

    // These apply to its members or items.
    pub properties: BTreeMap<String, Id>,
    pub by_pattern: Vec<(Option<Regex>, Id)>,
    pub other_properties: Option<Id>,
    pub first_items: Vec<Id>,
    pub other_items: Option<Id>,
    /// `contains`, `propertyNames` and the like, which may test any member or item.
    pub part_tests: Vec<Id>,
}

/// Where a node came from.
pub(super) struct Source {
    /// Its keywords, with each child replaced by that child's [`Id`]. There are no definitions.
    pub keywords: Value,
    pub draft: Draft,
    /// The first `$ref` that points to it, if any does.
    pub called: Option<String>,
}

impl Graph {
    /// The graph of `schema`, and the source of each node.
    pub fn new(schema: &Value) -> Result<(Self, Vec<Source>), DynamicError> {
        const BASE: &str = "json-schema:///";
        let draft = Draft::default().detect(schema);
        // A registry that is given no retriever fetches nothing.
        let registry = Registry::new().draft(draft).add(BASE, schema).and_then(|registry| registry.prepare());
        let registry = registry.map_err(unresolved)?;
        let resolver = registry.resolver(jsonschema::uri::from_str(BASE).map_err(unresolved)?);
        let resolver = resolver.in_subresource(draft.create_resource_ref(schema)).map_err(unresolved)?;

        let mut found = vec![(schema, resolver, draft, "#".to_owned())];
        let mut ids = HashMap::from([(std::ptr::from_ref(schema), ROOT)]);
        let (mut nodes, mut sources, mut called) = (Vec::new(), Vec::new(), BTreeMap::new());
        let (mut patterns, mut key_patterns) = (BTreeSet::new(), Vec::new());
        while let Some((schema, resolver, draft, place)) = found.get(nodes.len()).cloned() {
            if found.len() > MAX_SUBSCHEMAS {
                return Err(DynamicError::TooLarge(format!("it has over {MAX_SUBSCHEMAS} subschemas")));
            }
            let mut id_of = |entry: (_, _, _, _)| {
                *ids.entry(std::ptr::from_ref(entry.0)).or_insert_with(|| {
                    found.push(entry);
                    found.len() - 1
                })
            };
            // Up to draft 7, what stands beside a `$ref` is ignored.
            let is_only_reference = draft <= Draft::Draft7 && schema["$ref"].is_string();
            let mut keywords = own_keywords(schema, is_only_reference);
            let mut node = Node::new(&keywords, place);
            for keyword in REFERENCES.into_iter().filter(|keyword| draft.is_known_keyword(keyword)) {
                let Some(reference) = schema[keyword].as_str() else { continue };
                let (target, resolver, draft) = resolver.lookup(reference).map_err(unresolved)?.into_inner();
                let target = id_of((target, resolver, draft, one_line(reference, 200).to_string()));
                called.entry(target).or_insert_with(|| reference.to_owned());
                node.references.push(target);
            }
            for (step, child) in
                children(schema).filter(|(step, _)| keywords.get(step.keyword).is_some()).collect::<Vec<_>>()
            {
                let draft = draft.detect(child);
                let resolver = resolver.in_subresource(draft.create_resource_ref(child)).map_err(unresolved)?;
                let id =
                    id_of((child, resolver, draft, one_line(format_args!("{}{step}", node.place), 200).to_string()));
                match step.position {
                    Position::Whole => keywords[step.keyword] = id.into(),
                    Position::Index(index) => keywords[step.keyword][index] = id.into(),
                    Position::Key(key) => keywords[step.keyword][key] = id.into(),
                }
                match (step.keyword, step.position) {
                    ("allOf", _) => node.all_of.push(id),
                    ("anyOf", _) => node.any_of.push(id),
                    ("oneOf", _) => node.one_of.push(id),
                    ("properties", Position::Key(key)) => drop(node.properties.insert(key.to_owned(), id)),
                    ("patternProperties", Position::Key(pattern)) => key_patterns.push((nodes.len(), pattern, id)),
                    ("additionalProperties", _) => node.other_properties = Some(id),
                    ("items" | "prefixItems", Position::Index(_)) => node.first_items.push(id),
                    ("items", _) => node.other_items = Some(id),
                    ("additionalItems", _) if schema["items"].is_array() => node.other_items = Some(id),
                    ("contains" | "propertyNames" | "contentSchema", _) => node.part_tests.push(id),
                    (keyword, _) if step.role == Role::Condition => node.conditions.push((keyword.to_owned(), id)),
                    _ => node.part_tests.push(id),
                }
            }
            patterns.extend(schema["pattern"].as_str());
            nodes.push(node);
            sources.push(Source { keywords, draft, called: None });
        }
        let pattern_bytes = bounds::pattern_bytes(patterns.len() + key_patterns.len());
        for (parent, pattern, id) in key_patterns {
            nodes[parent].by_pattern.push((RegexBuilder::new(pattern).size_limit(pattern_bytes).build().ok(), id));
        }
        called.into_iter().for_each(|(id, reference)| sources[id].called = Some(reference));
        Ok((Self { nodes, pattern_bytes }, sources))
    }
}

fn unresolved(error: impl std::fmt::Display) -> DynamicError {
    DynamicError::Invalid(format!("{}; nothing is fetched, so each `$ref` must point inside it", one_line(error, 300)))
}

/// A copy of the keywords that count.
fn own_keywords(schema: &Value, is_only_reference: bool) -> Value {
    let Some(all) = schema.as_object() else { return schema.clone() };
    let counts = |keyword: &str| match keyword {
        "$defs" | "definitions" => false,
        "title" | "description" | "default" => true,
        _ => !is_only_reference,
    };
    let mut kept: Map<_, _> =
        all.iter().filter(|(keyword, _)| counts(keyword)).map(|(k, v)| (k.clone(), v.clone())).collect();
    // A keyword of another draft is not validated, and a number in it must not be taken for an `Id`.
    for (_, held) in kept.iter_mut().filter(|(keyword, _)| holds_schemas(keyword)) {
        let places: Vec<_> = match held {
            Value::Array(all) => all.iter_mut().collect(),
            Value::Object(all) => all.values_mut().collect(),
            only => vec![only],
        };
        places.into_iter().filter(|place| place.is_number()).for_each(|place| *place = Value::Null);
    }
    kept.into()
}

impl Node {
    fn new(keywords: &Value, place: String) -> Self {
        let names = |keyword: &str| {
            let value = &keywords[keyword];
            let all = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            all.iter().filter_map(Value::as_str).map(str::to_owned)
        };
        Self {
            place,
            is_never: *keywords == false,
            types: names("type").collect(),
            listed: keywords
                .get("const")
                .map(|only| vec![only.clone()])
                .or_else(|| keywords["enum"].as_array().cloned()),
            required: names("required").collect(),
            has_unevaluated: keywords.get("unevaluatedProperties").or(keywords.get("unevaluatedItems")).is_some(),
            ..Self::default()
        }
    }

    /// The schemas that the same value must meet as well.
    pub fn also(&self) -> impl Iterator<Item = Id> {
        self.references.iter().chain(&self.all_of).copied()
    }

    /// The forms of each of its unions.
    pub fn unions(&self) -> impl Iterator<Item = &[Id]> {
        [&*self.any_of, &*self.one_of].into_iter().filter(|forms| !forms.is_empty())
    }

    /// Every schema that may be applied to the same value.
    pub fn in_place(&self) -> impl Iterator<Item = Id> {
        self.also().chain(self.unions().flatten().copied()).chain(self.conditions.iter().map(|(_, id)| *id))
    }

    /// The schemas of the member `key`.
    pub fn member(&self, key: &str) -> impl Iterator<Item = Id> {
        let matching = self.by_pattern.iter().filter(|(pattern, _)| pattern.as_ref().is_some_and(|p| p.is_match(key)));
        let mut named = self.properties.get(key).into_iter().chain(matching.map(|(_, id)| id)).copied();
        named.next().or(self.other_properties).into_iter().chain(named)
    }

    /// The schema of the item at `index`.
    pub fn item(&self, index: usize) -> Option<Id> {
        self.first_items.get(index).copied().or(self.other_items)
    }
}
