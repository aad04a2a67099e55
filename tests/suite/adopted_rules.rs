//! The attributes of garde, validator and schemars mean here what they mean there.
