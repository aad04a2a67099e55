//! The schema that a model is shown, spelled as a derived one is: in draft 2020-12, with the root
//! written out, and with every target of a `$ref` in `$defs`. Replies are judged by the original.

use std::collections::{BTreeMap, BTreeSet};

use jsonschema::Draft;
use schemars::Schema;
use serde_json::{Map, Value, json};

use super::graph::{Graph, Id, REFERENCES, ROOT, Source};
use crate::schema::{Edit, ORDER, PATCH, holds_schemas};

/// Keywords that only serve to resolve references, and our own notes, which no foreign schema may forge.
const LEFT_OUT: [&str; 9] =
    ["$schema", "$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary", ORDER, PATCH];

pub(super) fn shown(graph: &Graph, sources: &[Source]) -> Schema {
    let mut writer = Writer { graph, sources, names: BTreeMap::new(), taken: BTreeSet::new(), pending: Vec::new() };
    // Providers want to see the root's type, so a root that only points elsewhere is written out.
    let (mut id, mut root) = (ROOT, Map::new());
    root.insert("$schema".to_owned(), "https://json-schema.org/draft/2020-12/schema".into());
    while let ([target], Some(keywords)) = (&*graph.nodes[id].references, sources[id].keywords.as_object())
        && keywords.keys().all(|keyword| is_left_out(keyword) || keyword == "title" || keyword == "description")
    {
        merge(
            &mut root,
            keywords.iter().filter(|(keyword, _)| !is_left_out(keyword)).map(|(k, v)| (k.clone(), v.clone())),
        );
        id = *target;
    }
    merge(&mut root, std::mem::take(writer.written_out(id, true).ensure_object()));
    let mut defs = Map::new();
    while let Some((name, id)) = writer.pending.pop() {
        defs.insert(name, writer.written_out(id, true).into());
    }
    if !defs.is_empty() {
        root.insert("$defs".to_owned(), defs.into());
    }
    root.into()
}

fn is_left_out(keyword: &str) -> bool {
    LEFT_OUT.contains(&keyword) || REFERENCES.contains(&keyword)
}

/// Adds the keywords that `schema` lacks.
fn merge(schema: &mut Map<String, Value>, keywords: impl IntoIterator<Item = (String, Value)>) {
    for (keyword, value) in keywords {
        schema.entry(keyword).or_insert(value);
    }
}

struct Writer<'g> {
    graph: &'g Graph,
    sources: &'g [Source],
    /// The name in `$defs` of each node that has been referred to.
    names: BTreeMap<Id, String>,
    taken: BTreeSet<String>,
    /// The definitions that are still to be written.
    pending: Vec<(String, Id)>,
}

impl Writer<'_> {
    /// `is_value` tells that the schema describes a value, and is not one test of it among others.
    fn written_out(&mut self, id: Id, is_value: bool) -> Schema {
        let Source { keywords, draft, .. } = &self.sources[id];
        let Some(keywords) = keywords.as_object() else {
            return if *keywords == false { false.into() } else { Schema::default() };
        };
        let mut schema = Schema::default();
        for (keyword, value) in keywords.iter().filter(|(keyword, _)| !is_left_out(keyword)) {
            let value = if holds_schemas(keyword) { self.children(keyword, value) } else { value.clone() };
            schema.insert(keyword.clone(), value);
        }
        for &target in &self.graph.nodes[id].references {
            let reference = self.reference(target);
            match schema.get("$ref") {
                None => drop(schema.insert("$ref".into(), reference.into())),
                Some(_) => schema.also(json!({ "$ref": reference })),
            }
        }
        modernize(&mut schema, *draft);
        unwrap_lone_part(&mut schema);
        if is_value {
            state_the_implied(&mut schema);
        }
        schema
    }

    /// The value of `keyword`, with each [`Id`] in it written out.
    fn children(&mut self, keyword: &str, value: &Value) -> Value {
        match value {
            Value::Array(all) => all.iter().map(|child| self.child(keyword, child)).collect(),
            Value::Object(all) => all.iter().map(|(key, child)| (key.clone(), self.child(keyword, child))).collect(),
            only => self.child(keyword, only),
        }
    }

    fn child(&mut self, keyword: &str, child: &Value) -> Value {
        let id = child.as_u64().and_then(|id| Id::try_from(id).ok());
        // `dependencies` holds lists of keys beside its schemas.
        let Some((id, source)) = id.and_then(|id| Some((id, self.sources.get(id)?))) else { return child.clone() };
        // Each node is written once, so the result is no larger than the schema.
        if source.called.is_some() {
            return json!({ "$ref": self.reference(id) });
        }
        let is_value = matches!(keyword, "properties" | "additionalProperties" | "items" | "prefixItems");
        self.written_out(id, is_value).into()
    }

    fn reference(&mut self, id: Id) -> String {
        let name = self.names.entry(id).or_insert_with(|| {
            let called = self.sources[id].called.as_deref().unwrap_or_default();
            let last = called.rsplit(['/', '#']).next().filter(|last| !last.is_empty()).unwrap_or("Root");
            let mut name: String =
                last.chars().take(64).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
            while !self.taken.insert(name.clone()) {
                name += &format!("_{id}");
            }
            self.pending.push((name.clone(), id));
            name
        });
        format!("#/$defs/{name}")
    }
}

