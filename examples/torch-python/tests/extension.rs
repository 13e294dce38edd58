//! Python imports the library that cargo has built beside this test.

#[path = "../../../presets/torch/tests/support/python.rs"]
mod python;

#[test]
fn tensors_and_gradients_cross_and_the_operator_is_in_torch_ops() {
    let folder = tempfile::tempdir().unwrap();
    let library = std::env::current_exe().unwrap().with_file_name("librusty.so");
    std::os::unix::fs::symlink(library, folder.path().join("rusty.so")).unwrap();
    assert_eq!(python::run("tests/check.py", folder.path(), &[]), "checked\n");
}
