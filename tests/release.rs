//! The tests that `.ci/run` repeats in a release build.

#![allow(dead_code, reason = "the whole suite uses the rest of `support`")]

#[path = "suite/arithmetic.rs"]
mod arithmetic;
#[path = "suite/stack.rs"]
mod stack;
#[path = "suite/support.rs"]
mod support;
