//! Small changes to one schema.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

pub(crate) trait Edit: Sized {
    /// Removes a keyword, and keeps the order of the others.
    fn take(&mut self, keyword: &str) -> Option<Value>;
    /// Adds a line to the end of the description.
    fn note(&mut self, line: &str);
    /// Sets a lower or upper bound, unless the schema has a stricter one.
    fn tighten(&mut self, keyword: &str, bound: Value);
    /// Adds a pattern, and keeps any that the schema has.
    fn require_pattern(&mut self, pattern: &str);
    /// Adds a schema that values must meet as well.
    fn also(&mut self, other: Value);
    /// Allows null too, without a new `anyOf` where that is possible.
    fn or_null(self) -> Self;
    /// Allows null too, as a branch of a new `anyOf` that takes over the description.
    fn or_null_branch(self) -> Self;
}

impl Edit for Schema {
    fn take(&mut self, keyword: &str) -> Option<Value> {
        self.as_object_mut()?.shift_remove(keyword)
    }

    fn note(&mut self, line: &str) {
        let text = match self.get("description").and_then(Value::as_str) {
            Some(text) => format!("{text}\n{line}"),
            None => line.to_owned(),
        };
        self.insert("description".into(), text.into());
    }

    fn tighten(&mut self, keyword: &str, bound: Value) {
        let is_lower = keyword.starts_with("min") || keyword == "exclusiveMinimum";
        let looser =
            |old: &Value| if is_lower { old.as_f64() <= bound.as_f64() } else { old.as_f64() >= bound.as_f64() };
        if self.get(keyword).is_none_or(looser) {
            self.insert(keyword.into(), bound);
        }
    }

    fn require_pattern(&mut self, pattern: &str) {
        if self.get("pattern").is_some() {
            self.also(json!({ "pattern": pattern }));
        } else {
            self.insert("pattern".into(), pattern.into());
        }
    }

    fn also(&mut self, other: Value) {
        if let Value::Array(all) = self.ensure_object().entry("allOf").or_insert_with(|| json!([])) {
            all.push(other);
        }
    }

    fn or_null(mut self) -> Self {
        // These would still refuse null if it were added to the types, so null needs a branch beside them.
        let needs_any_of = ["$ref", "const", "oneOf"].iter().any(|&keyword| self.get(keyword).is_some());
        let keywords = self.ensure_object();
        if !needs_any_of {
            if let Some(Value::Array(branches)) = keywords.get_mut("anyOf") {
                push_if_absent(branches, json!({ "type": "null" }));
            }
            if let Some(Value::Array(values)) = keywords.get_mut("enum") {
                push_if_absent(values, Value::Null);
            }
            match keywords.get_mut("type") {
                Some(Value::Array(types)) => push_if_absent(types, "null".into()),
                Some(one) if one != "null" => *one = json!([one.take(), "null"]),
                _ => {}
            }
            return self;
        }
        self.or_null_branch()
    }

    fn or_null_branch(mut self) -> Self {
        let description = self.take("description");
        let mut either = json_schema!({ "anyOf": [self, { "type": "null" }] });
        either.ensure_object().extend(description.map(|text| ("description".to_owned(), text)));
        either
    }
}

fn push_if_absent(values: &mut Vec<Value>, value: Value) {
    if !values.contains(&value) {
        values.push(value);
    }
}
