//! One type definition drives both ends of a model call.

mod contract;
