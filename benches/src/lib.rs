//! What the benchmarks share: contracts, replies to them, and a stopwatch.

pub mod contracts;
pub mod replies;
pub mod timing;
