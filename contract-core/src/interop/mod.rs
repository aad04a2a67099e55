//! A contract inside a framework that speaks serde and schemars.
//!
//! Start at [`Checked`]. `json.rs` carries JSON text through any serde format.

mod json;

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Value;

use crate::decode::Limits;
use crate::decode::check::reject_with;
use crate::decode::shape::wrapper::{self, FormOutcome};
use crate::decode::{Decode, Root};
use crate::exchange::{Payload, check_arguments, check_payload};
use crate::report::{Code, Fault, Path, Rejection, Stop, StopClass};
use crate::schema::{Described, Edit, with_orders_in_words};
use json::Json;

/// A value that has passed its contract. It has `Deserialize`, `Serialize` and `JsonSchema`, all
/// through the contract, so it fits wherever a framework wants those.
///
/// It cannot see the stop reason. If the framework has parsed the JSON before, it cannot see
/// duplicate keys either, and sees the order of keys and the digits of numbers as they were kept.
/// It serializes as the JSON that was checked, where a number such as `1.50` needs serde_json.
///
/// Its schema is always an object, as a tool's must be. A list or a union is described as
/// `{"value": ...}`, which [`Checked::new`] adds. It is read with or without that wrapper.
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
    json: String,
    /// Whether the wrapper that the schema has is to be added to `json`.
    lacks_wrapper: bool,
}

pub(crate) fn check_parsed<T: Root + Decode<C>, C: ?Sized>(data: &impl Serialize, ctx: &C) -> Result<T, Rejection> {
    check_arguments(&to_json(data)?, |json| check_json(json, ctx).result)
}

fn to_json(data: &impl Serialize) -> Result<String, Rejection> {
    serde_json::to_string(data).map_err(|error| {
        reject_with("", assumed_clean(), Fault::new(Path::root(), Code::NotJson, error.to_string()), &Limits::DEFAULT)
    })
}

fn check_json<T: Root + Decode<C>, C: ?Sized>(json: &str, ctx: &C) -> FormOutcome<T> {
    FormOutcome::wrapped_or_bare(json, |wrapped| {
        check_payload(
            Payload { json, stop: assumed_clean(), wrapped, limits: &Limits::DEFAULT, rejected_items: None },
            ctx,
        )
    })
}

/// A framework does not pass the stop reason on.
fn assumed_clean() -> Stop {
    Stop::new(StopClass::Clean, "")
}

impl<T> Checked<T> {
    /// Checks anything that serializes as JSON, such as a tool's result before it is sent. Pass
    /// `&()` for no context.
    pub fn new<C: ?Sized>(data: &impl Serialize, context: &C) -> Result<Self, Rejection>
    where
        T: Root + Decode<C>,
    {
        let json = to_json(data)?;
        let FormOutcome { result, wrapped } = check_json(&json, context);
        Ok(Self { value: result?, json, lacks_wrapper: !wrapped && wrapper::needed_by::<T, C>(context) })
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
        let json = Json::parse(&self.json).map_err(ser::Error::custom)?;
        if self.lacks_wrapper { wrapper::serialize(json, serializer) } else { json.serialize(serializer) }
    }
}

impl<'de, T: Root + Decode> Deserialize<'de> for Checked<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Json::text_of(deserializer)?;
        let value = check_json(&json, &()).result.map_err(de::Error::custom)?;
        Ok(Self { value, json, lacks_wrapper: false })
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
        let mut schema = with_orders_in_words(&described.wrapped().annotated);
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
