//! What the numbers of a source may be worth.
