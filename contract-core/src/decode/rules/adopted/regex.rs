//! A regular expression as the regex crate reads it, where `\d` and `\w` cover all of Unicode.

use std::sync::OnceLock;

use regex::Regex;
use schemars::Schema;

use crate::decode::cursor::Cursor;
use crate::decode::reader::{Ruled, Rules};
use crate::decode::rules::{Rule, Text};
use crate::report::Code;
use crate::schema::{Edit, patterns};

pub struct Matches<'a, F> {
    source: &'a str,
    is_match: F,
}

/// An expression that is compiled when first used. If it does not compile, nothing matches it.
pub struct LazyRegex {
    source: fn() -> String,
    compiled: OnceLock<(String, Option<Regex>)>,
}

impl LazyRegex {
    pub const fn new(source: fn() -> String) -> Self {
        Self { source, compiled: OnceLock::new() }
    }
}

impl<T, R, const OPTIONS: u8> Rules<T, R, OPTIONS> {
    #[inline]
    pub fn regex<F: Fn(&str) -> bool>(self, source: &str, is_match: F) -> Rules<T, Ruled<R, Matches<'_, F>>, OPTIONS>
    where
        T: Text,
    {
        self.with(Matches { source, is_match })
    }

    #[inline]
    pub fn lazy_regex(self, lazy: &'static LazyRegex) -> Rules<T, Ruled<R, impl Rule<T> + use<T, R, OPTIONS>>, OPTIONS>
    where
        T: Text,
    {
        let (source, regex) = lazy.compiled.get_or_init(|| {
            let source = (lazy.source)();
            let regex = Regex::new(&source).ok();
            (source, regex)
        });
        self.regex(source, move |text| regex.as_ref().is_some_and(|regex| regex.is_match(text)))
    }
}

impl<T: Text, F: Fn(&str) -> bool> Rule<T> for Matches<'_, F> {
    #[inline]
    fn check(&self, value: &T, cursor: &mut Cursor<'_>, at: usize) {
        if !(self.is_match)(value.text()) {
            cursor.expected(at, Code::Pattern, format_args!("text that matches {}", self.source));
        }
    }

    fn describe(&self, schema: &mut Schema) {
        if patterns::is_portable(self.source) {
            schema.require_pattern(self.source);
        } else {
            schema.note(&format!("Must match the regular expression {}", self.source));
        }
    }
}
