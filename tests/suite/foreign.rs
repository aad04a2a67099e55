//! `#[contract(serde)]` holds a value to the schema that the model is shown.
