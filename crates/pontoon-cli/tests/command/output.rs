//! What `bind` does to files that are already in its folder.

use crate::project::{Project, assert_mentions};

const HEADER: (&str, &str) = ("shape.h", "int area(int side);\n");

#[test]
fn a_foreign_file_is_never_replaced() {
    for foreign in ["out/Cargo.toml", "out/src/lib.rs", "out/report.json"] {
        let project = Project::with(&[HEADER, (foreign, "mine")]);
        assert_mentions(&project.refusal("shape.h"), &[foreign, "will not replace"]);
    }
}

#[test]
fn binding_again_changes_nothing_and_keeps_the_users_files() {
    let project = Project::with(&[HEADER, ("out/src/notes.rs", "mine")]);
    project.bind("shape.h");
    let first = project.contents();
    project.bind("shape.h");
    assert!(project.contents() == first);
    assert_eq!(first[&project.path("out/src/notes.rs")], b"mine");
}

#[test]
fn its_own_files_follow_the_header() {
    let project = Project::with(&[HEADER]);
    project.bind("shape.h");
    project.write("shape.h", "int volume(int side);\n");
    project.bind("shape.h");
    assert_eq!(project.bound().iter().map(|entry| &entry["name"]).collect::<Vec<_>>(), ["volume"]);
}

#[test]
fn the_crate_is_rebuilt_when_a_header_that_only_a_source_includes_changes() {
    let source = "#include \"scale.h\"\nint area(int side) { return SCALE * side * side; }\n";
    let project = Project::with(&[HEADER, ("shape.c", source), ("scale.h", "#define SCALE 1\n")]);
    project.bind("shape.h --source shape.c --safe area");
    let main = r#"fn main() { print!("{}", shape::area(3)); }"#;
    let run = || project.run_program("scaled", &[("shape", project.path("out"))], main);
    assert_eq!(run(), "9");
    project.write("scale.h", "#define SCALE 2\n");
    assert_eq!(run(), "18");
}
