//! Schema keywords in plain words, for the prompt and for providers that cannot take them.

use serde_json::Value;

use super::patterns::in_words;

/// What `keyword` demands, or `None` if there is nothing that a model needs to be told.
pub(crate) fn phrase(keyword: &str, value: &Value) -> Option<String> {
    // A bound this wide is the limit of a Rust type, and would only distract.
    let is_wide = value.as_f64().is_some_and(|bound| TYPE_LIMITS.contains(&bound));
    Some(match keyword {
        "minimum" | "maximum" if is_wide => return None,
        "minimum" => format!("at least {value}"),
        "maximum" => format!("at most {value}"),
        "exclusiveMinimum" => format!("greater than {value}"),
        "exclusiveMaximum" => format!("less than {value}"),
        "multipleOf" => format!("a multiple of {value}"),
        "minLength" | "minItems" | "minProperties" if value == 0 => return None,
        "minLength" | "minItems" | "minProperties" if value == 1 => "not empty".to_owned(),
        "minLength" | "minItems" | "minProperties" => format!("at least {}", counted(keyword, value)?),
        "maxLength" | "maxItems" | "maxProperties" => format!("at most {}", counted(keyword, value)?),
        "uniqueItems" if value == true => "no repeats".to_owned(),
        "pattern" => {
            value.as_str().map(|pattern| in_words(pattern).map_or(format!("matching {pattern}"), Into::into))?
        }
        "format" => match value.as_str()? {
            "date" => "a date as YYYY-MM-DD".to_owned(),
            "date-time" => "an RFC 3339 date and time, with offset".to_owned(),
            other => format!("in {other} format"),
        },
        "const" => format!("exactly {value}"),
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
        let is_fixed = |unit: &str| schema[format!("min{unit}")] == schema[format!("max{unit}")];
        match (keyword.split_at_checked(3), counted(keyword, value)) {
            (Some(("min", unit)), Some(count)) if is_fixed(unit) => Some(format!("exactly {count}")),
            (Some(("max", unit)), Some(_)) if is_fixed(unit) => None,
            _ => phrase(keyword, value),
        }
    }));
    (!words.is_empty()).then_some(words)
}

/// The sentences for a value of [`ORDER`](super::ORDER).
pub(crate) fn order(orders: &Value) -> impl Iterator<Item = String> {
    orders
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_array)
        .map(|keys| format!("Write these keys in this order: {}.", joined(keys.iter().map(Value::to_string))))
}

/// The value of a keyword that bounds a length, with its unit.
fn counted(keyword: &str, count: &Value) -> Option<String> {
    let (one, many) = match keyword {
        "minLength" | "maxLength" => ("character", "characters"),
        "minItems" | "maxItems" => ("item", "items"),
        "minProperties" | "maxProperties" => ("entry", "entries"),
        _ => return None,
    };
    Some(format!("{count} {}", if count == 1 { one } else { many }))
}

fn joined(words: impl Iterator<Item = String>) -> String {
    words.collect::<Vec<_>>().join(", ")
}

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
