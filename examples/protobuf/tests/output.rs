//! The example prints what it should.

use std::process::Command;

#[test]
fn it_writes_the_bytes_that_protoc_encodes() {
    let run = Command::new(env!("CARGO_BIN_EXE_protobuf-example")).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    assert_eq!(String::from_utf8_lossy(&run.stdout), include_str!("output.txt"));
}
