//! One binary, with a module for each topic, so that it links once.

mod checked;
#[cfg(feature = "http")]
mod http;
#[cfg(feature = "http")]
mod loopback;
mod matching;
mod requests;
mod review;
mod samples;
mod support;
