//! An answer or a label as a tree. Unlike a `Value`, it keeps every digit, and knows quotes and rejections.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::overlap::Letters;
use crate::json::Digits;
use crate::jsonl::describe;
use crate::report::text::quoted;

const MAX_DEPTH: usize = 128;

pub enum Node {
    Null,
    Bool(bool),
    /// A JSON number, as written.
    Number(String),
    Text(Text),
    Quote(Text),
    List(Vec<Node>),
    Map(BTreeMap<String, Node>),
    /// Unlike a map, it shows every key that it can have.
    Struct(BTreeMap<String, Node>),
    /// A value that a check kept from the program.
    Rejected,
    /// A field that `skip_serializing_if` left out, as it does for a value that is none or empty.
    Skipped,
    /// What a label meets when the answer has no such item or parent.
    Missing,
}

/// A string, which is folded at most once however many quotes it meets.
pub struct Text(String, OnceLock<Letters>);

impl Text {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into(), OnceLock::new())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0
    }

    pub fn letters(&self) -> &Letters {
        self.1.get_or_init(|| Letters::new(&self.0))
    }
}

impl Node {
    /// Refuses a key that is written twice.
    pub fn parse(json: &str) -> Result<Self, String> {
        Self::parse_within(json, MAX_DEPTH)
    }

    fn parse_within(json: &str, depth: usize) -> Result<Self, String> {
        fn read<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, String> {
            serde_json::from_str(json).map_err(|error| describe(&error))
        }
        let depth = depth.checked_sub(1).ok_or_else(|| format!("values are nested more than {MAX_DEPTH} deep"))?;
        let child = |raw: &RawValue| Self::parse_within(raw.get(), depth);
        Ok(match json.as_bytes().first() {
            Some(b'n') => Self::Null,
            Some(b't' | b'f') => Self::Bool(read(json)?),
            Some(b'"') => Self::Text(Text::new(read::<String>(json)?)),
            Some(b'[') => Self::List(read::<Vec<&RawValue>>(json)?.into_iter().map(child).collect::<Result<_, _>>()?),
            Some(b'{') => {
                let mut members = BTreeMap::new();
                for (key, raw) in read::<Entries<'_>>(json)?.0 {
                    if members.contains_key(&key) {
                        return Err(format!("the key {} is written twice", quoted(&key)));
                    }
                    members.insert(key, child(raw)?);
                }
                Self::Map(members)
            }
            _ => Self::Number(json.to_owned()),
        })
    }

    pub fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) => Some(items),
            Self::Skipped => Some(&[]),
            _ => None,
        }
    }

    pub fn members(&self) -> Option<&BTreeMap<String, Self>> {
        if let Self::Map(members) | Self::Struct(members) = self { Some(members) } else { None }
    }

    pub fn into_members(self) -> BTreeMap<String, Self> {
        if let Self::Map(members) | Self::Struct(members) = self { members } else { BTreeMap::new() }
    }

    pub fn is_rejected(&self) -> bool {
        matches!(self, Self::Rejected)
    }

    pub fn holds_a_rejection(&self) -> bool {
        let members = self.members().into_iter().flat_map(BTreeMap::values);
        self.is_rejected() || self.items().into_iter().flatten().chain(members).any(Self::holds_a_rejection)
    }

    /// The value of a number, or of a string that is a JSON number and nothing else.
    pub fn digits(&self) -> Option<Digits<'_>> {
        let is_number = |text: &str| {
            text.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                && text.ends_with(|c: char| c.is_ascii_digit())
                && serde_json::from_str::<&RawValue>(text).is_ok()
        };
        match self {
            Self::Number(text) => Some(Digits::new(text)),
            Self::Text(text) if is_number(text.as_str()) => Some(Digits::new(text.as_str())),
            _ => None,
        }
    }

    /// Whether this is right for a `label` that has no parts.
    pub fn meets(&self, label: &Self) -> bool {
        match (self, label) {
            (Self::Null, Self::Null) | (Self::Map(_) | Self::Struct(_), Self::Map(_)) => true,
            // Most often it is `None`, which is no answer where the label says `0` or `false`.
            (Self::Skipped, _) => matches!(&*label.to_string(), "null" | "\"\"" | "[]" | "{}"),
            (Self::Bool(got), Self::Bool(label)) => got == label,
            (Self::Text(got), Self::Text(label)) => got.0 == label.0,
            (Self::Quote(got), Self::Text(label)) => got.0 == label.0 || got.letters().overlaps(label.letters()),
            _ => self.digits().zip(label.digits()).is_some_and(|(got, label)| got.compare(&label).is_eq()),
        }
    }

    /// For a user's comparison.
    pub fn to_value(&self) -> Value {
        match self {
            Self::Null | Self::Skipped | Self::Rejected | Self::Missing => Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Number(text) => text.parse().map_or_else(|_| text.as_str().into(), Value::Number),
            Self::Text(text) | Self::Quote(text) => text.as_str().into(),
            Self::List(items) => items.iter().map(Self::to_value).collect(),
            Self::Map(members) | Self::Struct(members) => {
                members.iter().map(|(key, member)| (key.as_str(), member.to_value())).collect()
            }
        }
    }
}

/// Compact JSON with sorted keys.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match self {
            Self::Null | Self::Skipped => f.write_str("null"),
            Self::Rejected => f.write_str("a rejection"),
            Self::Missing => f.write_str("nothing"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Number(text) => f.write_str(text),
            Self::Text(text) | Self::Quote(text) => write!(f, "{}", Value::from(text.as_str())),
            Self::List(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(index, item)| write!(f, "{}{item}", comma(index)))?;
                f.write_str("]")
            }
            Self::Map(members) | Self::Struct(members) => {
                f.write_str("{")?;
                for (index, (key, member)) in members.iter().enumerate() {
                    write!(f, "{}{}:{member}", comma(index), Value::from(key.as_str()))?;
                }
                f.write_str("}")
            }
        }
    }
}

/// An object's members, repeats included.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Entries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