/// Respells what draft 2020-12 writes in another way.
fn modernize(schema: &mut Schema, draft: Draft) {
    let additional_items = schema.take("additionalItems");
    if let Some(first) = schema.get("items").filter(|items| items.is_array()).cloned() {
        schema.take("items");
        schema.insert("prefixItems".into(), first);
        schema.ensure_object().extend(additional_items.map(|rest| ("items".to_owned(), rest)));
    }
    for (bound, exclusive) in [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")] {
        if draft == Draft::Draft4
            && schema.take(exclusive) == Some(true.into())
            && let Some(limit) = schema.take(bound)
        {
            schema.insert(exclusive.into(), limit);
        }
    }
    if let Some(Value::Object(dependencies)) = schema.take("dependencies") {
        let (keys, schemas): (Map<_, _>, Map<_, _>) = dependencies.into_iter().partition(|(_, needs)| needs.is_array());
        let both = [("dependentRequired", keys), ("dependentSchemas", schemas)].into_iter();
        merge(
            schema.ensure_object(),
            both.filter(|(_, all)| !all.is_empty()).map(|(k, all)| (k.to_owned(), all.into())),
        );
    }
}

/// Generators for older drafts put a `$ref` in an `allOf` of its own, so that it can have a description.
fn unwrap_lone_part(schema: &mut Schema) {
    let is_note = |keyword: &String| ["allOf", "title", "description", "default"].contains(&&**keyword);
    if let Some([Value::Object(only)]) = schema.get("allOf").and_then(Value::as_array).map(Vec::as_slice)
        && schema.as_object().is_some_and(|keywords| keywords.keys().all(is_note))
    {
        let only = only.clone();
        schema.take("allOf");
        merge(schema.ensure_object(), only);
    }
}

/// Writes down what a schema leaves unsaid and a dialect must know.
fn state_the_implied(schema: &mut Schema) {
    let keywords = schema.ensure_object();
    for (keyword, kind) in [("properties", "object"), ("items", "array")] {
        if keywords.contains_key(keyword) {
            keywords.entry("type").or_insert(kind.into());
        }
    }
    let is_list = keywords.get("type").is_some_and(|kind| kind == "array");
    if is_list && !["prefixItems", "unevaluatedItems"].iter().any(|&keyword| keywords.contains_key(keyword)) {
        keywords.entry("items").or_insert(json!({}));
    }
    // A dialect keeps only the keys that are listed.
    let is_open =
        !["additionalProperties", "unevaluatedProperties"].iter().any(|&keyword| keywords.contains_key(keyword));
    let required = keywords.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    if let Some(Value::Object(properties)) = keywords.get_mut("properties").filter(|_| is_open) {
        merge(properties, required.iter().filter_map(Value::as_str).map(|key| (key.to_owned(), json!({}))));
    }
}
