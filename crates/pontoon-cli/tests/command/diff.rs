//! `pontoon diff`, on the reports of two versions of a header.

use crate::project::{Project, assert_mentions, json, outcome};

/// The exit status, and a line for each change.
fn changes(file: &str, old: &str, new: &str) -> (Option<i32>, Vec<String>) {
    let project = Project::with(&[(file, old)]);
    project.bind(file);
    project.write("old.json", project.read("out/report.json"));
    project.write(file, new);
    project.bind(file);
    let listed = json(&mut project.pontoon("diff old.json out"));

    // A stored report may have no `item`, and has to give the same answers.
    let mut stored: serde_json::Value = serde_json::from_str(&project.read("old.json")).unwrap();
    for entry in stored["declarations"].as_array_mut().unwrap() {
        entry.as_object_mut().unwrap().remove("item");
    }
    project.write("stored.json", stored.to_string());
    let migrated = json(&mut project.pontoon("diff stored.json out"));
    let line = |it: &serde_json::Value| {
        let [change, name, breaks] = ["change", "name", "breaks"].map(|key| it[key].as_str().unwrap_or("-"));
        format!("{change} {name}: {breaks}")
    };
    let [lines, of_stored] =
        [listed, migrated].map(|it| Vec::from_iter(it["changes"].as_array().unwrap().iter().map(line)));
    assert_eq!(lines, of_stored);
    (outcome(&mut project.pontoon("diff old.json out/report.json")).0, lines)
}

#[test]
fn additions_moves_and_new_parameter_names_break_nobody() {
    let old = "int same(int a);\nint renamed(int a);\n#define LEVEL 1\nint open(int mode);\n";
    let new = "\n\nint fresh(void);\nint renamed(int b);\nint same(int a);\n#define LEVEL 2\n\
               int open_v2(int mode);\n#define open open_v2\n";
    let expected =
        ["changed LEVEL: -", "added fresh: -", "changed open: -", "added open_v2: -", "changed renamed: -"];
    assert_eq!(changes("lib.h", old, new), (Some(0), expected.map(Into::into).into()));
}

#[test]
fn each_kind_of_break_is_told_apart() {
    let old = "int gone(); int wider(int a); int pad(int a, int left = 0); int grown(int a);\n\
               int scale(int by); int lost(int a); struct Point { int x; }; int tilt(int by = 0);";
    let new = "int wider(long a); int pad(int a, int start = 0); int grown(int a, int extra = 0);\n\
               int scale(); int scale(int by); int lost(__float128 a); struct Point { int x, y; };\n\
               int tilt(float by = 0);";
    let expected = [
        "added Point::y: a literal of `Point` has to list the new field",
        "removed gone: `gone` is gone",
        "changed grown: -",
        "changed lost: `lost` is gone",
        "changed pad: its builder no longer takes `left`",
        "added scale: -",
        "changed tilt: its builder takes another type for `by`",
        "changed wider: its Rust signature differs",
    ];
    assert_eq!(changes("lib.hpp", old, new), (Some(1), expected.map(Into::into).into()));
}

#[test]
fn a_missing_report_is_not_mistaken_for_a_break() {
    let project = Project::with(&[("a.json", r#"{"version": 1, "declarations": []}"#)]);
    let (status, message) = outcome(&mut project.pontoon("diff a.json b.json"));
    assert_eq!(status, Some(2));
    assert_mentions(&message, &["b.json"]);
    let (status, message) = outcome(&mut project.pontoon("diff a.json a.json"));
    assert_eq!((status, &*message), (Some(0), "0 added, 0 removed, 0 changed. Callers are not affected.\n"));
}
