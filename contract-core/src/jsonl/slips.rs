//! What is wrong with a line that a person typed.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use crate::report::text::{head, quoted};

type Members<'a> = BTreeMap<String, &'a RawValue>;

/// The line as text, and the members of its object.
pub(crate) fn members(line: &[u8]) -> Result<(&str, Members<'_>), String> {
    let text = str::from_utf8(line).map_err(|_| "the line is not UTF-8; save the file as UTF-8".to_owned())?;
    if text.contains('\0') {
        return Err("the line has NUL bytes; save the file as UTF-8".to_owned());
    }
    let members = serde_json::from_str(text)
        .map_err(|error| format!("{}; each case is one JSON object, on one line", describe(&error)))?;
    Ok((text, members))
}

/// A case may have keys of its author's own, so a typo in one of ours would otherwise be taken for such a key.
/// Each of `ours` comes with the number of edits that still makes a typo.
pub(crate) fn no_mistyped_key(fields: &Members<'_>, ours: &[(&str, usize)]) -> Result<(), String> {
    for &(ours, slack) in ours {
        let is_near = |key: &&String| strsim::osa_distance(&head(key.trim(), 16).to_lowercase(), ours) <= slack;
        if !fields.contains_key(ours)
            && let Some(key) = fields.keys().find(is_near)
        {
            return Err(format!("there is a key {} but no `{ours}`; correct it, or rename it", quoted(key)));
        }
    }
    Ok(())
}

/// What is wrong with a line, in none of the line's own words. serde_json quotes a value that does
/// not fit, and calls every line the first.
pub(crate) fn describe(error: &serde_json::Error) -> String {
    let message = error.to_string().replace(" at line 1 column ", " at column ");
    if !error.is_data() || message.starts_with("missing field") || message.starts_with("duplicate field") {
        return message;
    }
    match message.rsplit_once(", expected ") {
        Some((_, expected)) => format!("expected {expected}"),
        None => format!("a value cannot be read at column {}", error.column()),
    }
}
