//! The patterns that our own types and rules put into a schema. A model is told them in words.

macro_rules! time {
    () => {
        r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?"
    };
}

pub(crate) const TIME: &str = concat!("^", time!(), "$");
pub(crate) const LOCAL: &str = concat!("^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T", time!(), "$");
pub(crate) const DECIMAL: &str = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$";
pub(crate) const NO_CONTROL: &str = r"^[^\x00-\x08\x0B\x0C\x0E-\x1F\x7F-\x9F]*$";
pub(crate) const UNSIGNED: &str = "^(0|[1-9][0-9]*)$";
pub(crate) const SIGNED: &str = "^(0|-?[1-9][0-9]*)$";

pub(super) fn in_words(pattern: &str) -> Option<&'static str> {
    Some(match pattern {
        TIME => "a time as HH:MM:SS",
        LOCAL => "a date and time as YYYY-MM-DDTHH:MM:SS, with no offset",
        DECIMAL => "in plain digits such as 1234.50",
        NO_CONTROL => "without control characters",
        UNSIGNED => "in plain digits such as 12",
        SIGNED => "in plain digits such as 12 or -3",
        _ => return None,
    })
}
