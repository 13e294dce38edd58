//! Bindings of deep hierarchies and of many declarations.

use crate::project::{Project, assert_mentions};

/// Each class adds a field and an override, and one has a second base.
fn hierarchy(depth: usize) -> String {
    let root = "#include <ostream>\nstruct C0 { virtual ~C0() {} virtual int depth() const { return 0; } long n = 5; };\n\
                inline std::ostream &operator<<(std::ostream &out, const C0 &it) { return out << it.depth(); }\n\
                struct Side { virtual ~Side() {} long side = 7; };\n";
    let class = |at: usize| {
        let side = if at == 2 { ", Side" } else { "" };
        format!(
            "struct C{at} : C{}{side} {{ int depth() const override {{ return {at}; }} long m{at} = {at}; }};\n",
            at - 1
        )
    };
    root.to_owned() + &String::from_iter((1..=depth).map(class))
}

#[test]
fn a_deep_class_reaches_every_base_and_back() {
    let project = Project::with(&[("deep.hpp", &hierarchy(22))]);
    project.bind("deep.hpp --safe ?*");
    let main = r#"use deep::*;
        fn main() {
            let mut last = C22::new().unwrap();
            AsMut::<Side>::as_mut(&mut last).set_side(8);
            let (side, root): (&Side, &C0) = (last.as_ref(), last.as_C0());
            let back = side.downcast_ref::<C21>().unwrap().m21();
            let is_other = C9::new().unwrap().as_C0().downcast_ref::<C22>().is_none();
            print!("{} {} {back} {is_other} {last}", side.side(), root.n());
            print!(" {}", pontoon::Owned::upcast::<C1>(last).depth().unwrap());
        }"#;
    assert_eq!(project.run_program("deep", &[("deep", "../out".into())], main), "8 5 21 true 22 22");
    assert_mentions(&project.read("out/report.json"), &["more than 16 classes below"]);
}

#[test]
fn large_bindings_are_formatted_files_that_an_editor_can_open() {
    let function =
        |at| format!("/** Adds {at}. */ static inline int add_{at}(int to) {{ return to + {at}; }}\n");
    let project = Project::with(&[("many.h", &String::from_iter((0..1600).map(function)))]);
    project.bind("many.h --safe *");
    let files =
        project.contents().into_iter().filter(|(path, _)| path.to_string_lossy().contains("src/bindings/"));
    let sizes = Vec::from_iter(files.map(|(_, bytes)| bytes.len()));
    assert!(sizes.len() > 1 && sizes.iter().all(|&size| size < 250_000), "{sizes:?}");
    assert_mentions(
        &project.read("out/src/bindings/part-1.rs"),
        &["\n/// Adds 7.\n", "\npub fn add_7(to: i32) -> i32 {\n    unsafe {\n"],
    );
    let main = r#"fn main() { print!("{}", many::add_0(1) + many::add_1599(1)); }"#;
    assert_eq!(project.run_program("many", &[("many", "../out".into())], main), "1601");
}
