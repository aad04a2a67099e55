//! An absent key, a null and a default.
