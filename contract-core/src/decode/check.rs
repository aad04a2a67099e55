//! The check of one reply: the stop reason, then the size, then the text.

use super::cursor::{Cursor, Mark};
use super::{Limits, halt, hints};
use crate::json::Locator;
use crate::report::{Code, Fault, Kind, Path, Rejection, Segment, Stop};

/// The only way from a reply's text to a value.
#[inline]
pub(crate) fn check<'a, T>(
    raw: &'a str,
    stop: Stop,
    limits: &'a Limits,
    read: impl FnOnce(&mut Cursor<'a>) -> Option<T>,
) -> Result<T, Rejection> {
    if !stop.allows_decoding() || raw.len() > limits.reply_bytes {
        return Err(reject_unread(raw, stop, limits));
    }
    let mut cursor = Cursor::new(raw, limits);
    // Only an aborted stream gets here unclean. It is decoded for its faults, and never passes.
    cursor.json.is_prefix = !stop.is_clean();
    cursor.stop = stop;
    cursor.json.skip_whitespace();
    let value = read(&mut cursor);
    cursor.json.finish();
    match value {
        Some(value) if cursor.clean_since(Mark(0)) && !cursor.json.is_prefix => Ok(value),
        _ => {
            let stop = std::mem::take(&mut cursor.stop);
            Err(rejection(&mut cursor, stop, limits))
        }
    }
}

/// The value of a small text of our own, if it passes.
pub(crate) fn read_alone<'a, T>(json: &'a str, read: impl FnOnce(&mut Cursor<'a>) -> Option<T>) -> Option<T> {
    let mut cursor = Cursor::new(json, &Limits::DEFAULT);
    read(&mut cursor).filter(|_| cursor.clean_since(Mark(0)))
}

/// The rejection of a reply that starts with `prefix`, if no continuation could pass.
pub(crate) fn check_prefix<'a, T>(
    prefix: &'a str,
    limits: &'a Limits,
    read: impl FnOnce(&mut Cursor<'a>) -> Option<T>,
) -> Option<Rejection> {
    if prefix.len() > limits.reply_bytes {
        return Some(reject_unread(prefix, Stop::ABORTED, limits));
    }
    let mut cursor = Cursor::new(prefix, limits);
    cursor.json.is_prefix = true;
    cursor.json.skip_whitespace();
    read(&mut cursor);
    cursor.json.finish();
    (!cursor.faults.is_empty() || cursor.json.halted() && !cursor.json.ran_out())
        .then(|| rejection(&mut cursor, Stop::ABORTED, limits))
}

/// The rejection of a reply whose stop reason or size rules it out.
#[cold]
pub(crate) fn reject_unread(raw: &str, stop: Stop, limits: &Limits) -> Rejection {
    let fault =
        stop.fault().filter(|_| !stop.allows_decoding() || raw.len() <= limits.reply_bytes).unwrap_or_else(|| {
            let message = format!("the reply has {} bytes, and the limit is {}", raw.len(), limits.reply_bytes);
            Fault::new(Path::root(), Code::TooLarge, message)
        });
    reject_with(raw, stop, fault, limits)
}

pub(crate) fn reject_with(raw: &str, stop: Stop, fault: Fault, limits: &Limits) -> Rejection {
    Rejection::new(raw, stop, vec![fault], limits.complaint_bytes)
}

#[cold]
fn rejection(cursor: &mut Cursor<'_>, stop: Stop, limits: &Limits) -> Rejection {
    // A prefix is expected to run out, so that is no fault.
    if let Some(fault) = halt::fault(cursor).filter(|_| !(cursor.json.is_prefix && cursor.json.ran_out())) {
        return reject_with(cursor.json.text(), stop, fault, limits);
    }
    if cursor.faults.is_empty() {
        debug_assert!(cursor.json.is_prefix, "a decoder gave up without saying why");
        return reject_unread(cursor.json.text(), stop, limits);
    }
    let rejection =
        cursor.faults.take(&mut Locator::new(&cursor.json), cursor.json.text(), stop, limits.complaint_bytes);
    match echoed_schema(cursor, &rejection) {
        Some(fault) => reject_with(cursor.json.text(), rejection.stop().clone(), fault, limits),
        None => rejection,
    }
}

/// One finding in place of the heap of unknown and missing keys that an echoed schema makes.
fn echoed_schema(cursor: &Cursor<'_>, rejection: &Rejection) -> Option<Fault> {
    let at_the_top = rejection.faults().iter().find(|fault| match fault.path().segments() {
        [] => matches!(fault.code(), Code::WrongType | Code::UnknownField),
        [Segment::Key(key)] if fault.code() == Code::WrongType => &**key == "additionalProperties",
        [_] => matches!(fault.code(), Code::UnknownField | Code::MissingField | Code::NotAllowed),
        _ => false,
    })?;
    (rejection.kind() == Kind::Malformed && hints::is_schema(cursor))
        .then(|| Fault::new(Path::root(), at_the_top.code(), hints::ECHOED_SCHEMA))
}
