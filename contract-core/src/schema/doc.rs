//! Doc comments as descriptions.

use schemars::Schema;
use serde_json::Value;

use super::Edit;

/// Puts a doc comment before whatever description `schema` has.
pub fn documented(doc: &str, mut schema: Schema) -> Schema {
    let doc = clean(doc);
    if !doc.is_empty() {
        let rest = schema.insert("description".into(), doc.into());
        if let Some(Value::String(rest)) = rest {
            schema.note(&rest);
        }
    }
    schema
}

/// A doc comment without the space that follows each `///`.
pub(crate) fn clean(doc: &str) -> String {
    let lines: Vec<_> = doc.lines().map(|line| line.strip_prefix(' ').unwrap_or(line).trim_end()).collect();
    lines.join("\n").trim_start_matches('\u{feff}').trim().to_owned()
}
