//! One binary, with a module for each topic, so that it links once.

mod cases;
mod concurrency;
mod exchange;
mod journal;
mod logs;
mod matching;
mod policy;
mod review;
mod stream_agreement;
mod stream_checker;
mod stream_exchange;
mod stream_views;
mod support;
mod tool_calls;
