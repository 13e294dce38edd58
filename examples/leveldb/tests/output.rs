//! The example prints what it should.

use std::process::Command;

#[test]
fn it_orders_keys_by_the_rust_comparator() {
    let run = Command::new(env!("CARGO_BIN_EXE_leveldb-example")).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    assert_eq!(String::from_utf8_lossy(&run.stdout), include_str!("output.txt"));
}
