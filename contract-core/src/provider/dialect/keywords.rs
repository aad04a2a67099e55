//! Which keywords each provider takes. What its documents leave unclear counts as not taken.

use serde_json::Value;

use super::Dialect::{self, Anthropic, Gemini, LlamaCpp, Mcp, OpenAi};
use crate::schema::Step;

/// Keywords that demand nothing, and are dropped without a note in the description.
pub const ANNOTATIONS: &[&str] =
    &["$schema", "$id", "$comment", "title", "default", "examples", "deprecated", "readOnly", "writeOnly"];

/// llama.cpp spells a bounded repetition out, and refuses a grammar with a long one.
const LONGEST_REPETITION: u64 = 1000;

/// Whether a provider may be sent this child as a schema. The other children are refused, respelled
/// or put into words with their keyword.
pub fn is_sent(step: Step<'_>) -> bool {
    matches!(step.keyword, "properties" | "additionalProperties" | "items" | "prefixItems" | "anyOf" | "$defs")
}

impl Dialect {
    /// Whether every value needs a type, and every object must list its keys and allow no others.
    pub(super) fn is_strict(self) -> bool {
        matches!(self, Anthropic | OpenAi)
    }

    /// Whether the provider enforces `keyword`. `is_integer` tells that it is in an integer's schema.
    pub(super) fn takes(self, keyword: &str, value: &Value, is_integer: bool) -> bool {
        let is_short = || value.as_u64().is_some_and(|count| count <= LONGEST_REPETITION);
        match (keyword, self) {
            (_, Mcp) => true,
            ("type" | "description" | "properties" | "required" | "additionalProperties" | "items", _) => true,
            ("anyOf" | "$ref" | "$defs", _) | ("prefixItems" | "propertyOrdering", Gemini) => true,
            ("enum", _) => value.as_array().is_some_and(|values| values.iter().all(|value| self.takes_literal(value))),
            ("const", _) => self.takes_literal(value),
            ("minimum" | "maximum", OpenAi | Gemini) | ("exclusiveMinimum" | "exclusiveMaximum", OpenAi) => {
                is_exact_as_double(value)
            }
            ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", LlamaCpp) => {
                is_integer && value.is_i64() && is_exact_as_double(value)
            }
            ("multipleOf", OpenAi) | ("minItems" | "maxItems", OpenAi | Gemini) => true,
            ("minItems", Anthropic) => value == 0 || value == 1,
            ("minItems" | "maxItems" | "minLength" | "maxLength", LlamaCpp) => is_short(),
            ("format", _) => value.as_str().is_some_and(|format| self.takes_format(format)),
            ("pattern", _) => value.as_str().is_some_and(|pattern| self.takes_pattern(pattern)),
            _ => false,
        }
    }

    fn takes_literal(self, value: &Value) -> bool {
        match value {
            // OpenAI answers 400 to a quote or a line break, and says nothing of the other escapes.
            Value::String(text) => self != OpenAi || !text.contains(|c| matches!(c, '"' | '\\' | ..' ')),
            Value::Number(_) => true,
            Value::Bool(_) | Value::Null => self != Gemini,
            Value::Array(_) | Value::Object(_) => false,
        }
    }

    fn takes_format(self, format: &str) -> bool {
        match format {
            "date" | "time" | "date-time" => true,
            "uuid" => self != Gemini,
            "duration" | "email" | "hostname" | "ipv4" | "ipv6" => matches!(self, Anthropic | OpenAi),
            "uri" => self == Anthropic,
            _ => false,
        }
    }

    fn takes_pattern(self, pattern: &str) -> bool {
        let has = |parts: &[&str]| parts.iter().any(|part| pattern.contains(part));
        let escapes =
            || pattern.split(r"\\").flat_map(|part| part.split('\\').skip(1)).filter_map(|rest| rest.chars().next());
        let counts = pattern.split('{').skip(1).flat_map(|rest| rest.split('}').next().unwrap_or_default().split(','));
        let longest = counts.filter_map(|count| count.parse::<u64>().ok()).max().unwrap_or(0);
        // No look-around, back-reference, word boundary or Unicode property.
        let is_regular = !has(&["(?=", "(?!", "(?<"]) && escapes().all(|c| !c.is_ascii_digit() && !"bBkpP".contains(c));
        match self {
            OpenAi => is_regular,
            Anthropic => is_regular && longest <= 64,
            // llama.cpp's grammar matches the JSON text, so whatever can match a quote or a backslash could
            // break out of the string.
            LlamaCpp => {
                let anchored = pattern.strip_prefix('^').and_then(|rest| rest.strip_suffix('$'));
                let is_plain = |c: char| c.is_ascii_alphanumeric() || "[]()|{},+*?-_:/@".contains(c);
                // An escaped point is read right only outside a class.
                let is_plain_run = |run: &str| run.chars().all(is_plain) && run.rfind('[') <= run.rfind(']');
                anchored.is_some_and(|inner| inner.split(r"\.").all(is_plain_run))
                    && !has(&["(?"])
                    && longest <= LONGEST_REPETITION
            }
            Gemini | Mcp => false,
        }
    }
}

/// Providers read a bound as a double, or as a 64-bit integer.
fn is_exact_as_double(bound: &Value) -> bool {
    bound.as_f64().is_some_and(|bound| bound.abs() <= (1u64 << 53) as f64)
}
