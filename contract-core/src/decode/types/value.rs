//! `serde_json::Value`, for the part of a reply that is free in form.

use schemars::{Schema, json_schema};
use serde_json::{Map, Value};

use crate::decode::cursor::Cursor;
use crate::decode::identity::Identity;
use crate::decode::shape::{Flatten, Hosts, Shape, skip_claimed};
use crate::decode::{Decode, Root};
use crate::schema::Walk;

impl Root for Value {
    const NAME: &'static str = "value";
}

impl Flatten for Value {
    const SHAPE: &'static Shape = &Shape::REST;
}

impl Flatten for Map<String, Value> {
    const SHAPE: &'static Shape = &Shape::REST;
}

/// Built here, because what serde_json makes of a number depends on its features.
impl<C: ?Sized> Decode<C> for Value {
    const NULLABLE: bool = true;

    fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
        match cursor.json.peek() {
            b'"' => String::decode(cursor, &()).map(Self::String),
            b'[' => Vec::decode(cursor, &()).map(Self::Array),
            b'{' => Map::decode(cursor, &()).map(Self::Object),
            b't' | b'f' => bool::decode(cursor, &()).map(Self::Bool),
            b'n' => <()>::decode(cursor, &()).map(|()| Self::Null),
            _ => cursor
                .json
                .plain_number(|number| number.integer().filter(|&whole| whole != 0).map(Self::from))
                .or_else(|| any_number(cursor)),
        }
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add(&std::mem::discriminant(self));
        match self {
            Self::Array(items) => items.identify(identity, &()),
            Self::Object(members) => members.identify(identity, &()),
            // `1` and `1.0` are one number.
            Self::Number(number) => {
                let float = number.as_f64().unwrap_or_default() + 0.0;
                identity.add(&(number.as_i128().unwrap_or(float as i128), float.to_bits()));
            }
            scalar => identity.add(scalar),
        }
    }

    fn from_text_so_far(text: String) -> Option<Self> {
        Some(text.into())
    }

    fn describe_flattened(walk: &mut Walk, _: &C) -> Schema {
        Map::describe(walk, &())
    }

    /// The empty object, since some clients choke on the schema `true`.
    fn describe(_: &mut Walk, _: &C) -> Schema {
        json_schema!({})
    }
}

fn any_number(cursor: &mut Cursor<'_>) -> Option<Value> {
    let at = cursor.json.pos();
    let float = f64::decode(cursor, &())?;
    let text = cursor.json.since(at);
    let whole = text.parse::<u64>().map(Value::from).or_else(|_| text.parse::<i64>().map(Value::from));
    Some(whole.ok().filter(|_| text != "-0").unwrap_or(float.into()))
}

impl<C: ?Sized> Decode<C> for Map<String, Value> {
    fn decode(cursor: &mut Cursor<'_>, _: &C) -> Option<Self> {
        let object = cursor.open(b'{')?;
        let is_flattened = !Hosts::of(cursor, object).is_empty();
        // Objects in a list are mostly alike, and growing a map costs as much as filling it.
        let likely = std::mem::take(&mut cursor.memory.last_members).min(64);
        let mut map = Self::with_capacity(if cursor.json.peek() == b'}' { 0 } else { likely });
        cursor.until(b'}', |cursor| {
            if is_flattened && skip_claimed(cursor, object) {
                return;
            }
            let Some((at, key)) = cursor.json.key() else { return };
            cursor.json.colon();
            // The cursor remembers a failure, so what stands in for the value is never seen.
            let value = Value::decode(cursor, &()).unwrap_or_default();
            if cursor.allocate(size_of::<(String, Value)>()) && map.insert(key.into_owned(), value).is_some() {
                cursor.ignoring_end(|cursor| cursor.duplicate_key(at));
            }
        });
        cursor.memory.last_members = map.len();
        Some(map)
    }

    fn identify(&self, identity: &mut Identity, _: &C) {
        identity.add_unordered(self.iter(), |identity, (key, value)| {
            identity.add(key);
            value.identify(identity, &());
        });
    }

    fn describe(_: &mut Walk, _: &C) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": {} })
    }
}
