//! The example prints what it should.

use std::process::Command;

#[test]
fn searching_every_cell_finds_what_exact_search_does() {
    let run = Command::new(env!("CARGO_BIN_EXE_faiss-example")).output().unwrap();
    assert!(run.status.success(), "{run:?}");
    assert_eq!(String::from_utf8_lossy(&run.stdout), include_str!("output.txt"));
}
