//! Which occurrence of its words a quote is given.
