//! The schemas of structs and tuples.

use std::borrow::Borrow;

use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

use super::FieldDefault;
use crate::decode::Limits;
use crate::decode::cursor::{Cursor, NOWHERE};
use crate::decode::reader::Reader;
use crate::decode::rules::{Id, ToLiteral, equals};
use crate::decode::shape::Shape;
use crate::schema::{Doc, Edit, ORDER, PATCH, Walk, documented};

/// Tells the model of each `rule(...)` beforehand.
pub fn with_rules(mut schema: Schema, rules: &[&str]) -> Schema {
    for rule in rules {
        schema.note(&format!("Rule: {}.", rule.trim_end_matches('.')));
    }
    schema
}

pub fn tuple<const N: usize>(items: [Schema; N]) -> Schema {
    let mut schema = json_schema!({ "type": "array", "prefixItems": items.as_slice(), "minItems": N, "maxItems": N });
    if N == 0 {
        schema.take("prefixItems");
    }
    schema
}

/// The schema of an object in the making. Fields are added in the order of the shape.
#[derive(Clone)]
pub struct Fields {
    shape: &'static Shape,
    /// The schema of keys that are not listed, or `None` if they may be anything.
    other_keys: Option<Value>,
    /// The forms of each flattened enum or `Option`.
    unions: Vec<Vec<Schema>>,
    added: usize,
    properties: Map<String, Value>,
    required: Vec<Value>,
    conditions: Vec<Value>,
    orders: Vec<Value>,
    notes: Vec<Value>,
}

impl Fields {
    pub fn new(shape: &'static Shape) -> Self {
        let mut fields = Self {
            shape,
            other_keys: (!shape.open).then_some(false.into()),
            unions: Vec::new(),
            added: 0,
            properties: Map::new(),
            required: Vec::new(),
            conditions: Vec::new(),
            orders: Vec::new(),
            notes: Vec::new(),
        };
        if !shape.order.is_empty() {
            fields.orders.push(shape.order.iter().map(|&index| fields.key(index)).collect());
        }
        fields
    }

