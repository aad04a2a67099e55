//! Which dates a source states.
