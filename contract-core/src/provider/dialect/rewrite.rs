//! The walk that turns a full schema into one dialect's.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use super::Dialect::{self, Anthropic, Gemini, Mcp};
use super::keywords::{ANNOTATIONS, is_sent};
use super::normalize::{normalize, take_null, tuple_as_list};
use super::optional::{
    absent_instead_of_null, allow_null_if_required, may_be_patch, optional_keys, require_keys, take_patches,
};
use super::{Adapted, Moved, Problem, budget};
use crate::report::Segment;
use crate::schema::phrase::phrase;
use crate::schema::prompt::{root_title, title_and_description};
use crate::schema::{Edit, Position, children_mut, children_under, order_in_words, with_orders_in_words};

/// What a schema is sent as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Text,
    Tool,
    /// A tool without strict mode, whose schema is only a guide.
    LooseTool,
}

#[derive(Clone, Copy)]
pub struct Target {
    pub dialect: Dialect,
    pub purpose: Purpose,
    /// Whether the check takes null for an absent key, although the schema does not say so.
    pub drops_nulls: bool,
}

/// Rewrites `full` for `target`, or says what cannot be expressed. With `spare_unions`,
/// that many optional keys are required and nullable, and the rest are optional and never null.
pub fn adapt(target: Target, full: &Schema, spare_unions: Option<&mut usize>) -> Result<Adapted, Problem> {
    let (dialect, strict) = (target.dialect, target.purpose != Purpose::LooseTool);
    let mut rewrite = Rewrite { target, moved: Vec::new(), ordered: false, spare_unions };
    let mut schema = full.clone();
    if dialect == Mcp {
        schema = with_orders_in_words(full);
    } else {
        rewrite.schema(&mut schema, "")?;
    }
    // Gemini has no strict mode to leave, so its limits always hold.
    let counts = budget::check_schema(if strict || dialect == Gemini { dialect } else { Mcp }, schema.as_value())?;
    // No provider takes a union as the root of a tool.
    if !strict && let Some(branches) = schema.take("anyOf") {
        schema.note(&format!("Must match one of {branches}."));
    }
    Ok(Adapted {
        schema,
        moved: rewrite.moved,
        wrapped: false,
        strict,
        ordered: rewrite.ordered,
        counts,
        memo: Default::default(),
    })
}

struct Rewrite<'s> {
    target: Target,
    moved: Vec<Moved>,
    ordered: bool,
    spare_unions: Option<&'s mut usize>,
}

