//! `rule(expr, "message")`: a rule across fields.

use std::fmt::Arguments;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::arithmetic::Arithmetic;
use crate::decode::cursor::Cursor;
use crate::decode::shape::at_close;
use crate::report::Code;
use crate::report::text::one_line;

/// Calls its second argument with the rule's message.
type Message<'m> = &'m dyn Fn(&Arithmetic, &mut dyn FnMut(Arguments<'_>));

/// Holds the value at `at`, which the cursor is just past, to a rule. `told` is the message without values.
#[inline]
pub fn rule(
    cursor: &mut Cursor<'_>,
    at: usize,
    told: &str,
    holds: impl FnOnce(&Arithmetic) -> bool,
    message: Message<'_>,
) {
    match evaluate(holds) {
        Some(true) => {}
        Some(false) => broken_rule(cursor, at, |_| worded(message).unwrap_or_else(|| told.to_owned())),
        None => broken_rule(cursor, at, |_| {
            format!("{told}; this cannot be worked out, as a result is out of range or a divisor is zero")
        }),
    }
}

#[cold]
fn broken_rule(cursor: &mut Cursor<'_>, at: usize, message: impl FnOnce(&Cursor<'_>) -> String) {
    cursor.fault(at_close(cursor, at), Code::Rule, message);
}

fn worded(message: Message<'_>) -> Option<String> {
    let mut text = String::new();
    evaluate(|arithmetic| message(arithmetic, &mut |words| text = one_line(words, 400).to_string()))?;
    Some(text)
}

/// `None` if the expression has no value. The model chooses the operands, so it could also make an
/// index such as `lines[0]` panic.
#[inline]
fn evaluate<T>(expression: impl FnOnce(&Arithmetic) -> T) -> Option<T> {
    let arithmetic = Arithmetic::default();
    let value = catch_unwind(AssertUnwindSafe(|| expression(&arithmetic))).ok();
    value.filter(|_| !arithmetic.has_failed())
}
