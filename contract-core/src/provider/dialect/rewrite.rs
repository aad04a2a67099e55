//! The walk that turns a full schema into one dialect's.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use super::Dialect::{self, Anthropic, Gemini, LlamaCpp, Mcp, OpenAi};
use super::keywords::ANNOTATIONS;
use super::{Adapted, Moved, budget};
use crate::report::Segment;
use crate::schema::phrase::phrase;
use crate::schema::{Edit, order_in_words, with_orders_in_words};

/// Fails with what cannot be expressed. With `spare_unions`, that many optional keys are required
/// and nullable, and the rest are optional and never null.
pub fn adapt(dialect: Dialect, full: &Schema, spare_unions: Option<&mut usize>) -> Result<Adapted, String> {
    let mut rewrite = Rewrite { dialect, moved: Vec::new(), ordered: false, spare_unions };
    let mut schema = full.clone();
    if dialect == Mcp {
        schema = with_orders_in_words(full);
    } else {
        rewrite.node(&mut schema, "")?;
    }
    let counts = budget::check_schema(dialect, schema.as_value())?;
    Ok(Adapted { schema, moved: rewrite.moved, wrapped: false, ordered: rewrite.ordered, counts })
}

struct Rewrite<'s> {
    dialect: Dialect,
    moved: Vec<Moved>,
    ordered: bool,
    spare_unions: Option<&'s mut usize>,
}

