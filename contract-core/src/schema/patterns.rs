//! The patterns that our own types and rules put into a schema. A model is told them in words.

use std::sync::LazyLock;

use regex::Regex;

macro_rules! time {
    () => {
        r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?"
    };
}

pub(crate) const TIME: &str = concat!("^", time!(), "$");
pub(crate) const LOCAL: &str = concat!("^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T", time!(), "$");
pub(crate) const DECIMAL: &str = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$";
pub(crate) const NO_CONTROL: &str = r"^[^\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x9F]*$";
pub(crate) const ONE_LINE: &str = r"^[^\x00-\x1F\x7F-\x9F]*$";
pub(crate) const ASCII: &str = r"^[\x00-\x7F]*$";
pub(crate) const UNSIGNED: &str = "^(0|[1-9][0-9]*)$";
pub(crate) const SIGNED: &str = "^(0|-?[1-9][0-9]*)$";

pub(super) fn in_words(pattern: &str) -> Option<&'static str> {
    Some(match pattern {
        TIME => "a time as HH:MM:SS",
        LOCAL => "a date and time as YYYY-MM-DDTHH:MM:SS, with no offset",
        DECIMAL => "in plain digits, with a point for decimals",
        NO_CONTROL => "without control characters",
        ONE_LINE => "on one line, without control characters",
        ASCII => "in ASCII",
        UNSIGNED => "in plain digits",
        SIGNED => "in plain digits, with a minus if negative",
        _ => return None,
    })
}

/// The characters that JSON Schema's patterns escape. Escaping any other is an error there.
const SYNTAX: &str = r"^$\.*+?()[]{}|";

/// The pattern that matches `text`.
pub(crate) fn escape(text: &str) -> String {
    text.chars().flat_map(|c| SYNTAX.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Whether JSON Schema surely reads a pattern as the regex crate does. They differ on `.`, on classes
/// such as `\d`, on flags, and on operators inside a class.
pub(crate) fn is_portable(pattern: &str) -> bool {
    static PORTABLE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let escape = r"\\[\^$\\.*+?()\[\]{}|/nrt]";
        let class = format!(r"\[\^?(?:[^\\\[\]]|{escape}|\\-)+\]");
        let atom = format!(r"(?:[^\^$\\.*+?()\[\]{{}}|]|{escape}|{class}|\))");
        Regex::new(&format!(r"^(?:[\^$|]|\((?:\?:)?|{atom}(?:(?:[*+?]|\{{[0-9]+(?:,[0-9]*)?\}})\??)?)*$")).ok()
    });
    !["&&", "--", "~~", "[^]"].iter().any(|operator| pattern.contains(operator))
        && PORTABLE.as_ref().is_some_and(|portable| portable.is_match(pattern))
}
