//! The borrow and thread rules of `Pointer` that the compiler enforces.

#[test]
fn misuse_does_not_compile() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/pointer/*.rs");
    if cfg!(feature = "ndarray") {
        cases.compile_fail("tests/ui/pointer_ndarray/*.rs");
    }
}
