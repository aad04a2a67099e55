//! Layer 2: what a contract is, and the check of one reply against it.
