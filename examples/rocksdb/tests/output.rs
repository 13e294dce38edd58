//! The example prints what it should.

use std::process::Command;

#[test]
fn what_four_threads_merged_is_there_after_reopening() {
    let run = Command::new(env!("CARGO_BIN_EXE_rocksdb-example")).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    assert_eq!(String::from_utf8_lossy(&run.stdout), include_str!("output.txt"));
}
