//! One binary, with a module for each topic, so that it links once.

mod agreement;
mod arithmetic;
mod cases;
mod checked;
mod concurrency;
mod contracts;
mod cost;
mod cut_replies;
mod dialects;
mod exchange;
mod facts;
mod formats;
mod generate;
#[cfg(feature = "http")]
mod http;
mod journal;
mod journal_limits;
mod leaks;
mod logs;
#[cfg(feature = "http")]
mod loopback;
mod matching;
mod matching_numbers;
mod matching_random;
mod meaning;
mod models;
mod numbers;
mod policy;
mod report;
mod requests;
mod review;
mod rules;
mod samples;
mod schema;
mod serde_attrs;
mod slips;
mod stack;
mod stream_agreement;
mod stream_checker;
mod stream_exchange;
mod stream_views;
mod support;
mod syntax;
mod tool_calls;
mod types;