    fn key(&self, index: usize) -> &'static str {
        self.shape.fields.get(index).map_or("", |name| name.text)
    }

    /// `absent` is the field's value without a key, if it may lack one.
    pub fn add<C: ?Sized, R: Reader<C>>(
        &mut self,
        walk: &mut Walk,
        ctx: &C,
        reader: &R,
        doc: Doc,
        absent: Option<R::Value>,
    ) {
        let schema = reader.describe(walk, ctx);
        self.push(doc, if R::IS_PATCH && absent.is_some() { as_patch(schema) } else { schema }, absent.is_some());
    }

    pub(super) fn push(&mut self, doc: Doc, schema: Schema, optional: bool) {
        let key = self.key(self.added);
        self.added += 1;
        self.properties.insert(key.into(), documented(doc, schema).into());
        if !optional {
            self.required.push(key.into());
        }
    }

    /// A default that breaks the field's rules can never be used, so such a field is required.
    pub fn add_defaulted<C: ?Sized, R: Reader<C>>(
        &mut self,
        walk: &mut Walk,
        ctx: &C,
        reader: &R,
        doc: Doc,
        default: &FieldDefault<'_, R::Value>,
    ) {
        // What the default must pass may depend on the context, even where no keyword does.
        if size_of_val(ctx) > 0 {
            walk.varies();
        }
        let usable = Cursor::new("", &Limits::DEFAULT)
            .validating(NOWHERE.into(), |cursor| reader.validate(default.value, cursor, ctx));
        let mut schema = reader.describe(walk, ctx);
        if !usable {
            return self.push(doc, schema, false);
        }
        if !R::NULLABLE {
            schema = schema.or_null();
        }
        match default.json(reader, ctx) {
            Some(Value::Null) => {}
            // Where every key must be written, the model reaches the default by writing it.
            Some(json) => {
                schema.note(&format!("The default is {json}."));
                schema.insert("default".into(), json);
            }
            None if R::IS_PATCH || R::NULLABLE && !default.is_none && !default.is_read_from("null", reader, ctx) => {
                schema = as_patch(schema);
            }
            None => {}
        }
        self.push(doc, schema, true);
    }

    /// Takes over the keys and rules of a flattened field, or of a variant after its tag.
    pub fn merge(&mut self, mut inner: Schema) {
        if let Some(Value::Array(forms)) = inner.take("anyOf") {
            self.unions.push(forms.into_iter().flat_map(object_forms).collect());
        }
        if let Some(values) = inner.take("additionalProperties").filter(Value::is_object) {
            self.other_keys = Some(values);
        }
        if let Some(Value::Object(properties)) = inner.take("properties") {
            self.properties.extend(properties);
        }
        if let (Some(condition), Some(then)) = (inner.take("if"), inner.take("then")) {
            self.conditions.push(json!({ "if": condition, "then": then }));
        }
        for (keyword, list) in
            [("required", &mut self.required), ("allOf", &mut self.conditions), (ORDER, &mut self.orders)]
        {
            if let Some(Value::Array(items)) = inner.take(keyword) {
                list.extend(items);
            }
        }
        self.notes.extend(inner.take("description"));
    }

    /// `unwritten` is the sibling's default, if it has one, and whether `null` asks for that.
    pub fn required_if<S: Id<Key: ToLiteral>>(
        &mut self,
        index: usize,
        sibling: usize,
        wanted: impl Borrow<S::Key>,
        unwritten: Option<(&S, bool)>,
    ) {
        let unwritten = unwritten.filter(|&(default, _)| equals(default, wanted.borrow()));
        let (key, sibling, wanted) = (self.key(index), self.key(sibling), wanted.borrow().to_literal());
        let value = wanted.to_value();
        let condition = match unwritten {
            Some((_, true)) => json!({ "properties": { sibling: { "enum": [value, null] } } }),
            Some((_, false)) => json!({ "properties": { sibling: { "const": value } } }),
            None => json!({ "properties": { sibling: { "const": value } }, "required": [sibling] }),
        };
        let then = json!({ "properties": { key: { "not": { "type": "null" } } }, "required": [key] });
        self.conditions.push(json!({ "if": condition, "then": then }));
        if let Some(Ok(field)) = self.properties.get_mut(key).map(<&mut Schema>::try_from) {
            field.note(&format!("Required when `{sibling}` is {wanted}."));
        }
    }

    pub fn finish(mut self) -> Schema {
        // No provider takes keys beside a union, so each form gets all of them.
        if let Some(forms) = self.unions.pop() {
            let notes = std::mem::take(&mut self.notes);
            let forms = forms.into_iter().flat_map(|form| {
                let mut fields = self.clone();
                fields.other_keys.take_if(|keys| *keys == false && is_open(&form));
                fields.merge(form);
                object_forms(fields.finish().into())
            });
            let mut schema = json_schema!({ "anyOf": forms.collect::<Vec<_>>() });
            notes.iter().filter_map(Value::as_str).for_each(|note| schema.note(note));
            return schema;
        }
        let mut schema = json_schema!({ "type": "object", "properties": self.properties, "required": self.required });
        schema.ensure_object().extend(self.other_keys.map(|keys| ("additionalProperties".to_owned(), keys)));
        match self.conditions.as_mut_slice() {
            [Value::Object(only)] => schema.ensure_object().append(only),
            _ => self.conditions.into_iter().for_each(|condition| schema.also(condition)),
        }
        if !self.orders.is_empty() {
            schema.insert(ORDER.into(), self.orders.into());
        }
        self.notes.iter().filter_map(Value::as_str).for_each(|note| schema.note(note));
        schema
    }
}

fn as_patch(mut schema: Schema) -> Schema {
    schema.note("Leave this key out unless it is to be set; null is a value of its own.");
    schema.insert(PATCH.into(), true.into());
    schema
}

pub(super) fn is_open(object: &Schema) -> bool {
    object.get("additionalProperties").or(object.get("anyOf")).is_none()
}

/// The forms of `schema` that can share an object with other keys.
fn object_forms(mut schema: Value) -> Vec<Schema> {
    if let Some(Value::Array(forms)) = schema.get_mut("anyOf").map(Value::take) {
        return forms.into_iter().flat_map(object_forms).collect();
    }
    // A unit variant is its name as a key, with null.
    let names = schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let units: Vec<_> = names.map(|name| closed(json!({ name: { "type": "null" } }), &[name])).collect();
    if schema["type"] == "object" { Schema::try_from(schema).into_iter().collect() } else { units }
}

pub(super) fn closed(properties: Value, required: &[&str]) -> Schema {
    json_schema!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// The schema of a flattened `Option`: all that `inner` requires, or none of its keys.
pub(crate) fn or_no_keys(mut inner: Schema) -> Schema {
    if inner.get("anyOf").is_none() && inner.get("required").is_none_or(|keys| *keys == json!([])) {
        return inner;
    }
    let description = inner.take("description");
    let mut either = json_schema!({ "anyOf": [inner, closed(json!({}), &[])] });
    either.ensure_object().extend(description.map(|text| ("description".to_owned(), text)));
    either
}
