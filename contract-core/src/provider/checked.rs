//! A contract inside a framework that speaks serde and schemars.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::contract::Limits;
use crate::contract::check::{alone, check};
use crate::contract::decode::{Decode, Root};
use crate::contract::schema::{Described, Edit};
use crate::report::{Code, Fault, Path, Rejection, Stop, StopClass};

/// A value that has passed its contract. It has `Deserialize`, `Serialize` and `JsonSchema`, all
/// through the contract, so it fits wherever a framework wants those.
///
/// It cannot see the stop reason. If the framework has parsed the JSON before, it cannot see
/// duplicate keys either, and sees the order of keys and the digits of numbers as they were kept.
/// It serializes as the JSON that was checked, and only with serde_json.
///
/// ```
/// use contract_core::{Checked, Contract};
///
/// #[derive(Debug, Contract)]
/// struct Rating {
///     #[contract(range(min = 1, max = 5))]
///     stars: u8,
/// }
///
/// let rating: Checked<Rating> = serde_json::from_str(r#"{"stars": 4}"#)?;
/// assert_eq!(rating.stars, 4);
/// assert!(serde_json::from_str::<Checked<Rating>>(r#"{"stars": 9}"#).is_err());
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone)]
pub struct Checked<T> {
    value: T,
    json: Box<RawValue>,
}

/// Stands for the stop reason that the framework has kept to itself.
fn unseen() -> Stop {
    Stop::new(StopClass::Clean, "")
}

pub(crate) fn check_parsed<T: Decode<C>, C: ?Sized>(
    parsed: &impl Serialize,
    ctx: &C,
) -> Result<(T, Box<RawValue>), Rejection> {
    let json = serde_json::value::to_raw_value(parsed).map_err(|error| {
        alone("", unseen(), Fault::new(Path::root(), Code::NotJson, error.to_string()), &Limits::DEFAULT)
    })?;
    Ok((check_json(&json, ctx)?, json))
}

fn check_json<T: Decode<C>, C: ?Sized>(json: &RawValue, ctx: &C) -> Result<T, Rejection> {
    check(json.get(), unseen(), &Limits::DEFAULT, |cx| T::decode(cx, ctx))
}

impl<T> Checked<T> {
    /// Checks anything that serializes as JSON, such as a tool's result before it is sent. Pass
    /// `&()` for no context.
    pub fn new<C: ?Sized>(data: &impl Serialize, context: &C) -> Result<Self, Rejection>
    where
        T: Decode<C>,
    {
        check_parsed(data, context).map(|(value, json)| Self { value, json })
    }

    /// The value.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Checked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Checked<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Checked").field(&self.value).finish()
    }
}

impl<T: PartialEq> PartialEq for Checked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T> Serialize for Checked<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl<'de, T: Decode> Deserialize<'de> for Checked<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(AnyFormat(deserializer))?;
        Ok(Self { value: check_json(&json, &()).map_err(de::Error::custom)?, json })
    }
}

impl<T: Root + Decode> JsonSchema for Checked<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::NAME.into()
    }

    fn schema_id() -> Cow<'static, str> {
        std::any::type_name::<Self>().into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let described = Described::of::<T, ()>(&());
        let mut schema = described.schema().clone();
        schema.take("$schema");
        // Our definitions join the generator's, under names that none of its own can have.
        let prefix = format!("{:08x}_", described.fingerprint() >> 32);
        let home = format!("#/{}/{prefix}", generator.settings().definitions_path.trim_matches(['#', '/']));
        let rehome = |schema: &mut Schema| {
            if let Some(Value::String(target)) = schema.get_mut("$ref") {
                *target = target.replacen("#/$defs/", &home, 1);
            }
        };
        RecursiveTransform(rehome).transform(&mut schema);
        if let Some(Value::Object(defs)) = schema.take("$defs") {
            generator.definitions_mut().extend(defs.into_iter().map(|(name, def)| (format!("{prefix}{name}"), def)));
        }
        schema
    }
}

/// A `RawValue` keeps every digit and key, but only serde_json can give one. This lets any other
/// deserializer, such as serde's buffer for a tagged enum, give one by way of a `Value`.
struct AnyFormat<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for AnyFormat<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, raw: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_newtype_struct(name, RawOrValue { name, raw })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

struct RawOrValue<V> {
    name: &'static str,
    raw: V,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for RawOrValue<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw.expecting(f)
    }

    fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.raw.visit_map(map)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        Value::deserialize(deserializer)?.deserialize_newtype_struct(self.name, self.raw).map_err(de::Error::custom)
    }
}
