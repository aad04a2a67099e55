//! One binary, with a module for each topic, so that it links once.

mod matching;
mod review;
mod support;
