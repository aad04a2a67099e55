//! The schemas directly inside a schema. [`layout`] lists the keywords that hold some, from draft 4
//! to 2020-12, so that data such as a `const` or a `default` is never taken for a schema.

use std::fmt;

use schemars::Schema;
use serde_json::Value;

use crate::report::Segment;

/// The way from a schema to one of its children. It displays as a JSON Pointer: `/properties/name`.
#[derive(Clone, Copy)]
pub(crate) struct Step<'s> {
    pub keyword: &'s str,
    pub position: Position<'s>,
    pub role: Role,
}

/// Where a child stands in its keyword's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position<'s> {
    /// The value is the child, as for `not`.
    Whole,
    Index(usize),
    Key(&'s str),
}

/// What a child describes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// An item or a property of the parent's value.
    Part,
    /// The same value as the parent, as one operand of a union or an intersection.
    Branch,
    /// A further test of the value, its keys or its items.
    Condition,
    /// Nothing, until a `$ref` points to it.
    Definition,
}

/// How a keyword holds its children.
enum Holds {
    /// An object with a schema under each name.
    ByName,
    /// One schema, or an array of them. Before 2020-12, `items` can be either.
    OneOrList,
}

fn layout(keyword: &str) -> Option<(Role, Holds)> {
    Some(match keyword {
        "properties" | "patternProperties" => (Role::Part, Holds::ByName),
        "additionalProperties" | "unevaluatedProperties" => (Role::Part, Holds::OneOrList),
        "items" | "prefixItems" | "additionalItems" | "unevaluatedItems" => (Role::Part, Holds::OneOrList),
        "allOf" | "anyOf" | "oneOf" => (Role::Branch, Holds::OneOrList),
        "not" | "if" | "then" | "else" => (Role::Condition, Holds::OneOrList),
        "contains" | "propertyNames" | "contentSchema" => (Role::Condition, Holds::OneOrList),
        "dependentSchemas" | "dependencies" => (Role::Condition, Holds::ByName),
        "$defs" | "definitions" => (Role::Definition, Holds::ByName),
        _ => return None,
    })
}

#[cfg(feature = "jsonschema")]
pub(crate) fn holds_schemas(keyword: &str) -> bool {
    layout(keyword).is_some()
}

/// The children that one keyword holds. `$value` is a `&Value` or a `&mut Value`, which no function
/// can be generic over.
macro_rules! held {
    ($keyword:expr, $value:expr) => {{
        let (keyword, value): (&str, _) = ($keyword, $value);
        layout(keyword).map(move |(role, holds)| {
            let (named, listed, whole) = match (holds, value) {
                (Holds::ByName, Value::Object(named)) => (Some(named), None, None),
                (Holds::ByName, _) => (None, None, None),
                (Holds::OneOrList, Value::Array(listed)) => (None, Some(listed), None),
                (Holds::OneOrList, whole) => (None, None, Some(whole)),
            };
            let named = named.into_iter().flatten().map(|(key, child)| (Position::Key(key), child));
            let listed = (0..).map(Position::Index).zip(listed.into_iter().flatten());
            let all = named.chain(listed).chain(whole.map(|child| (Position::Whole, child)));
            // `dependencies` holds lists of keys beside its schemas.
            let schemas = all.filter(|(_, child)| child.is_object() || child.is_boolean());
            schemas.map(move |(position, child)| (Step { keyword, position, role }, child))
        })
    }};
}

/// Each child of `schema`, in the order written. A `$ref` is not followed.
pub(crate) fn children(schema: &Value) -> impl Iterator<Item = (Step<'_>, &Value)> {
    schema.as_object().into_iter().flatten().filter_map(|(keyword, value)| held!(keyword, value)).flatten()
}

/// [`children`], to be changed in place.
pub(crate) fn children_mut(schema: &mut Schema) -> impl Iterator<Item = (Step<'_>, &mut Schema)> {
    let all = schema.as_object_mut().into_iter().flatten().filter_map(|(keyword, value)| held!(keyword, value));
    all.flatten().filter_map(|(step, child)| Some((step, child.try_into().ok()?)))
}

/// The children that `keyword` holds.
pub(crate) fn children_under<'s>(schema: &'s Value, keyword: &'s str) -> impl Iterator<Item = (Step<'s>, &'s Value)> {
    children(schema).filter(move |(step, _)| step.keyword == keyword)
}

impl<'s> Step<'s> {
    /// The key of the property that this leads to, if it leads to one.
    pub fn property(&self) -> Option<&'s str> {
        match self.position {
            Position::Key(key) if self.keyword == "properties" => Some(key),
            _ => None,
        }
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/{}", self.keyword)?;
        match self.position {
            Position::Whole => Ok(()),
            Position::Index(index) => write!(f, "/{index}"),
            Position::Key(key) => write!(f, "/{}", Segment::Key(key.into())),
        }
    }
}

#[cfg(test)]
mod tests {
    use schemars::json_schema;

    use super::*;

    #[test]
    fn both_forms_give_each_child_with_its_pointer_and_no_data() {
        let mut schema = json_schema!({
            "properties": { "a/b": { "type": "string" }, "items": true },
            "const": { "properties": { "data": {} } },
            "items": [{ "type": "null" }, false],
            "dependencies": { "a": ["b"], "c": { "required": ["d"] } },
            "not": { "not": {} },
            "anyOf": 3,
            "$defs": [{}],
        });
        let expected = ["/properties/a~1b", "/properties/items", "/items/0", "/items/1", "/dependencies/c", "/not"];
        let root = schema.as_value();
        assert_eq!(children(root).map(|(step, _)| step.to_string()).collect::<Vec<_>>(), expected);
        assert!(children(root).all(|(step, child)| root.pointer(&step.to_string()) == Some(child)));
        assert_eq!(children_mut(&mut schema).map(|(step, _)| step.to_string()).collect::<Vec<_>>(), expected);
    }
}
