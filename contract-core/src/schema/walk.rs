//! Building a schema by a walk over a contract's Rust types. It inlines everything but cycles, which go into `$defs`.

use std::any::TypeId;
use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform, transform_subschemas};
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Map, Value};

use super::{Doc, Edit, documented};

const DEFS: &str = "#/$defs/";

/// The state that the types of one contract share while each describes itself.
#[derive(Default)]
pub struct Walk {
    /// The types being described, outermost first.
    ancestors: Vec<TypeId>,
    /// The name in `$defs` of each type that holds itself.
    recursive: BTreeMap<TypeId, String>,
    defs: Map<String, Value>,
    /// Whether the next type must be written out even if it has a definition.
    inline_next: bool,
    /// See [`Self::varies`].
    varies: bool,
}

impl Walk {
    /// The schema of the derived type `T`, or a reference to it.
    pub fn named<T: 'static>(&mut self, name: &str, doc: Doc, describe: &mut dyn FnMut(&mut Self) -> Schema) -> Schema {
        self.visit(TypeId::of::<T>(), name, doc, describe)
    }

    fn visit(&mut self, id: TypeId, name: &str, doc: Doc, describe: &mut dyn FnMut(&mut Self) -> Schema) -> Schema {
        let mut describe = |walk: &mut Self| documented(doc, describe(walk));
        if std::mem::take(&mut self.inline_next) {
            return describe(self);
        }
        if self.ancestors.contains(&id) && !self.recursive.contains_key(&id) {
            let name = self.reserve_name(name);
            self.recursive.insert(id, name);
        }
        if let Some(name) = self.recursive.get(&id) {
            return reference(name);
        }
        self.ancestors.push(id);
        let schema = describe(self);
        self.ancestors.pop();
        let Some(name) = self.recursive.get(&id) else { return schema };
        self.defs.insert(name.clone(), schema.into());
        reference(name)
    }

    /// Describes a struct whose keys are merged into another object, where no reference will do.
    pub fn inlined(&mut self, describe: impl FnOnce(&mut Self) -> Schema) -> Schema {
        self.inline_next = true;
        describe(self)
    }

    /// Says that the schema depends on the context or on a call, and so must not be cached.
    pub fn varies(&mut self) {
        self.varies = true;
    }

    /// A name in `$defs` that no other type has.
    fn reserve_name(&mut self, name: &str) -> String {
        let name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let free = std::iter::once(name.clone()).chain(numbered).find(|name| !self.defs.contains_key(name));
        let free = free.unwrap_or_default();
        self.defs.insert(free.clone(), Value::Null);
        free
    }

    /// A schema from schemars, with its definitions moved in among ours.
    pub(crate) fn foreign(&mut self, generate: fn(&mut SchemaGenerator) -> Schema) -> Schema {
        let mut generator =
            SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true).into_generator();
        let mut schema = generate(&mut generator);
        let defs = generator.take_definitions(false);
        let names: BTreeMap<_, _> = defs.keys().map(|name| (name.clone(), self.reserve_name(name))).collect();
        let mut import = ImportForeign(&names);
        import.transform(&mut schema);
        for (name, def) in defs {
            if let (Some(name), Ok(mut def)) = (names.get(&name), Schema::try_from(def)) {
                import.transform(&mut def);
                self.defs.insert(name.clone(), def.into());
            }
        }
        schema
    }

    /// The whole schema, and whether it is the same for every context and at every time.
    pub(super) fn finish(self, name: &str, mut root: Schema) -> (Schema, bool) {
        // Providers want to see the root's type, so it is written out even if it is recursive.
        let target = root.get("$ref").and_then(Value::as_str).and_then(|path| self.defs.get(path.strip_prefix(DEFS)?));
        if let Some(Ok(body)) = target.cloned().map(Schema::try_from)
            && root.as_object().is_some_and(|keywords| keywords.len() == 1)
        {
            root = body;
        }
        let title = root.take("title").unwrap_or_else(|| name.into());
        let mut annotated = json_schema!({ "$schema": "https://json-schema.org/draft/2020-12/schema", "title": title });
        annotated.ensure_object().append(root.ensure_object());
        if !self.defs.is_empty() {
            annotated.insert("$defs".into(), self.defs.into());
        }
        RecursiveTransform(description_first).transform(&mut annotated);
        (annotated, !self.varies)
    }
}

fn reference(name: &str) -> Schema {
    Schema::new_ref(format!("{DEFS}{name}"))
}

/// Moves the description to the front, after any `$schema` and `title`, so that it is read first.
fn description_first(schema: &mut Schema) {
    let after = if schema.get("$schema").is_some() { 2 } else { 0 };
    if let Some(description) = schema.take("description") {
        schema.ensure_object().shift_insert(after, "description".into(), description);
    }
}

/// Renames a foreign schema's references. It also replaces `true` with `{}` and drops schemars'
/// numeric formats, such as `uint8`, since some clients refuse those.
struct ImportForeign<'a>(&'a BTreeMap<String, String>);

impl Transform for ImportForeign<'_> {
    fn transform(&mut self, schema: &mut Schema) {
        if schema.as_bool() == Some(true) {
            schema.ensure_object();
        }
        let target = schema.get("$ref").and_then(Value::as_str).and_then(|path| self.0.get(path.strip_prefix(DEFS)?));
        if let Some(name) = target {
            schema.insert("$ref".into(), format!("{DEFS}{name}").into());
        }
        let format = schema.get("format").and_then(Value::as_str).unwrap_or_default();
        if ["int", "uint", "float", "double"].iter().any(|prefix| format.starts_with(prefix)) {
            schema.take("format");
        }
        transform_subschemas(self, schema);
    }
}