impl Rewrite<'_> {
    /// Rewrites `schema`, which is at the JSON Pointer `at`, and all that is inside it.
    fn schema(&mut self, schema: &mut Schema, at: &str) -> Result<(), Problem> {
        let refuse = |what: &str, advice: &str| {
            let place = if at.is_empty() { "the root" } else { at };
            Err(format!("{place} is {what}; {advice}, or use `Mode::Prompt`").into())
        };
        let Target { dialect, purpose, drops_nulls } = self.target;
        let is_loose = purpose == Purpose::LooseTool;
        normalize(schema);
        // Others write a map as an open object that names no key. Closing it would leave only `{}`.
        let is_open = schema.get("additionalProperties").is_none();
        if drops_nulls && is_open && !at.is_empty() && schema.get("properties") == Some(&json!({})) {
            schema.take("properties");
        }
        // No title is sent, so what one says goes into the description.
        if (!at.is_empty() || root_title(schema.as_value()).is_some())
            && let Some(text) = title_and_description(schema.as_value())
        {
            schema.insert("description".into(), text.into());
        }
        let nullable = take_null(schema);
        if let Some((what, advice)) = unsupported(dialect, schema).filter(|_| !is_loose) {
            return refuse(what, advice);
        }
        if schema.get("enum").is_some_and(|values| values == &json!([])) {
            *schema = json_schema!({ "type": "null" });
            return if nullable { Ok(()) } else { Err(format!("`one_of` allows no value at {at}").into()) };
        }
        // A list whose items can have no value can still be empty.
        if let Some(items) = schema.get_mut("items").and_then(Value::as_object_mut)
            && items.get("enum") == Some(&json!([]))
        {
            items.shift_remove("enum");
            schema.insert("maxItems".into(), 0.into());
        }
        if dialect != Gemini && !tuple_as_list(schema) && !is_loose {
            return refuse("a tuple of different types", "make it a struct");
        }
        let orders = order_in_words(schema).unwrap_or_default();
        self.ordered |= !orders.is_null();
        let (mut patches, optional) = (take_patches(schema), optional_keys(schema));
        if drops_nulls && purpose == Purpose::Tool {
            patches.extend(optional.iter().filter(|key| may_be_patch(&schema.as_value()["properties"][key])).cloned());
        }
        if !is_loose {
            require_keys(schema, dialect, &orders, &patches, self.spare_unions.as_deref_mut());
        }
        if let Some(key) = patches.iter().find(|key| budget::is_required(schema.as_value(), key)) {
            return Err(forced_patch(dialect, format!("{at}/properties/{}", Segment::Key(key.as_str().into()))));
        }
        if drops_nulls {
            allow_null_if_required(schema, &optional);
        }
        self.children(schema, at)?;
        if dialect == Anthropic && !is_loose {
            absent_instead_of_null(schema, &patches);
        }
        self.move_keywords(schema, at);
        if nullable {
            *schema = std::mem::take(schema).or_null_branch();
        }
        Ok(())
    }

    fn children(&mut self, schema: &mut Schema, at: &str) -> Result<(), Problem> {
        let mut lifted_descriptions = Vec::new();
        for (step, child) in children_mut(schema) {
            // As in `additionalProperties: false`, which describes no value.
            let is_flag = step.position == Position::Whole && child.as_bool().is_some();
            if is_flag || !is_sent(step) {
                continue;
            }
            self.schema(child, &format!("{at}{step}"))?;
            // Only Anthropic allows anything beside a `$ref`, so its description moves to the parent.
            if child.get("$ref").is_some()
                && let Some(Value::String(text)) = child.take("description")
            {
                lifted_descriptions.push(match step.property() {
                    Some(key) => format!("`{}`: {text}", Segment::Key(key.into())),
                    None => text,
                });
            }
        }
        lifted_descriptions.iter().for_each(|text| schema.note(text));
        Ok(())
    }

    /// Moves what the provider does not take into the description.
    fn move_keywords(&mut self, schema: &mut Schema, at: &str) {
        let is_integer = schema.get("type").is_some_and(|kind| kind == "integer");
        let is_reference = schema.get("$ref").is_some();
        let (mut words, mut needs_an_item) = (Vec::new(), false);
        schema.ensure_object().retain(|keyword, value| {
            let may_stay = !is_reference || keyword == "$ref" || keyword == "description";
            if may_stay && self.target.dialect.takes(keyword, value, is_integer) {
                return true;
            }
            if !ANNOTATIONS.contains(&&**keyword) {
                needs_an_item |= keyword == "minItems" && may_stay;
                words.extend(phrase(keyword, value));
                self.moved.push(Moved { at: at.to_owned(), keyword: keyword.clone(), value: value.take() });
            }
            false
        });
        // A `minItems` too large for the provider still keeps the list from being empty.
        if needs_an_item {
            schema.insert("minItems".into(), 1.into());
        }
        if let Some(only) = schema.get("const").filter(|_| self.target.dialect == Gemini).cloned() {
            schema.take("const");
            schema.insert("enum".into(), json!([only]));
        }
        if !words.is_empty() {
            schema.note(&format!("Must be {}.", words.join(", ")));
        }
    }
}

/// The patch at `key` would have to be required, so that the model could never leave the value as it is.
fn forced_patch(dialect: Dialect, key: String) -> Problem {
    let remedy = match dialect {
        Dialect::LlamaCpp => "its `order(...)` makes it required; put it after the required keys there",
        _ => "strict mode requires every key; make it a required enum with a variant that keeps the value",
    };
    let text = format!("{key} means one thing when absent and another when null, but {remedy}, or use `Mode::Prompt`");
    Problem { text, patch_key: Some(key) }
}

/// What `schema` is and what to do about it, if `dialect` has no way to express it.
fn unsupported(dialect: Dialect, schema: &Schema) -> Option<(&'static str, &'static str)> {
    let has = |keyword: &str| schema.get(keyword).is_some();
    let is_free_form = !["type", "anyOf", "$ref", "enum", "const"].into_iter().any(has);
    let is_map = schema.get("type").is_some_and(|kind| kind == "object") && !has("properties")
        || schema.get("additionalProperties").is_some_and(|rest| rest != false);
    // Our own `allOf` holds only conditions and further patterns, which the description can state.
    let is_blend = has("anyOf") && has("properties")
        || children_under(schema.as_value(), "allOf").any(|(_, part)| part.get("if").or(part.get("pattern")).is_none());
    if dialect.is_strict() && is_free_form {
        Some(("free-form JSON", "give it a type"))
    } else if dialect.is_strict() && is_map {
        Some(("a map", "make it a list of pairs"))
    } else {
        is_blend.then_some(("a blend of several schemas", "make it one object, or a union of whole objects"))
    }
}
