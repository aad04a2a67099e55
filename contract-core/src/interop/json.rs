//! JSON on its way through serde. Unlike a `Value`, it keeps repeated keys and every digit, and
//! gives no key a meaning of its own.

use std::fmt;
use std::sync::LazyLock;

use jiter::{Jiter, Peek};
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Number, Value};

use crate::exchange::BoxError;

/// The newtype name by which `RawValue` asks serde_json for a value's text. The answer is a map from
/// that name to the text. The name is not public, so it is learned from `RawValue` itself.
///
/// Deserializing a `RawValue` in its place would fail in other formats and inside a tagged enum, and
/// would take data that has this name as a key for raw text.
static RAW_NAME: LazyLock<Option<&str>> = LazyLock::new(|| {
    let mut name = None;
    let _ = Box::<RawValue>::deserialize(NameProbe(&mut name));
    name
});

/// A deserializer that has no data, and records the name of the newtype that it is asked for.
struct NameProbe<'n>(&'n mut Option<&'static str>);

impl<'de> Deserializer<'de> for NameProbe<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom("no data"))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = Some(name);
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Json {
    Scalar(Value),
    Digits(Box<RawValue>),
    /// A whole value as it was written, which only [`Json::text_of`] meets.
    #[serde(skip)]
    Text(String),
    Array(Vec<Json>),
    Object(#[serde(serialize_with = "as_map")] Vec<(String, Json)>),
}

fn as_map<S: Serializer>(members: &[(String, Json)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(members.iter().map(|(key, value)| (key, value)))
}

impl Json {
    /// Takes apart text that has been checked, and so has a bounded depth.
    pub fn parse(text: &str) -> Result<Self, BoxError> {
        let mut jiter = Jiter::new(text.as_bytes());
        let peek = jiter.peek()?;
        Self::read(&mut jiter, peek)
    }

    fn read(jiter: &mut Jiter<'_>, peek: Peek) -> Result<Self, BoxError> {
        Ok(match peek {
            Peek::Object => {
                let (mut members, mut next) = (Vec::new(), jiter.known_object()?.map(str::to_owned));
                while let Some(key) = next {
                    let peek = jiter.peek()?;
                    members.push((key, Self::read(jiter, peek)?));
                    next = jiter.next_key()?.map(str::to_owned);
                }
                Self::Object(members)
            }
            Peek::Array => {
                let (mut items, mut next) = (Vec::new(), jiter.known_array()?);
                while let Some(peek) = next {
                    items.push(Self::read(jiter, peek)?);
                    next = jiter.array_step()?;
                }
                Self::Array(items)
            }
            Peek::String => Self::Scalar(jiter.known_str()?.into()),
            Peek::True | Peek::False => Self::Scalar(jiter.known_bool(peek)?.into()),
            Peek::Null => Self::Scalar(jiter.known_null()?.into()),
            _ => Self::number(str::from_utf8(jiter.next_number_bytes()?)?)?,
        })
    }

    /// A number, which stays text only if a `Number` would change it.
    fn number(digits: &str) -> serde_json::Result<Self> {
        match digits.parse::<Number>() {
            Ok(number) if number.to_string() == digits => Ok(Self::Scalar(number.into())),
            _ => RawValue::from_string(digits.to_owned()).map(Self::Digits),
        }
    }

    /// The text as it stands if serde_json still has it, and otherwise written anew.
    pub fn text_of<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
        let json = match *RAW_NAME {
            Some(name) => deserializer.deserialize_newtype_struct(name, Any { asked_for_text: true }),
            None => ANY.deserialize(deserializer),
        };
        match json? {
            Self::Text(text) => Ok(text),
            json => serde_json::to_string(&json).map_err(de::Error::custom),
        }
    }
}

/// Reads any value as [`Json`].
#[derive(Clone, Copy)]
struct Any {
    /// Whether serde_json may answer with raw text, which only the root asks for.
    asked_for_text: bool,
}

const ANY: Any = Any { asked_for_text: false };

impl<'de> DeserializeSeed<'de> for Any {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit {
    ($convert:expr; $($method:ident($ty:ty))*) => {$(
        fn $method<E: de::Error>(self, value: $ty) -> Result<Json, E> {
            $convert(value).map_err(E::custom)
        }
    )*};
}

impl<'de> Visitor<'de> for Any {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    visit!(|value| serde_json::to_value(value).map(Json::Scalar); visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_str(&str));
    visit!(|value| Json::number(&format!("{value}")); visit_i128(i128) visit_u128(u128));

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Json, E> {
        let number = Number::from_f64(value).ok_or_else(|| E::invalid_value(de::Unexpected::Float(value), &self))?;
        Ok(Json::Scalar(number.into()))
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Scalar(Value::Null))
    }

    fn visit_none<E: de::Error>(self) -> Result<Json, E> {
        self.visit_unit()
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        ANY.deserialize(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Json, D::Error> {
        ANY.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| seq.next_element_seed(ANY).transpose()).collect::<Result<_, _>>().map(Json::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Json, A::Error> {
        let mut members = Vec::new();
        while let Some(key) = map.next_key_seed(Key(self))? {
            let Some(key) = key else { return map.next_value().map(Json::Text) };
            members.push((key, map.next_value_seed(ANY)?));
        }
        // With `arbitrary_precision`, serde_json gives a number as a map of one string. `Number`
        // accepts that map and no other.
        if let [(key, Json::Scalar(Value::String(digits)))] = &members[..]
            && let Ok(number) =
                Number::deserialize(MapDeserializer::<_, de::value::Error>::new([(&**key, &**digits)].into_iter()))
        {
            return Ok(Json::Scalar(number.into()));
        }
        Ok(Json::Object(members))
    }
}

/// A key of the data, or `None` for serde_json's marker that raw text follows. RequestedForm for an option,
/// a real key gives `Some` or its own text, and the marker gives a borrowed string.
struct Key(Any);

impl<'de> DeserializeSeed<'de> for Key {
    type Value = Option<String>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        if self.0.asked_for_text { deserializer.deserialize_option(self) } else { self.visit_some(deserializer) }
    }
}

impl<'de> Visitor<'de> for Key {
    type Value = Option<String>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        String::deserialize(deserializer).map(Some)
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(Some(key.to_owned()))
    }

    fn visit_borrowed_str<E>(self, key: &'de str) -> Result<Self::Value, E> {
        Ok((Some(key) != *RAW_NAME).then(|| key.to_owned()))
    }
}
