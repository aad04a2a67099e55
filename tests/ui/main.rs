//! What the derive says about each kind of mistake. `TRYBUILD=overwrite` writes the messages anew.

mod hostile;

#[rustversion::attr(not(stable(1.95)), ignore = "the messages are pinned to the wording of Rust 1.95")]
#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("ui/fail/*.rs");
}
