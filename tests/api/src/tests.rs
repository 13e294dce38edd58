use std::process::Command;
use std::sync::LazyLock;

use crate::items::{self, Items};
use crate::record::{Form, Record};

const RELEASED: &str = "
    pub mod shapes {
        #[derive(Clone)]
        pub struct Size<T> { pub width: T, secret: u8 }
        impl<T: Copy> Size<T> { pub fn area(&self, scale: i32) -> T { loop {} } }
        impl std::ops::Neg for Size<u8> { type Output = u8; fn neg(self) -> u8 { 0 } }
    }
    pub fn parse(text: &str) -> Option<u32> { None }
";

fn items_of(source: &str) -> Items {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sample.rs"), source).unwrap();
    let mut rustdoc = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/rustdoc-json"));
    rustdoc.args(["sample.rs", "--edition=2024", "--out-dir=."]).current_dir(&folder);
    assert!(rustdoc.status().unwrap().success());
    items::read(&folder.path().join("sample.json"), "sample").unwrap()
}

/// Whether each form of file, printed and read again, finds a loss after the edit.
fn losses(old: &str, new: &str) -> [bool; 2] {
    static BEFORE: LazyLock<Items> = LazyLock::new(|| items_of(RELEASED));
    assert!(RELEASED.contains(old));
    let after = items_of(&RELEASED.replace(old, new));
    [Form::Text, Form::Hashes].map(|form| {
        let mut record = Record::parse("", form);
        record.extend(&BEFORE);
        !Record::parse(&record.print(), form).lost(&after).is_empty()
    })
}

#[test]
#[ignore = "needs the rustdoc of Rust 1.95; `cargo xtask api` runs it"]
fn what_breaks_callers_is_a_loss() {
    for (old, new) in [
        ("fn parse", "fn read"),
        ("pub fn parse", "pub unsafe fn parse"),
        ("Option<u32>", "Option<u64>"),
        ("pub mod shapes", "pub mod forms"),
        ("pub width", "width"),
        ("scale: i32", "scale: i64"),
        ("T: Copy", "T: Copy + Ord"),
        ("#[derive(Clone)]", ""),
        ("secret: u8", "secret: *mut u8"),
        ("Output = u8; fn neg(self) -> u8", "Output = i8; fn neg(self) -> i8"),
    ] {
        assert_eq!(losses(old, new), [true; 2], "{old} -> {new}");
    }
}

#[test]
#[ignore = "needs the rustdoc of Rust 1.95; `cargo xtask api` runs it"]
fn what_callers_cannot_see_is_none() {
    for (old, new) in [
        ("scale:", "factor:"),
        ("secret: u8", "hidden: u64"),
        ("derive(Clone)", "derive(Clone, Debug)"),
        ("pub fn parse", "pub fn other() {} pub fn parse"),
    ] {
        assert_eq!(losses(old, new), [false; 2], "{old} -> {new}");
    }
}
