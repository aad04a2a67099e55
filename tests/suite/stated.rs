//! `stated_in`: a value is held to its evidence.
