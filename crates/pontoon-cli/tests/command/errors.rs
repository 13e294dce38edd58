//! Bad headers and presets: a message that says where, status 1, and no file touched.

use crate::project::{Project, assert_mentions};

const HEADER: &str = "int area(int side);\n";

fn refusal_of_preset(rules: &str) -> String {
    let preset = format!("version = 1\nheaders = ['shape.h']\n{rules}\n");
    Project::with(&[("shape.h", HEADER), ("pontoon.toml", &preset)]).refusal("--preset pontoon.toml")
}

#[test]
fn a_syntax_error_leaves_earlier_output_untouched() {
    let project = Project::with(&[("shape.h", HEADER)]);
    project.bind("shape.h");
    project.write("shape.h", "int area(int side);\nint broken(int;\n");
    assert_mentions(&project.refusal("shape.h"), &["shape.h:2:", "error: expected ')'"]);
}

#[test]
fn a_missing_include_is_blamed_on_its_line() {
    let project = Project::with(&[("shape.h", "#include \"inner.h\"\n"), ("inner.h", HEADER)]);
    project.bind("shape.h");
    project.write("inner.h", "\n\n#include \"gone.h\"\n");
    assert_mentions(&project.refusal("shape.h"), &["inner.h:3:", "'gone.h' file not found"]);
}

#[test]
fn a_missing_header_or_library_is_named() {
    let project = Project::with(&[("shape.h", HEADER)]);
    assert_mentions(&project.refusal("absent.h"), &["absent.h"]);
    assert_mentions(&project.refusal("shape.h --link pontoon-absent"), &["`pontoon-absent`", "searched"]);
}

#[test]
fn a_rule_that_matches_nothing() {
    assert_mentions(&refusal_of_preset("safe = ['arae']"), &["pontoon.toml:3", "matches nothing", "`area`"]);
    assert_mentions(&refusal_of_preset("[params]\narea = { size = 'out' }"), &["pontoon.toml:4", "`size`"]);
}

#[test]
fn a_misspelt_key_or_role() {
    assert_mentions(&refusal_of_preset("no-fial = ['area']"), &["pontoon.toml:3", "`no-fial`", "`no-fail`"]);
    let role = refusal_of_preset("[params]\narea = { side = 'borowed' }");
    assert_mentions(&role, &["pontoon.toml:4", "`borrowed`"]);
}

#[test]
fn fetching_an_unknown_package_lists_the_known_ones() {
    let output = Project::with(&[]).pontoon("fetch cuba").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_mentions(
        &String::from_utf8_lossy(&output.stderr),
        &["cuba: no preset has", "cublas, cuda, cudnn"],
    );
}

#[test]
fn a_rule_that_cannot_work_is_blamed_on_its_line() {
    let header =
        "struct Pin { Pin(int); int code() const; };\n#define TEXT \"x\"\nvoid get(Pin *value, int *list);\n";
    for (rules, problem) in [
        ("[params.get]\nlist = 'borrowed'\nvalue = 'out'", "cannot make an empty `value`"),
        ("[params]\n\nget = { list = 'slice(count)' }", "no parameter `count`"),
        ("[messages]\n\nPin = 'absent'", "`messages`"),
        ("[defaults]\n\nPin = 'TEXT'", "`defaults`"),
        ("[load.pins]\nfiles = [\n'libpins.so.{TEXT}']", "integer macro"),
        ("[load.pins]\nfiles = ['libpins.so']\nneeds = ['absent']", "`needs`"),
        ("\ninherits = [\n'nobody']", "`inherits`"),
        ("\n[parts.extra]\nrequires = ['absent']", "not a part"),
    ] {
        let preset = format!("version = 1\nheaders = ['pin.hpp']\n{rules}\n");
        let project = Project::with(&[("pin.hpp", header), ("mine.toml", &preset)]);
        assert_mentions(&project.refusal("--preset mine.toml"), &["mine.toml:5", problem]);
    }
}

#[test]
fn another_target_is_refused() {
    let project = Project::with(&[("shape.h", HEADER)]);
    for flag in [
        "-m32",
        "--target=aarch64-linux-gnu",
        "-target aarch64-linux-gnu",
        "-fpcc-struct-return",
        "-mlong-double-64",
    ] {
        assert_mentions(&project.refusal(&format!("shape.h -- {flag}")), &["another target"]);
    }
}

#[test]
fn an_instantiation_that_fails_has_its_own_error() {
    let header = "#define SEALED final\ntemplate <class T> struct Jar { T one; };\n\
                  struct Shelf { Jar<int> a; Jar<long> b; Jar<char> c; template <class T> T take(); };\n";
    let preset = "version = 1\nheaders = ['shelf.hpp']\ninstantiate = ['Shelf::take<Spoon>']\n";
    let project = Project::with(&[("shelf.hpp", header), ("pontoon.toml", preset)]);
    assert_mentions(&project.refusal("--preset pontoon.toml"), &["does not compile", "identifier 'Spoon'"]);
}
