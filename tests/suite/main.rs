//! One binary, with a module for each topic, so that it links once.

mod cases;
mod checked;
mod concurrency;
mod exchange;
#[cfg(feature = "http")]
mod http;
mod journal;
mod logs;
#[cfg(feature = "http")]
mod loopback;
mod matching;
mod matching;
mod policy;
mod requests;
mod review;
mod review;
mod samples;
mod stream_agreement;
mod stream_checker;
mod stream_exchange;
mod stream_views;
mod support;
mod tool_calls;
