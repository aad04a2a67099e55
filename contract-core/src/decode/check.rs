//! The check of one reply: the stop reason, then the size, then the text.

use super::cursor::Cursor;
use super::{Limits, slips};
use crate::report::{Code, Fault, Kind, Path, Rejection, Stop};

/// The only way from a reply's text to a value.
#[inline]
pub(crate) fn check<'a, T>(
    raw: &'a str,
    stop: Stop,
    limits: &'a Limits,
    read: impl FnOnce(&mut Cursor<'a>) -> Option<T>,
) -> Result<T, Rejection> {
    if !stop.is_read() || raw.len() > limits.reply_bytes {
        return Err(unread(raw, stop, limits));
    }
    let mut cx = Cursor::new(raw, limits);
    cx.unfinished = !stop.is_clean();
    cx.skip_whitespace();
    let value = read(&mut cx);
    cx.finish();
    match value {
        Some(value) if cx.clean() && !cx.unfinished => Ok(value),
        _ => Err(rejection(&mut cx, stop, limits)),
    }
}

/// The rejection of a reply that starts with `prefix`, if no continuation could pass.
pub(crate) fn doomed<'a, T>(
    prefix: &'a str,
    limits: &'a Limits,
    read: impl FnOnce(&mut Cursor<'a>) -> Option<T>,
) -> Option<Rejection> {
    if prefix.len() > limits.reply_bytes {
        return Some(unread(prefix, Stop::ABORTED, limits));
    }
    let mut cx = Cursor::new(prefix, limits);
    cx.unfinished = true;
    cx.skip_whitespace();
    read(&mut cx);
    cx.finish();
    (cx.has_logged() || cx.halted() && !cx.ended()).then(|| rejection(&mut cx, Stop::ABORTED, limits))
}

/// The rejection of a reply whose stop reason or size rules it out.
#[cold]
pub(crate) fn unread(raw: &str, stop: Stop, limits: &Limits) -> Rejection {
    let fault = stop.fault().filter(|_| !stop.is_read() || raw.len() <= limits.reply_bytes).unwrap_or_else(|| {
        let message = format!("the reply has {} bytes, and the limit is {}", raw.len(), limits.reply_bytes);
        Fault::new(Path::root(), Code::TooLarge, message)
    });
    alone(raw, stop, fault, limits)
}

pub(crate) fn alone(raw: &str, stop: Stop, fault: Fault, limits: &Limits) -> Rejection {
    Rejection::new(raw, stop, vec![fault], limits.complaint_bytes)
}

#[cold]
fn rejection(cx: &mut Cursor<'_>, stop: Stop, limits: &Limits) -> Rejection {
    // That a stream has not ended yet is no news.
    if let Some(fault) = cx.halt_fault().filter(|_| !(cx.unfinished && cx.ended())) {
        return alone(cx.text(), stop, fault, limits);
    }
    if !cx.has_logged() {
        debug_assert!(cx.unfinished, "a decoder gave up without saying why");
        return unread(cx.text(), stop, limits);
    }
    let rejection = cx.logged(stop);
    match echoed_schema(cx, &rejection) {
        Some(fault) => alone(cx.text(), rejection.stop().clone(), fault, limits),
        None => rejection,
    }
}

/// One finding in place of the heap of unknown and missing keys that an echoed schema makes.
fn echoed_schema(cx: &Cursor<'_>, rejection: &Rejection) -> Option<Fault> {
    let at_the_top = rejection.faults().iter().find(|fault| match fault.path().segments().len() {
        0 => matches!(fault.code(), Code::WrongType | Code::UnknownField),
        1 if fault.code() == Code::WrongType => fault.path().to_string() == "/additionalProperties",
        1 => matches!(fault.code(), Code::UnknownField | Code::MissingField | Code::NotAllowed),
        _ => false,
    })?;
    (rejection.kind() == Kind::Malformed && slips::is_schema(cx))
        .then(|| Fault::new(Path::root(), at_the_top.code(), slips::ECHOED_SCHEMA))
}
