//! The schemas of enums.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use super::Fields;
use super::record::{closed, is_open};
use crate::decode::shape::{Shape, Tagging, Variant, Variants};
use crate::schema::{Doc, Edit, Walk, documented};

impl Variants {
    /// `data` describes the variant with the given index. It gives `None` for a unit variant.
    pub fn describe(&self, walk: &mut Walk, data: &mut dyn FnMut(&mut Walk, usize) -> Option<Schema>) -> Schema {
        let mut branches = Vec::new();
        let is_name = |variant: &&Variant| variant.unit && matches!(self.tagging, Tagging::External);
        if self.tagged.iter().any(|variant| is_name(&variant)) {
            branches.push(names(self.tagged.iter().filter(is_name)));
        }
        for (index, variant) in self.tagged.iter().enumerate().filter(|(_, variant)| !is_name(variant)) {
            let data = data(walk, index);
            branches.push(documented(variant.doc, self.tag(variant.name.text, data)));
        }
        for (index, variant) in (self.tagged.len()..).zip(self.untagged) {
            let data = data(walk, index).unwrap_or_else(|| json_schema!({ "type": "null" }));
            branches.push(documented(variant.doc, data));
        }
        match <[_; 1]>::try_from(branches) {
            Ok([only]) => only,
            // Not `oneOf`: providers refuse it, and untagged variants may overlap.
            Err(branches) => json_schema!({ "anyOf": branches }),
        }
    }

    fn tag(&self, name: &str, data: Option<Schema>) -> Schema {
        let tag = json!({ "type": "string", "const": name });
        match (&self.tagging, data) {
            (Tagging::External, data) => closed(json!({ name: data }), &[name]),
            (Tagging::Internal(key), data) => {
                let open = data.as_ref().map_or(self.open, is_open);
                let mut fields = Fields::new(Shape::empty(open));
                fields.merge(closed(json!({ key.text: tag }), &[key.text]));
                fields.merge(data.unwrap_or_default());
                fields.finish()
            }
            (Tagging::Adjacent(shape), data) => {
                let (mut fields, unit) = (Fields::new(shape), data.is_none());
                fields.push(Doc::NONE, Schema::try_from(tag).unwrap_or_default(), false);
                fields.push(Doc::NONE, data.unwrap_or_else(|| json_schema!({ "type": "null" })), unit);
                fields.finish()
            }
        }
    }
}

/// A plain `enum`, which every provider takes. The variants' docs go into its description.
fn names<'v>(variants: impl Iterator<Item = &'v Variant> + Clone) -> Schema {
    let values: Vec<_> = variants.clone().map(|variant| variant.name.text).collect();
    let mut schema = json_schema!({ "type": "string", "enum": values });
    for variant in variants {
        let doc = variant.doc.text();
        if !doc.is_empty() {
            schema.note(&format!("{}: {doc}", Value::from(variant.name.text)));
        }
    }
    schema
}
