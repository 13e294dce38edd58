//! Several generated crates in one program: two versions of a library, and two views of one.

use crate::project::{Project, assert_mentions, outcome, succeed};

const HEADER: &str = r#"#include <memory>
#include <vector>
namespace lib {
struct Item { int parts[VERSION]; virtual ~Item() = default; virtual int version() const { return VERSION; } };
inline int items() { return std::vector<Item>(3).back().version(); }
inline int next_id() { static int id = 100 * VERSION; return ++id; }
int compiled();
}
extern "C" int in_c();
extern "C" int counter;
"#;

const SOURCE: &str = r#"#include "lib.hpp"
int lib::compiled() { return lib::next_id(); }
int counter = 7 * VERSION;
int in_c() { return ++counter; }
"#;

/// Binds `folder/lib.hpp` into `folder/crate`, as that version of a crate `lib`.
fn bind_version(project: &Project, folder: &str, version: u32, arguments: &str) {
    succeed(
        &mut project.pontoon(&format!("bind {folder}/lib.hpp --safe * --out {folder}/crate {arguments}")),
    );
    let manifest = format!("{folder}/crate/Cargo.toml");
    project.write(&manifest, project.read(&manifest).replacen("0.1.0", &format!("{version}.0.0"), 1));
}

fn write_program(project: &Project, name: &str, main: &str) {
    project.write_program(
        name,
        &[("old", "../v1/crate".into()), ("new", "../v2/crate".into())],
        ", package = 'lib'",
        main,
    );
}

const BOTH: &str = r#"macro_rules! show { ($lib:ident) => {
    let numbers = [$lib::lib::items(), $lib::lib::next_id(), $lib::lib::compiled()].map(Result::unwrap);
    println!("{numbers:?} {} {}", $lib::in_c(), unsafe { $lib::counter });
} }
fn main() { show!(old); show!(new); }"#;

fn two_versions(second: u32) -> Project {
    let project = Project::with(&[("v1/lib.cpp", SOURCE), ("v2/lib.cpp", SOURCE)]);
    for (folder, number, version) in [("v1", 1, 1), ("v2", 2, second)] {
        project.write(&format!("{folder}/lib.hpp"), format!("#define VERSION {version}\n{HEADER}"));
        bind_version(&project, folder, number, &format!("--source {folder}/lib.cpp"));
    }
    project
}

#[test]
fn two_versions_keep_their_own_code_and_data() {
    let project = two_versions(2);
    write_program(&project, "two-versions", BOTH);
    let expected = "[1, 101, 102] 8 8\n[2, 201, 202] 15 15\n";
    assert_eq!(succeed(&mut project.cargo("run", "app")), expected);
    let clang = [("CC", "clang-22"), ("CXX", "clang++-22")];
    assert_eq!(succeed(project.cargo("run", "app").envs(clang)), expected);
}

#[test]
fn equal_crates_link_and_act_as_one() {
    let project = two_versions(1);
    write_program(&project, "equal-crates", BOTH);
    assert_eq!(succeed(&mut project.cargo("run", "app")), "[1, 101, 102] 8 8\n[1, 103, 104] 9 9\n");
}

#[test]
fn crates_of_one_library_share_its_inline_variables() {
    let project = Project::with(&[
        ("lib/ids.hpp", "namespace lib { inline int next_id() { static int id; return ++id; } }\n"),
        ("lib/left.hpp", "#include \"ids.hpp\"\nnamespace lib { inline int left() { return next_id(); } }\n"),
        ("lib/pontoon.toml", "version = 1\nname = 'left'\nheaders = ['left.hpp']\nsafe = ['*']\n"),
        (
            "lib/right.hpp",
            "#include \"ids.hpp\"\nnamespace lib { inline int right() { return next_id(); } }\n",
        ),
        ("user/user.hpp", "#include \"../lib/ids.hpp\"\ninline int own() { return lib::next_id(); }\n"),
        (
            "user/pontoon.toml",
            "version = 1\nname = 'user'\nheaders = ['user.hpp']\nsafe = ['*']\ninherits = ['../lib']\n",
        ),
    ]);
    project.bind("--preset user");
    succeed(&mut project.pontoon("bind lib/right.hpp --safe * --out right"));
    let crates = [("user", "out"), ("left", "out/left"), ("right", "right")]
        .map(|(name, it)| (name, project.path(it)));
    let main = r#"fn main() { print!("{:?}", [left::lib::left(), right::lib::right(), user::own()].map(Result::unwrap)); }"#;
    assert_eq!(project.run_program("shared-ids", &crates, main), "[1, 2, 3]");
}

#[test]
fn two_files_of_one_linked_library_are_refused_unless_equal() {
    let project = Project::with(&[]);
    let build = |folder: &str, answer: u32| {
        project.write("lib.c", format!("int answer(void) {{ return {answer}; }}"));
        succeed(&mut project.command("cc", &format!("-shared -fPIC lib.c -o {folder}/libanswer.so")));
    };
    for (folder, number) in [("v1", 1), ("v2", 2)] {
        project.write(&format!("{folder}/lib.hpp"), "extern \"C\" int answer();\n");
        build(folder, 1);
        bind_version(&project, folder, number, &format!("--link answer -- -L{folder}"));
    }
    write_program(&project, "two-files", r#"fn main() { print!("{} {}", old::answer(), new::answer()); }"#);
    assert_eq!(succeed(&mut project.cargo("run", "app")), "1 1");
    build("v2", 2);
    let (status, message) = outcome(&mut project.cargo("run", "app"));
    assert_eq!(status, Some(101));
    assert_mentions(&message, &["cannot link two versions of libanswer.so that both define answer"]);
}
