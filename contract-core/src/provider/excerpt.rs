//! Reading an error's body in bounded memory. A tree of JSON takes some 40 times the room of its text.

use jiter::{JsonValue, PartialMode};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// Bytes of an error that are looked at.
pub(crate) const ERROR_BYTES: usize = 256 << 10;

pub(super) fn start_of(body: &[u8]) -> &[u8] {
    body.get(..ERROR_BYTES).unwrap_or(body)
}

/// The JSON in `body`, or null. Of a long body, it is the start of its `error`, or else its own start.
pub(super) fn json(body: &[u8]) -> Value {
    #[derive(Deserialize)]
    struct Failed<'a> {
        #[serde(borrow)]
        error: Option<&'a RawValue>,
    }

    if body.len() < ERROR_BYTES {
        return serde_json::from_slice(body).unwrap_or_default();
    }
    let error = serde_json::from_slice::<Failed<'_>>(body).ok().and_then(|failed| failed.error);
    let start = start_of(error.map_or(body, |error| error.get().as_bytes()));
    JsonValue::parse_with_config(start, false, PartialMode::TrailingStrings).map_or(Value::Null, |json| convert(&json))
}

/// jiter bounds the depth.
fn convert(json: &JsonValue<'_>) -> Value {
    match json {
        JsonValue::Str(text) => (**text).into(),
        JsonValue::Int(number) => (*number).into(),
        JsonValue::Array(items) => items.iter().map(convert).collect(),
        JsonValue::Object(members) => members.iter().map(|(key, value)| (&**key, convert(value))).collect(),
        _ => Value::Null,
    }
}
