use std::process::Command;
use std::sync::LazyLock;

use crate::changelog::{listed_paths, paths_apart};
use crate::hidden;
use crate::items::{self, Items};
use crate::record::{Form, Record};
use crate::text::{declared_path, implementation};

const RELEASED: &str = "
    pub mod shapes {
        #[derive(Clone)]
        pub struct Size<T> { pub width: T, secret: u8 }
        impl<T: Copy> Size<T> { pub fn area(&self, scale: i32) -> T { loop {} } }
        impl std::ops::Neg for Size<u8> { type Output = u8; fn neg(self) -> u8 { 0 } }
    }
    pub fn parse(text: &str) -> Option<u32> { None }
    pub fn print() {}
    pub struct Class;
    impl pontoon::glue::Convert<u8> for Class { type Output = u8; }
    pub fn copy<T: glue::Duplicate<'>'>>(original: T) {}
    #[doc(hidden)] pub fn __adopt() {}
    #[doc(hidden)] pub mod glue { pub trait Duplicate<const TAG: char> {} pub fn finish() {} }
";

const RUNTIME: &str = "#[doc(hidden)] pub mod glue { pub trait Convert<T> { type Output; } }";

fn items_of(source: &str) -> Items {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sample.rs"), source).unwrap();
    std::fs::write(folder.path().join("pontoon.rs"), RUNTIME).unwrap();
    let mut rustc = Command::new("rustc");
    rustc.args(["pontoon.rs", "--crate-type=lib", "--emit=metadata"]).current_dir(&folder);
    assert!(rustc.status().unwrap().success());
    let mut rustdoc = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/rustdoc-json"));
    rustdoc
        .args(["sample.rs", "--edition=2024", "--out-dir=.", "--extern=pontoon=libpontoon.rmeta"])
        .current_dir(&folder);
    assert!(rustdoc.status().unwrap().success());
    items::read(hidden::masked(&folder.path().join("sample.json")).unwrap().path(), "sample").unwrap()
}

/// The breaks that each form of file, printed and read again, finds after the edit.
fn breaks(old: &str, new: &str, changelog: &str) -> [Vec<String>; 2] {
    static BEFORE: LazyLock<Items> = LazyLock::new(|| items_of(RELEASED));
    assert!(RELEASED.contains(old));
    let (after, listed) = (items_of(&RELEASED.replace(old, new)), listed_paths(changelog, "sample"));
    [Form::Text, Form::Hashes].map(|form| {
        Record::parse(&Record::of(&BEFORE, form).print(), form).unlisted_breaks("sample", &after, &listed)
    })
}

/// Whether each form finds one, with these upgrade steps.
fn losses(old: &str, new: &str, steps: &str) -> [bool; 2] {
    breaks(old, new, &format!("## Unreleased\n{steps}")).map(|lines| !lines.is_empty())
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
        assert_eq!(losses(old, new, ""), [true; 2], "{old} -> {new}");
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
        ("__adopt", "__take"),
        ("pub fn finish() {}", ""),
        ("Duplicate", "Twin"),
        ("Convert<u8>", "Convert<i8>"),
    ] {
        assert_eq!(losses(old, new, ""), [false; 2], "{old} -> {new}");
    }
}

#[test]
#[ignore = "needs the rustdoc of Rust 1.95; `cargo xtask api` runs it"]
fn the_changelog_excuses_only_the_break_that_it_names() {
    for (old, new, path, other) in [
        ("fn parse", "fn read", "parse", "print"),
        ("Option<u32>", "Option<u64>", "parse()", "shapes::parse"),
        ("scale: i32", "scale: i64", "shapes::Size::area", "shapes"),
        ("pub width", "width", "shapes::Size::width", "shapes::Size::area"),
        ("#[derive(Clone)]", "", "shapes::Size", "parse"),
        ("Size", "Extent", "shapes::Size", "shapes"),
        ("pub mod shapes", "pub mod forms", "shapes", "shapes::Size"),
    ] {
        assert_eq!(losses(old, new, &format!("- `sample::{path}` is no more.")), [false; 2], "{path}");
        assert_eq!(losses(old, new, &format!("- `sample::{other}`, `sample`")), [true; 2], "{other}");
    }
    assert_eq!(losses("pub fn p", "pub fn q", "`sample::parse`"), [true; 2]);
    assert_eq!(losses("pub fn p", "pub fn q", "`sample::parse`, `sample::print`"), [false; 2]);
}

#[test]
#[ignore = "needs the rustdoc of Rust 1.95; `cargo xtask api` runs it"]
fn a_break_is_reported_with_the_path_to_list() {
    let [text, hashes] = breaks("pub width", "width", "");
    assert_eq!(text, ["`sample::shapes::Size::width`: pub shapes::Size::width: T"]);
    assert_eq!(hashes, ["1 of the items in `sample::shapes::Size`"]);
}

#[test]
fn only_code_spans_under_the_unreleased_heading_list_a_path() {
    let changelog = "`sample::intro`\n## Unreleased\n`sample::a` and sample::plain, `sample_two::b`\n\
                     ```rust\nsample::fenced\n```\n### Macros\n`sample::c!`\n## 0.1.0\n`sample::old`";
    assert_eq!(Vec::from_iter(listed_paths(changelog, "sample")), ["a", "c"]);
}

#[test]
fn a_path_that_is_listed_apart_needs_an_unreleased_step() {
    let changelog = "## Unreleased\n- **Sizes are\n  signed.** Cast them.\n## 0.1.0\n- **Old.**";
    assert_eq!(
        Vec::from_iter(paths_apart(changelog, "# Sizes are signed\na b::c\n").unwrap()),
        ["a", "b::c"]
    );
    assert!(paths_apart(changelog, "# Old\na").is_err() && paths_apart(changelog, "a").is_err());
}

#[test]
fn paths_are_read_from_every_kind_of_text() {
    for (text, path) in [
        ("pub unsafe fn Pointer<T>::map<F: Fn() -> u8>(F) in impl<T> Pointer<T>", "Pointer::map"),
        ("pub unsafe extern \"C\" fn sys::init()", "sys::init"),
        ("#[repr(C, align(16))] pub struct LongDouble(_)", "LongDouble"),
        ("pub const Plain::FIELDS: &'static [usize]", "Plain::FIELDS"),
        ("pub type Result<T, E> = Result<T, E>", "Result"),
        ("pub macro include_bindings!", "include_bindings"),
    ] {
        assert_eq!(declared_path(text).as_deref(), Some(path));
    }
    let output = "pub type &'a Owned<T>::Output = T in impl<'a, T> Neg for &'a Owned<T> where T: Copy";
    assert_eq!(
        (declared_path(output), implementation(output).unwrap()),
        (None, ["Owned".into(), "Neg".into()])
    );
    assert_eq!(implementation("impl Operator<'<', u8> for Big").unwrap(), ["Big", "Operator"]);
}
