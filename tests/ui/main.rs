//! What the derive says about each kind of mistake. `TRYBUILD=overwrite` writes the messages anew.

mod hostile;

#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("ui/fail/*.rs");
}
