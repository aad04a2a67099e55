//! The fault for a reply whose reading halted. Such a fault stands alone.

use super::cursor::{Cursor, Interruption};
use super::hints;
use crate::json::Error;
use crate::report::text::one_line;
use crate::report::{Code, Fault, Path};

/// The fault for what halted the reading, if anything did.
pub(super) fn fault(cursor: &Cursor<'_>) -> Option<Fault> {
    let (text, depth) = (cursor.json.text(), cursor.json.position().depth);
    let (code, message) = match cursor.json.error()? {
        Error::Ended | Error::LongWhitespace { to_the_end: true } if text.trim_ascii().is_empty() => {
            (Code::Truncated, "the reply is empty".to_owned())
        }
        Error::Ended => (Code::Truncated, "the reply ends before its JSON is complete".to_owned()),
        Error::LongWhitespace { to_the_end } => {
            let code = if to_the_end && depth > 0 { Code::Truncated } else { Code::TooLarge };
            (code, format!("the reply has a run of over {} whitespace characters", cursor.limits.whitespace))
        }
        Error::Syntax { at, problem } => (Code::NotJson, syntax_message(text, at, problem)),
        Error::Trailing { at } => {
            let problem = hints::after_json(text.get(at..).unwrap_or_default());
            (Code::NotJson, syntax_message(text, at, problem))
        }
        Error::TooDeep if depth < cursor.limits.depth => (Code::TooDeep, "the reply nests too deeply".to_owned()),
        Error::TooDeep => (Code::TooDeep, format!("the reply nests more than {} levels deep", cursor.limits.depth)),
        Error::Interrupted if matches!(cursor.interruption, Some(Interruption::OutOfMemory)) => {
            (Code::TooLarge, "the reply has too many items to hold in memory".to_owned())
        }
        Error::Interrupted if matches!(cursor.interruption, Some(Interruption::TooManyRejected)) => {
            (Code::TooLarge, format!("more than {} items of the reply have faults", cursor.limits.rejected_items))
        }
        Error::LongNumber => (Code::TooLarge, "a number has thousands of digits".to_owned()),
        Error::Interrupted => {
            (Code::TooLarge, "the reply takes too much work to match; nest less, and write tags first".to_owned())
        }
    };
    Some(Fault::new(Path::root(), code, message))
}

fn syntax_message(text: &str, at: usize, problem: &str) -> String {
    if let Some(slip) = hints::instead_of_json(text) {
        return format!("{slip}; it starts with `{}`", one_line(text.trim_ascii_start(), 30));
    }
    let (before, after) = text.split_at_checked(at).unwrap_or((text, ""));
    let problem = hints::in_json(before, after).unwrap_or(problem);
    let line = before.matches('\n').count() + 1;
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    format!("invalid JSON at line {line} column {column}, near `{}`: {problem}", one_line(after, 20))
}