impl Rewrite<'_> {
    /// Whether every object must list its keys and allow no others.
    fn is_strict(&self) -> bool {
        matches!(self.dialect, Anthropic | OpenAi)
    }

    fn node(&mut self, schema: &mut Schema, at: &str) -> Result<(), String> {
        let refuse = |what: &str, advice: &str| {
            let place = if at.is_empty() { "the root" } else { at };
            Err(format!("{place} is {what}; {advice}, or use `Mode::Prompt`"))
        };
        normalize(schema);
        let nullable = take_null(schema);
        let has = |schema: &Schema, keywords: &[&str]| keywords.iter().any(|&keyword| schema.get(keyword).is_some());
        if self.is_strict() && !has(schema, &["type", "anyOf", "$ref", "enum", "const"]) {
            return refuse("free-form JSON", "give it a type");
        }
        let lists_no_keys = schema.get("type").is_some_and(|kind| kind == "object") && !has(schema, &["properties"]);
        if self.is_strict() && (lists_no_keys || schema.get("additionalProperties").is_some_and(|rest| rest != false)) {
            return refuse("a map", "make it a list of pairs");
        }
        let mut parts = schema.get("allOf").and_then(Value::as_array).into_iter().flatten();
        if has(schema, &["anyOf"]) && has(schema, &["properties"])
            || parts.any(|part| part.get("if").or(part.get("pattern")).is_none())
        {
            return refuse("a blend of several schemas", "make it a struct or an enum that derives `Contract`");
        }
        if schema.get("enum").is_some_and(|values| values == &json!([])) {
            *schema = json_schema!({ "type": "null" });
            return if nullable { Ok(()) } else { Err(format!("`one_of` allows no value at {at}")) };
        }
        // A list whose items can have no value can still be empty.
        if let Some(items) = schema.get_mut("items").and_then(Value::as_object_mut)
            && items.get("enum") == Some(&json!([]))
        {
            items.shift_remove("enum");
            schema.insert("maxItems".into(), 0.into());
        }
        if self.dialect != Gemini && !tuple_as_list(schema) {
            return refuse("a tuple of different types", "make it a struct");
        }
        self.object(schema);
        self.children(schema, at)?;
        if self.spare_unions.is_some() {
            absent_instead_of_null(schema);
        }
        self.prune(schema, at);
        if nullable {
            let description = schema.take("description");
            *schema = json_schema!({ "anyOf": [*schema, { "type": "null" }] });
            schema.ensure_object().extend(description.map(|text| ("description".to_owned(), text)));
        }
        Ok(())
    }

    /// Makes optional keys required where the provider needs that. They can be null already.
    fn object(&mut self, schema: &mut Schema) {
        let orders = order_in_words(schema).unwrap_or_default();
        self.ordered |= !orders.is_null();
        let Some(properties) = schema.get("properties").and_then(Value::as_object) else { return };
        let keys: Vec<Value> = properties.keys().map(|key| Value::from(&**key)).collect();
        let mut required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
        let mut require_all_before_a_required_one = |keys: &[Value]| {
            let last = keys.iter().rposition(|key| required.contains(key)).unwrap_or(0);
            required.extend_from_slice(&keys[..last]);
        };
        match self.dialect {
            OpenAi => required.clone_from(&keys),
            // Claude can skip an optional key for good on its way to a required one.
            Anthropic => match &mut self.spare_unions {
                None => require_all_before_a_required_one(&keys),
                Some(spare) => {
                    let optional = keys.iter().filter(|key| !required.contains(key));
                    let nullable: Vec<_> = optional.take(**spare).cloned().collect();
                    **spare -= nullable.len();
                    required.extend(nullable);
                }
            },
            // Its grammar puts required keys first.
            LlamaCpp => orders
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(Value::as_array)
                .for_each(|keys| require_all_before_a_required_one(keys)),
            Gemini => drop(schema.insert("propertyOrdering".into(), keys.clone().into())),
            Mcp => {}
        }
        schema.insert("required".into(), keys.into_iter().filter(|key| required.contains(key)).collect());
        if self.is_strict() {
            schema.insert("additionalProperties".into(), false.into());
        }
    }

    fn children(&mut self, schema: &mut Schema, at: &str) -> Result<(), String> {
        let mut orphans = Vec::new();
        for (keyword, value) in schema.ensure_object() {
            let children: Vec<(String, &mut Value)> = match (&**keyword, value) {
                ("properties" | "$defs", Value::Object(named)) => named
                    .iter_mut()
                    .map(|(key, child)| (format!("/{}", Segment::Key(key.as_str().into())), child))
                    .collect(),
                ("anyOf" | "prefixItems", Value::Array(listed)) => {
                    (0..).map(|index| format!("/{index}")).zip(listed).collect()
                }
                ("items" | "additionalProperties", child @ Value::Object(_)) => vec![(String::new(), child)],
                _ => continue,
            };
            for (step, child) in children {
                let Ok(child) = <&mut Schema>::try_from(child) else { continue };
                self.node(child, &format!("{at}/{keyword}{step}"))?;
                // Only Anthropic allows anything beside a reference, so the parent tells of it.
                if child.get("$ref").is_some()
                    && let Some(Value::String(text)) = child.take("description")
                {
                    orphans.push(if keyword == "properties" { format!("`{}`: {text}", &step[1..]) } else { text });
                }
            }
        }
        orphans.iter().for_each(|text| schema.note(text));
        Ok(())
    }

    /// Moves what the provider does not take into the description.
    fn prune(&mut self, schema: &mut Schema, at: &str) {
        let of_integers = schema.get("type").is_some_and(|kind| kind == "integer");
        let is_reference = schema.get("$ref").is_some();
        let (mut words, mut some_items) = (Vec::new(), false);
        schema.ensure_object().retain(|keyword, value| {
            let fits = !is_reference || keyword == "$ref" || keyword == "description";
            if fits && self.dialect.takes(keyword, value, of_integers) {
                return true;
            }
            if !ANNOTATIONS.contains(&&**keyword) {
                some_items |= keyword == "minItems" && fits;
                words.extend(phrase(keyword, value));
                self.moved.push(Moved { at: at.to_owned(), keyword: keyword.clone(), value: value.take() });
            }
            false
        });
        if some_items {
            schema.insert("minItems".into(), 1.into());
        }
        if let Some(only) = schema.get("const").filter(|_| self.dialect == Gemini).cloned() {
            schema.take("const");
            schema.insert("enum".into(), json!([only]));
        }
        if !words.is_empty() {
            schema.note(&format!("Must be {}.", words.join(", ")));
        }
    }
}

