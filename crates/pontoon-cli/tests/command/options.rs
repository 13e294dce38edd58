//! What `bind` takes from a compilation database, and the preset that it can write.

use std::fs;

use crate::project::{Project, assert_mentions, json, succeed};

const HEADER: &str = "#include <units.h>\n#if WIDE\nunit area(void);\n#endif\n";

fn library() -> Project {
    let project = Project::with(&[
        ("lib/include/shape.h", HEADER),
        ("lib/third party/units.h", "typedef long unit;\n"),
        ("lib/src/shape.c", "#include <shape.h>\nunit area(void) { return WIDE; }\n"),
        ("lib/build/defines.rsp", "-D WIDE=7"),
    ]);
    let entry = |file: &str, flags: &str| serde_json::json!({"directory": project.path("lib/build"), "file": file, "command": format!("cc {flags} -c {file}")});
    let database = [
        entry("../tool.c", "-DWIDE=0"),
        entry("../src/shape.c", "@defines.rsp -I../include -I '../third party' -Werror -o a.o"),
    ];
    project.write("lib/build/compile_commands.json", serde_json::to_string(&database).unwrap());
    project
}

#[test]
fn the_flags_are_those_of_the_librarys_own_entry() {
    let project = library();
    let summary =
        json(&mut project.pontoon("bind lib/include/shape.h --compile-commands lib/build --out out"));
    assert_eq!((&summary["functions"]["bound"], &summary["name"]), (&1.into(), &"shape".into()));
    assert_mentions(&project.read("out/report.json"), &["unsafe fn area() -> i64"]);
    assert!(!project.read("out/shim/recipe").contains("-Werror"));

    project.write("empty.json", "[]");
    assert_mentions(&project.refusal("shape.h --compile-commands empty.json"), &["empty.json", "no entries"]);
    assert_mentions(&project.refusal("shape.h --compile-commands lib/src/shape.c"), &["shape.c", "line 1"]);
}

#[test]
fn a_starter_preset_gives_the_same_crate_and_moves_with_the_project() {
    let project = library();
    let options = "lib/include/shape.h --source lib/src/shape.c --safe area --compile-commands lib/build \
                   --write-preset lib/pontoon.toml";
    project.bind(options);
    let first = project.contents();
    project.bind("--preset lib/pontoon.toml");
    assert!(project.contents() == first);
    assert_mentions(&project.refusal(options), &["lib/pontoon.toml", "will not replace"]);

    fs::rename(project.path("lib"), project.path("moved")).unwrap();
    succeed(&mut project.pontoon("bind --preset moved --out again"));
    assert_mentions(&project.read("again/report.json"), &["\"fn area() -> i64"]);
}

#[test]
fn a_flags_path_starts_from_the_current_folder_even_with_a_preset() {
    let project = library();
    project.write("lib/pontoon.toml", "version = 1\nheaders = ['include/shape.h']\n");
    succeed(project.pontoon("bind --preset lib --out out -- -DWIDE -I").arg("lib/third party"));
    assert_eq!(project.bound().len(), 1);
}

#[test]
fn the_table_crate_fills_the_manifest_and_is_checked() {
    let project = Project::with(&[("tide.h", "double height(int hour);\n")]);
    let preset = |keys: &str| {
        project.write("pontoon.toml", format!("version = 1\nheaders = ['tide.h']\n[crate]\n{keys}"))
    };
    preset("version = '2.0.1-rc.1'\nauthors = ['\"Ann\" <a@b>']\n");
    project.bind("--preset pontoon.toml");
    let manifest: toml::Table = project.read("out/Cargo.toml").parse().unwrap();
    assert_eq!(manifest["package"]["version"].as_str(), Some("2.0.1-rc.1"));
    assert_eq!(manifest["package"]["authors"][0].as_str(), Some("\"Ann\" <a@b>"));
    for (keys, cause) in [("version = 'banana'", "banana"), ("licence = 'MIT'", "licence")] {
        preset(keys);
        assert_mentions(&project.refusal("--preset pontoon.toml"), &["pontoon.toml:4", cause]);
    }
}
