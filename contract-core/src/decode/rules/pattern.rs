//! `pattern("...")`.

use std::sync::OnceLock;

use regex::Regex;
use schemars::Schema;

use super::{Rule, Text};
use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::report::Code;
use crate::schema::Edit;

pub struct Pattern {
    /// In JSON Schema's dialect.
    source: &'static str,
    /// The same pattern for the regex crate. The derive has checked that it compiles.
    translated: &'static str,
    regex: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub const fn new(source: &'static str, translated: &'static str) -> Self {
        Self { source, translated, regex: OnceLock::new() }
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.regex.get_or_init(|| Regex::new(self.translated).ok()).as_ref().is_some_and(|regex| regex.is_match(text))
    }

    pub(crate) fn source(&self) -> &'static str {
        self.source
    }
}

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn pattern(self, pattern: &'static Pattern) -> Rules<T, Ruled<R, &'static Pattern>, OPTIONS>
    where
        T: Text,
    {
        self.with(pattern)
    }
}

impl<T: Text> Rule<T> for &Pattern {
    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        if !self.is_match(value.text()) {
            cursor.expected(at, Code::Pattern, format_args!("text that matches {}", self.source));
        }
    }

    fn describe(&self, schema: &mut Schema) {
        schema.require_pattern(self.source());
    }
}
