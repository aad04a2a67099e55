//! Doc comments as descriptions.

use schemars::Schema;
use serde_json::Value;

use super::Edit;
use super::rustdoc::plain_words;

/// What the author says of a type, a variant or a field.
#[derive(Clone, Copy, Debug)]
pub struct Doc {
    title: &'static str,
    text: &'static str,
    is_comment: bool,
}

impl Doc {
    pub const NONE: Self = Self::description("");

    pub const fn comment(text: &'static str) -> Self {
        Self { title: "", text, is_comment: true }
    }

    /// Text that is sent as it is.
    pub const fn description(text: &'static str) -> Self {
        Self { title: "", text, is_comment: false }
    }

    pub const fn titled(self, title: &'static str) -> Self {
        Self { title, ..self }
    }

    pub(crate) fn text(self) -> String {
        if self.is_comment { plain_words(self.text) } else { self.text.to_owned() }
    }
}

/// Puts `doc` before whatever description `schema` has.
pub fn documented(doc: Doc, mut schema: Schema) -> Schema {
    if !doc.title.is_empty() {
        schema.insert("title".into(), doc.title.into());
    }
    let doc = doc.text();
    if !doc.is_empty() {
        let rest = schema.insert("description".into(), doc.into());
        if let Some(Value::String(rest)) = rest {
            schema.note(&rest);
        }
    }
    schema
}
