//! Short ways to say what a check found.

use std::fmt::Debug;

use contract_core::{Contract, Decode, Rejection};

/// Each fault as `code path`, or nothing if the reply passed.
pub fn found<T>(result: Result<T, Rejection>) -> Vec<String> {
    let Err(rejection) = result else { return Vec::new() };
    rejection.faults().iter().map(|fault| format!("{} {}", fault.code(), fault.path()).trim_end().to_owned()).collect()
}

/// [`found`] for a reply that ended cleanly.
pub fn faults<T: Contract + Decode>(raw: &str) -> Vec<String> {
    found(T::check(raw, "stop"))
}

/// The complaint about a reply that must fail.
#[track_caller]
pub fn complaint<T: Contract + Decode + Debug>(raw: &str) -> String {
    T::check(raw, "stop").unwrap_err().to_string()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

pub fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + core + &close.repeat(depth)
}
