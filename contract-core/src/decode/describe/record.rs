//! The schemas of structs and tuples.

use std::borrow::Borrow;

use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

use crate::decode::Limits;
use crate::decode::cursor::{Cursor, NOWHERE};
use crate::decode::reader::Reader;
use crate::decode::rules::{Id, ToLiteral, equals};
use crate::decode::shape::Shape;
use crate::schema::{Doc, Edit, ORDER, Walk, documented};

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
pub struct Fields {
    shape: &'static Shape,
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
        self.push(doc, reader.describe(walk, ctx), absent.is_some());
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
        default: &R::Value,
    ) {
        // What the default must pass may depend on the context, even where no keyword does.
        if size_of_val(ctx) > 0 {
            walk.varies();
        }
        let usable = Cursor::new("", &Limits::DEFAULT)
            .validating(NOWHERE.into(), |cursor| reader.validate(default, cursor, ctx));
        let schema = reader.describe(walk, ctx);
        self.push(doc, if usable && !R::NULLABLE { schema.or_null() } else { schema }, usable);
    }

    /// Takes over the keys and rules of a flattened struct, or of a variant after its tag.
    pub fn merge(&mut self, mut inner: Schema) {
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
        let mut schema = json_schema!({ "type": "object", "properties": self.properties, "required": self.required });
        if !self.shape.open {
            schema.insert("additionalProperties".into(), false.into());
        }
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
