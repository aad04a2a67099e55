//! Naming the mistakes that models make again and again. They are only named, never corrected.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use super::cursor::Cursor;
use crate::report::text::{head, quoted, with_names};

/// What a reply that does not even start as JSON is instead.
pub fn instead_of_json(text: &str) -> Option<&'static str> {
    let text = text.trim_ascii_start();
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| text.starts_with(prefix));
    Some(if starts(&["{", "[", "\""]) {
        return None;
    } else if starts(&["`", "~~~"]) {
        "the reply is in a Markdown code fence; send only the JSON, with no fence"
    } else if starts(&["<think", "</think", "<reasoning", "<|channel|>"]) {
        "the reply has a think block; send only the JSON (a server's reasoning setting can keep such blocks out of the reply)"
    } else if starts(&["\u{feff}"]) {
        "the reply has a byte order mark; send only the JSON"
    } else if text.contains("```") {
        "the reply has prose and a code fence; send only the JSON, with nothing before or after it"
    } else {
        "the reply is prose, or has prose before the JSON; send only the JSON, with nothing before or after it"
    })
}

/// What follows a complete JSON value.
pub fn after_json(rest: &str) -> &'static str {
    match rest.as_bytes().first() {
        Some(b'{' | b'[' | b',') => "a second value follows the first; send exactly one",
        Some(b'}' | b']') => "this bracket closes nothing",
        Some(b'`') => "a code fence follows the JSON; send only the JSON",
        _ => "prose follows the JSON; send only the JSON",
    }
}

/// A habit from another language, at the point between `before` and `after`.
pub fn in_json(before: &str, after: &str) -> Option<&'static str> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| after.starts_with(prefix));
    Some(if before.ends_with('\\') {
        return None;
    } else if starts(&["}", "]"]) && before.trim_ascii_end().ends_with(',') {
        "remove the trailing comma"
    } else if starts(&["'"]) {
        "use double quotes, not single quotes"
    } else if starts(&["//", "/*"]) {
        "JSON has no comments"
    } else if starts(&["True", "False", "None", "undefined"]) {
        "write true, false or null"
    } else if starts(&["NaN", "Infinity"]) {
        "JSON has no NaN or Infinity"
    } else {
        return None;
    })
}

/// The message for the value at `at`, which should have been `expected`.
pub fn wrong_type(cursor: &Cursor<'_>, at: usize, expected: &str) -> String {
    let found = cursor.found(at);
    let inside = found.strip_prefix('"').map(|text| text.trim_end_matches('"').trim_start_matches(['\\', 'n', ' ']));
    let (what, advice) = match (cursor.json.byte(at), inside) {
        (_, Some(text)) if opens_json(text, expected) => {
            ("the string ", "; it was sent as JSON inside a string, so write it without the quotes and escapes")
        }
        _ if found == "\"null\"" => ("the string ", "; where null is allowed, write it without quotes"),
        _ if expected == "true or false" && matches!(&*found, "\"true\"" | "\"false\"") => {
            ("the string ", "; write it without quotes")
        }
        (_, Some(text)) if matches!(expected, "an integer" | "a number") && text.parse().is_ok_and(f64::is_finite) => {
            ("the string ", "; write the number without quotes")
        }
        (b'"', _) => ("the string ", ""),
        (b'{', _)
            if expected == "an array"
                && first_member(cursor, at).is_some_and(|(_, value)| cursor.json.byte(value) == b'[') =>
        {
            ("the object ", "; send the array itself, with no wrapper key")
        }
        (b'{', _) => ("the object ", ""),
        (b'[', _) => ("the array ", ""),
        _ => ("", ""),
    };
    ["expected ", expected, ", found ", what, &found, advice].concat()
}

/// Whether `text` starts like the array or object that was `expected`.
fn opens_json(text: &str, expected: &str) -> bool {
    text.starts_with(['[', '{']) && (expected.contains("array") || expected.contains("object"))
}

pub fn first_member<'a>(cursor: &Cursor<'a>, at: usize) -> Option<(Cow<'a, str>, usize)> {
    // Most values are no object, which their first byte shows.
    matches!(cursor.json.byte(at), b'{' | ..=b' ').then(|| cursor.json.members(at).next())?
}

/// `lead`, then a word on the name that `found` was probably meant to be, then all the `names`.
pub fn choices<'n>(
    lead: impl Display,
    found: &str,
    noun: &str,
    names: impl Iterator<Item = &'n str> + Clone,
) -> String {
    if names.clone().next().is_none() {
        return format!("{lead}; no {noun} are allowed here");
    }
    let mut text = String::with_capacity(200);
    match near_miss(found, names.clone()) {
        None => write!(text, "{lead}; "),
        Some((0, name)) => write!(text, "{lead}; letter case counts, so write {}; ", quoted(name)),
        Some((_, name)) => write!(text, "{lead}; did you mean {}? ", quoted(name)),
    }
    .ok();
    text.extend(["the allowed ", noun, " are "]);
    with_names(text, names)
}

/// The nearest name that is near, and its edit distance, with no regard to letter case.
pub fn near_miss<'n>(found: &str, names: impl Iterator<Item = &'n str>) -> Option<(usize, &'n str)> {
    // Edit distance is quadratic, and a typing mistake is never this long.
    let found = head(found, 80);
    let most = found.chars().count() / 3;
    // One edit adds at most one letter and removes at most one, which rules out most names cheaply.
    let letters = |text: &str| text.bytes().filter(u8::is_ascii).fold(0u32, |set, byte| set | 1 << (byte % 32));
    let (own, within) = (letters(found), |set: u32| set.count_ones() as usize <= most);
    names
        .filter(|name| name.len().abs_diff(found.len()) <= 2 * most)
        .filter(|name| {
            let theirs = letters(name);
            within(own & !theirs) && within(theirs & !own)
        })
        .map(|name| (strsim::osa_distance(&found.to_lowercase(), &name.to_lowercase()), name))
        .min_by_key(|&(distance, _)| distance)
        .filter(|&(distance, _)| distance <= most)
}

pub const ECHOED_SCHEMA: &str = "this is the schema itself; send data that follows the schema";

/// Whether the reply is a JSON Schema where an instance of one was wanted.
pub fn is_schema(cursor: &Cursor<'_>) -> bool {
    let mut structure = false;
    for (key, at) in cursor.json.members(0) {
        match &*key {
            "$schema" => structure = true,
            "properties" => structure |= first_member(cursor, at).is_some_and(|(_, value)| is_subschema(cursor, value)),
            "items" | "additionalProperties" => structure |= is_subschema(cursor, at),
            "anyOf" | "oneOf" => structure |= cursor.json.byte(at) == b'[' && is_subschema(cursor, at + 1),
            "type" | "title" | "description" | "required" | "propertyNames" | "$defs" | "$id" | "enum" | "allOf"
            | "if" | "then" | "minItems" | "maxItems" | "uniqueItems" => {}
            _ => return false,
        }
    }
    structure
}

fn is_subschema(cursor: &Cursor<'_>, at: usize) -> bool {
    const OPENERS: [&str; 9] = ["type", "description", "title", "enum", "const", "anyOf", "oneOf", "$ref", "minLength"];
    first_member(cursor, at).is_some_and(|(key, _)| OPENERS.contains(&&*key))
}
