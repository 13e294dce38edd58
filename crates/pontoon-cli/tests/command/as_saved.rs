//! Headers and presets give the same bindings however they were saved, and wherever.

use std::os::unix::fs::symlink;

use crate::project::{Project, succeed, workspace};

const HEADER: &str = "\
#pragma once
/* The caf\u{e9}'s tables,
 * all of them. */
#define TABLES \\
    12
#define MOTTO \"open \" \\
    \"late\"
/// Seats a caf\u{e9}'s party.
static inline int seat(int guests) { return guests; }
struct table { int legs; }; // The last line.
";

const PRESET: &str = "\
# For the caf\u{e9}.
version = 1
headers = ['cafe.h']
safe = ['seat']
extra = '''
#define CHAIRS \\
    48
'''
";

/// The generated Rust, from files that `save` turned into bytes.
fn bindings(folder: &str, save: fn(&str) -> Vec<u8>) -> String {
    let project = Project::with(&[]);
    project.write(&format!("{folder}/cafe.h"), save(HEADER));
    project.write(&format!("{folder}/pontoon.toml"), save(PRESET));
    succeed(project.pontoon("bind --out out --preset").arg(folder));
    project.read("out/src/bindings.rs")
}

#[test]
fn line_ends_marks_and_encodings() {
    let plain = bindings("cafe", |text| text.into());
    assert!(plain.contains("Seats a caf\u{e9}'s party") && plain.contains("CHAIRS: i32 = 48"), "{plain}");
    assert_eq!(bindings("cafe", |text| text.replace('\n', "\r\n").into()), plain);
    assert_eq!(bindings("cafe", |text| format!("\u{feff}{text}").into()), plain);
    assert_eq!(bindings("cafe", |text| text.chars().map(|letter| letter as u8).collect()), plain);
    assert_eq!(bindings("cafe", |text| text.trim_end().into()), plain);
    assert_eq!(bindings("my caf\u{e9} (2)", |text| text.into()), plain);
}

#[test]
fn symbolic_links_to_the_header_the_preset_and_the_output() {
    let project =
        Project::with(&[("real/cafe.h", HEADER), ("real/pontoon.toml", PRESET), ("crate/keep", "")]);
    for (link, target) in [("cafe.h", "real/cafe.h"), ("linked.toml", "real/pontoon.toml"), ("out", "crate")]
    {
        symlink(target, project.path(link)).unwrap();
    }
    for (direct, linked) in [("real/cafe.h", "cafe.h"), ("--preset real", "--preset linked.toml")] {
        project.bind(direct);
        let first = project.contents();
        project.bind(linked);
        assert!(project.contents() == first, "{linked}");
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    let project = Project::with(&[]);
    let header = workspace().join("tests/bindings/features/classes/fixture.hpp");
    let files = |out: &str| -> Vec<Vec<u8>> {
        succeed(project.pontoon(&format!("bind --out {out}")).arg(&header));
        project
            .contents()
            .into_iter()
            .filter(|it| it.0.starts_with(project.path(out)))
            .map(|it| it.1)
            .collect()
    };
    let first = files("first");
    assert!(first.len() > 5 && files("second") == first);
}
