//! The example prints what it should.

use std::process::Command;

#[test]
fn it_finds_what_numpy_does() {
    let run = Command::new(env!("CARGO_BIN_EXE_eigen-example")).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    assert_eq!(String::from_utf8_lossy(&run.stdout), include_str!("output.txt"));
}