/// Takes the branch for null out of each optional key, which then no longer counts as a union.
fn absent_instead_of_null(schema: &mut Schema) {
    let required = schema.get("required").and_then(Value::as_array).cloned().unwrap_or_default();
    for (key, property) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        if !required.iter().any(|name| name == key)
            && let Some([only, null]) = property["anyOf"].as_array().map(Vec::as_slice)
            && null["type"] == "null"
            && let Ok(mut only) = Schema::try_from(only.clone())
        {
            property["description"].as_str().into_iter().for_each(|text| only.note(text));
            only.note("Leave this key out in place of null.");
            *property = only.into();
        }
    }
}

/// One spelling for what schemas, foreign ones above all, can say in several.
fn normalize(schema: &mut Schema) {
    if let Some(branches) = schema.take("oneOf") {
        schema.insert("anyOf".into(), branches);
    }
    if let Some([Value::Object(only)]) = schema.get("allOf").and_then(Value::as_array).map(Vec::as_slice)
        && only.contains_key("$ref")
    {
        let only = only.clone();
        schema.take("allOf");
        schema.ensure_object().extend(only);
    }
    if schema.get("anyOf").is_some() && schema.get("properties").is_none() {
        schema.take("type");
    }
    // A map's values, under the one keyword that providers read.
    if let Some(Value::Object(patterns)) = schema.take("patternProperties") {
        let (patterns, mut values): (Vec<_>, Vec<_>) = patterns.into_iter().unzip();
        let values = if values.len() == 1 { values.remove(0) } else { json!({ "anyOf": values }) };
        schema.insert("additionalProperties".into(), values);
        if schema.get("properties").is_none() {
            schema.insert("propertyNames".into(), json!({ "pattern": patterns.join("|") }));
        }
    }
    // A list of values that moves into the description must leave a type behind.
    let listed = schema.get("enum").and_then(Value::as_array).map(Vec::as_slice);
    if listed.or(schema.get("const").map(std::slice::from_ref)).is_some_and(|all| all.iter().all(Value::is_string)) {
        schema.ensure_object().entry("type").or_insert("string".into());
    }
    // A decimal may be a number or a string. One form spares a union, and a pattern to explain.
    if let Some(Value::Array(types)) = schema.get_mut("type")
        && types.contains(&json!("number"))
        && let Some(string) = types.iter().position(|kind| kind == "string")
    {
        types.remove(string);
        schema.take("pattern");
    }
}

/// Takes `null` out of a list of types, since a branch of its own is the form that all providers read.
fn take_null(schema: &mut Schema) -> bool {
    let Some(Value::Array(types)) = schema.get_mut("type") else { return false };
    let nullable = types.len() > 1 && types.contains(&json!("null"));
    types.retain(|kind| !nullable || kind != "null");
    if let [only] = &types[..] {
        let only = only.clone();
        schema.insert("type".into(), only);
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !nullable || !value.is_null());
    }
    nullable
}

/// A tuple whose items are alike is a list of fixed length. Tells whether no tuple is left.
fn tuple_as_list(schema: &mut Schema) -> bool {
    let Some(Value::Array(mut items)) = schema.take("prefixItems") else { return true };
    let docs: Vec<_> = items.iter_mut().map(|item| item.as_object_mut()?.shift_remove("description")).collect();
    for (number, doc) in (1..).zip(docs) {
        if let Some(Value::String(doc)) = doc {
            schema.note(&format!("Item {number}: {doc}"));
        }
    }
    items.dedup();
    let alike = items.len() <= 1;
    schema.ensure_object().extend(items.pop().map(|item| ("items".to_owned(), item)));
    alike
}
