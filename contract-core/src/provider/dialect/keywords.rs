//! Which keywords each provider takes. What its documents leave unclear counts as not taken.

use serde_json::Value;

use super::Dialect::{self, Anthropic, Gemini, LlamaCpp, Mcp, OpenAi};

/// Keywords that demand nothing, and are dropped without a word.
pub const ANNOTATIONS: &[&str] =
    &["$schema", "$id", "$comment", "title", "default", "examples", "deprecated", "readOnly", "writeOnly"];

/// llama.cpp spells a bounded repetition out, and refuses a grammar with a long one.
const LONGEST_REPETITION: u64 = 1000;

impl Dialect {
    /// `of_integers` tells whether the keyword stands in the schema of an integer.
    pub(super) fn takes(self, keyword: &str, value: &Value, of_integers: bool) -> bool {
        let is_short = || value.as_u64().is_some_and(|count| count <= LONGEST_REPETITION);
        match (keyword, self) {
            (_, Mcp) => true,
            ("type" | "description" | "properties" | "required" | "additionalProperties" | "items", _) => true,
            ("anyOf" | "$ref" | "$defs", _) | ("prefixItems" | "propertyOrdering", Gemini) => true,
            ("enum", _) => value.as_array().is_some_and(|values| values.iter().all(|value| self.can_list(value))),
            ("const", _) => self.can_list(value),
            ("minimum" | "maximum", OpenAi | Gemini) | ("exclusiveMinimum" | "exclusiveMaximum", OpenAi) => {
                is_exact(value)
            }
            ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum", LlamaCpp) => {
                of_integers && value.is_i64() && is_exact(value)
            }
            ("multipleOf", OpenAi) | ("minItems" | "maxItems", OpenAi | Gemini) => true,
            ("minItems", Anthropic) => value == 0 || value == 1,
            ("minItems" | "maxItems" | "minLength" | "maxLength", LlamaCpp) => is_short(),
            ("format", _) => value.as_str().is_some_and(|format| self.has_format(format)),
            ("pattern", _) => value.as_str().is_some_and(|pattern| self.can_match(pattern)),
            _ => false,
        }
    }

    fn can_list(self, value: &Value) -> bool {
        match value {
            // OpenAI answers 400 to a quote or a line break, and says nothing of the other escapes.
            Value::String(text) => self != OpenAi || !text.contains(|c| matches!(c, '"' | '\\' | ..' ')),
            Value::Number(_) => true,
            Value::Bool(_) | Value::Null => self != Gemini,
            Value::Array(_) | Value::Object(_) => false,
        }
    }

    fn has_format(self, format: &str) -> bool {
        match format {
            "date" | "time" | "date-time" => true,
            "uuid" => self != Gemini,
            "duration" | "email" | "hostname" | "ipv4" | "ipv6" => matches!(self, Anthropic | OpenAi),
            "uri" => self == Anthropic,
            _ => false,
        }
    }

    fn can_match(self, pattern: &str) -> bool {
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
            // Its grammar matches the JSON text, so whatever can match a quote or a backslash could
            // break out of the string.
            LlamaCpp => {
                let anchored = pattern.strip_prefix('^').and_then(|rest| rest.strip_suffix('$'));
                let is_plain = |c: char| c.is_ascii_alphanumeric() || "[]()|{},+*?-_:/@".contains(c);
                anchored.is_some_and(|inner| inner.chars().all(is_plain))
                    && !has(&["(?"])
                    && longest <= LONGEST_REPETITION
            }
            Gemini | Mcp => false,
        }
    }
}

/// Providers read a bound as a double, or as a 64-bit integer.
fn is_exact(bound: &Value) -> bool {
    bound.as_f64().is_some_and(|bound| bound.abs() <= (1u64 << 53) as f64)
}
