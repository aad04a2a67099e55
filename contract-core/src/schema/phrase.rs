//! Schema keywords in plain words, for the prompt and for providers that cannot take them.

use serde_json::Value;

use super::Measure;
use super::bounds::Comparison::{AtLeast, AtMost, Exactly, GreaterThan, LessThan};
use super::patterns::in_words;

/// What `keyword` demands, or `None` if there is nothing that a model needs to be told.
pub(crate) fn phrase(keyword: &str, value: &Value) -> Option<String> {
    if let Some(measure) = Measure::of(keyword) {
        return match keyword.starts_with("min") {
            true if value == 0 => None,
            true if value == 1 => Some("not empty".to_owned()),
            true => Some(AtLeast.to(measure.counted(value))),
            false => Some(AtMost.to(measure.counted(value))),
        };
    }
    // The limit of a Rust type would only distract the model.
    let is_type_limit = value.as_f64().is_some_and(|bound| TYPE_LIMITS.contains(&bound));
    Some(match keyword {
        "minimum" | "maximum" if is_type_limit => return None,
        "minimum" => AtLeast.to(value),
        "maximum" => AtMost.to(value),
        "exclusiveMinimum" => GreaterThan.to(value),
        "exclusiveMaximum" => LessThan.to(value),
        "multipleOf" => format!("a multiple of {value}"),
        "uniqueItems" if value == true => "no repeats".to_owned(),
        "pattern" => {
            value.as_str().map(|pattern| in_words(pattern).map_or(format!("matching {pattern}"), Into::into))?
        }
        "format" => match value.as_str()? {
            "date" => "a date as YYYY-MM-DD".to_owned(),
            "email" => "an email address".to_owned(),
            "date-time" => "an RFC 3339 date and time, with offset".to_owned(),
            other => format!("in {other} format"),
        },
        "const" => Exactly.to(value),
        "enum" => match joined(value.as_array()?.iter().filter(|value| !value.is_null()).map(Value::to_string)) {
            values if values.is_empty() => "no value is allowed".to_owned(),
            values => format!("one of {values}"),
        },
        "not" => format!("not {}", value.get("const")?),
        "propertyNames" => format!("with keys {}", phrases(value).filter(|words| !words.is_empty())?),
        // Conditions are put into words when the schema is built, so they give nothing here.
        "allOf" => Some(joined(value.as_array()?.iter().filter_map(phrases))).filter(|words| !words.is_empty())?,
        _ => return None,
    })
}

/// All that `schema` demands beyond its type.
pub(crate) fn phrases(schema: &Value) -> Option<String> {
    let words = joined(schema.as_object()?.iter().filter_map(|(keyword, value)| {
        // Two equal bounds on a length make one phrase.
        match Measure::of(keyword).filter(|Measure { keywords: [min, max], .. }| schema[min] == schema[max]) {
            Some(measure) => keyword.starts_with("min").then(|| Exactly.to(measure.counted(value))),
            None => phrase(keyword, value),
        }
    }));
    (!words.is_empty()).then_some(words)
}

/// The sentences for a value of [`ORDER`](super::ORDER).
pub(crate) fn order_sentences(orders: &Value) -> impl Iterator<Item = String> {
    orders
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_array)
        .map(|keys| format!("Write these keys in this order: {}.", joined(keys.iter().map(Value::to_string))))
}

fn joined(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(", ")
}

/// The bounds that the wide integer types and `f32` put into a schema.
const TYPE_LIMITS: [f64; 11] = [
    i32::MIN as f64,
    i32::MAX as f64,
    u32::MAX as f64,
    i64::MIN as f64,
    i64::MAX as f64,
    u64::MAX as f64,
    i128::MIN as f64,
    i128::MAX as f64,
    u128::MAX as f64,
    -3.4028235e38,
    3.4028235e38,
];
