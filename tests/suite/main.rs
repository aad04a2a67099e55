//! One binary, with a module for each topic, so that it links once.

mod agreement;
mod contracts;
mod cost;
mod facts;
mod generate;
mod matching;
mod report;
mod review;
mod rules;
mod schema;
mod serde_attrs;
mod slips;
mod support;
mod syntax;
mod types;
