//! A committed crate, when its headers, its place or its runtime change.

use std::fs;

use crate::project::{Project, assert_mentions, outcome, succeed};

const CPP: &str = r#"#include <climits>
#include <string>
#define LIMIT 10
#define GREETING "hello"
#define quick fast
enum class Mode { Slow, Fast };
using Real = float;
struct Point { int x; unsigned kind : 3, rest : 5; };
class Tank {
public:
    explicit Tank(int litres) : level(litres) {}
    int fill(int litres = 5, int most = INT_MAX) { return level += litres < most ? litres : most; }
    std::string name;
    short level;
};
inline int fast() { return 1; }
inline int slow() { return 2; }
"#;

fn bound(name: &str, files: &[(&str, &str)], arguments: &str, main: &str) -> Project {
    let project = Project::with(files);
    project.bind(&format!("--name lib --safe ?* {arguments}"));
    project.write_program(name, &[("lib", "../out".into())], "", &format!("fn main() {{ print!({main}); }}"));
    project
}

fn printed(project: &Project) -> String {
    succeed(&mut project.cargo("run", "app"))
}

/// The message of a build that must stop.
fn refusal(project: &Project) -> String {
    let (status, message) = outcome(&mut project.cargo("build", "app"));
    assert_eq!(status, Some(101), "{message}");
    message
}

fn edited(text: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

#[test]
fn each_change_is_named_and_the_command_mends_it() {
    let project = bound("changed", &[("lib.hpp", CPP)], "lib.hpp", r#""{}", lib::LIMIT"#);
    assert_eq!(printed(&project), "10");

    let types = [
        ("float", "double"),
        ("int x", "unsigned x"),
        ("Tank(int", "Tank(long"),
        ("short", "char"),
        ("int slow", "long slow"),
    ];
    project.write("lib.hpp", edited(CPP, &types));
    let names =
        ["of `Real`", "type of `Point::x`", "of `Tank::Tank`", "of `Tank::level`", "prototype of `slow`"];
    assert_mentions(&refusal(&project), &names);

    let values = [
        ("10", "20"),
        ("hello", "hallo"),
        ("Slow,", "Slow, New,"),
        ("= 5", "= 6"),
        ("quick fast", "quick slow"),
        ("3, rest : 5", "4, rest : 4"),
    ];
    project.write("lib.hpp", edited(CPP, &values));
    let message = refusal(&project);
    let names = [
        "value of `LIMIT`",
        "`GREETING`",
        "`Mode::Fast`",
        "default of `litres` in `Tank::fill`",
        "`quick`",
        "`Point::kind`",
    ];
    assert_mentions(&message, &names);
    assert!(!message.contains("`most`") && !message.contains("`Mode::Slow`"), "{message}");

    let command = message.lines().find_map(|line| Some(&line[line.find("cd ")?..])).unwrap();
    let command = command.replace("&& pontoon", concat!("&& ", env!("CARGO_BIN_EXE_pontoon")));
    let mut shell = project.command("sh", "-c");
    let before = project.read("out/shim/recipe");
    succeed(shell.arg(command).current_dir("/"));
    assert_eq!(printed(&project), "20");
    assert_eq!(project.read("out/shim/recipe").lines().nth(1), before.lines().nth(1));
}

#[test]
fn harmless_edits_and_another_compiler_do_not_stop_the_build() {
    let project = bound(
        "harmless",
        &[("lib.hpp", CPP)],
        "lib.hpp",
        r#""{}", lib::Tank::new(1).unwrap().fill().unwrap()"#,
    );
    let edits = [
        ("#include <string>", "/* Mended. */\n\n#include <string>\nint added(int n = 1);"),
        ("int most", "int cap"),
        ("< most ? litres : most", "< cap ? 2 * litres : cap"),
    ];
    project.write("lib.hpp", edited(CPP, &edits).replace('\n', "\r\n"));
    assert_eq!(printed(&project), "11");
    assert_eq!(succeed(project.cargo("run", "app").env("CXX", "clang++-22")), "11");
}

#[test]
fn a_patch_release_gives_its_own_version() {
    let header = r#"#define LIB_PATCHLEVEL 9
#define LIB_VERSION "1.0.9"
#define LIB_CODE (1000 + LIB_PATCHLEVEL)
#define LIB_BUILT __TIME__
#define LIB_PLACE "\0" __FILE__
#define LIB_IDENT "lib\0" LIB_VERSION
typedef char *lib_version_1_0_9;
struct Config { int size, code; };
#define CONFIG_INIT { 8, LIB_CODE }
enum Known { Oldest = 1000, Current = LIB_CODE, Next };
constexpr const char *banner = "lib " LIB_VERSION;
inline int open(int code = LIB_CODE, int flags = 0) { return code + flags; }
"#;
    let main = r#""{:?}", (lib::LIB_PATCHLEVEL, lib::LIB_VERSION, lib::LIB_CODE, lib::CONFIG_INIT.code, lib::Next.0,
        lib::Known(1010), lib::banner, lib::LIB_IDENT.len(), lib::open_with().flags(1).call().unwrap())"#;
    let project = bound("patched", &[("lib.hpp", header)], "lib.hpp", main);
    assert_eq!(printed(&project), r#"(9, "1.0.9", 1009, 1009, 1010, Next, "lib 1.0.9", 10, 1010)"#);
    project.write(
        "lib.hpp",
        edited(header, &[("LEVEL 9", "LEVEL 10"), ("1.0.9", "1.0.10"), ("1_0_9", "1_0_10")]),
    );
    assert_eq!(printed(&project), r#"(10, "1.0.10", 1010, 1010, 1011, Current, "lib 1.0.10", 11, 1011)"#);
}

#[test]
fn c_notices_a_prototype_a_symbol_and_a_flag() {
    let header =
        "#ifndef REAL\n#define REAL float\n#endif\nREAL twice(REAL x);\nint one(void);\nextern int count;\n";
    let source =
        "#include \"lib.h\"\nREAL twice(REAL x) { return 2 * x; }\nint one(void) { return 1; }\nint count;\n";
    let files = [("lib.h", header), ("lib.c", source)];
    let project = bound("changed-c", &files, "lib.h --source lib.c", r#""{}", lib::twice(1.5)"#);
    assert_eq!(printed(&project), "3");
    let with_flags = outcome(project.cargo("build", "app").env("CFLAGS", "-DREAL=double -funsigned-char")).1;
    assert_mentions(&with_flags, &["prototype of `twice`", "sign of `char`", "pontoon bind ../lib.h"]);
    project.write("lib.h", header.replace("one(void)", "one(void) __asm__(\"one_v2\")"));
    assert_mentions(&refusal(&project), &["symbol of `one`"]);
    project.write("lib.h", edited(header, &[("one(void)", "one(int x)"), ("int count", "const int count")]));
    assert_mentions(&refusal(&project), &["prototype of `one`", "constness of `count`"]);
    fs::remove_file(project.path("lib.h")).unwrap();
    assert_mentions(&refusal(&project), &["lib.h", "pontoon bind"]);
}

#[test]
fn a_header_that_appears_is_noticed_without_cleaning() {
    let header = "#include <size.h>\n#define SHOWN SIZE\n#if __has_include(\"extra.h\")\n#define EXTRA 1\n#else\n#define EXTRA 0\n#endif\n";
    let files = [("lib.h", header), ("first/README", ""), ("second/size.h", "#define SIZE 1\n")];
    let project = bound("appears", &files, "lib.h -- -Ifirst -Isecond", r#""{}", lib::SHOWN"#);
    for (file, name) in [("first/size.h", "`SHOWN`"), ("extra.h", "`EXTRA`")] {
        assert_eq!(printed(&project), "1");
        let again = outcome(
            project
                .cargo("build --config term.verbose=false", "app")
                .env("CARGO_LOG", "cargo::core::compiler::fingerprint=info"),
        )
        .1;
        assert!(!again.contains("dirty"), "{again}");
        project.write(file, "#define SIZE 2\n");
        assert_mentions(&refusal(&project), &[name]);
        fs::remove_file(project.path(file)).unwrap();
    }
}

#[test]
fn a_header_that_a_macro_asks_for_is_noticed_when_it_comes_and_goes() {
    let header = "#define HAS(it) __has_include(it)\n#define NAME <two.h>\n\
                  #if HAS(<one.h>) && !HAS(NAME)\n#define FOUND 1\n#else\n#define FOUND 0\n#endif\n";
    let project =
        bound("asked-for", &[("lib.h", header), ("in/one.h", "")], "lib.h -- -Iin", r#""{}", lib::FOUND"#);
    assert_eq!(printed(&project), "1");
    project.write("in/two.h", "");
    assert_mentions(&refusal(&project), &["`FOUND`"]);
    fs::remove_file(project.path("in/two.h")).unwrap();
    assert_eq!(printed(&project), "1");
    fs::remove_file(project.path("in/one.h")).unwrap();
    assert_mentions(&refusal(&project), &["`FOUND`"]);
}

#[test]
fn a_name_that_comes_from_another_namespace_is_noticed() {
    let header = "namespace a { constexpr int k = 1; inline int f() { return 1; } struct S { int x; }; }\n\
                  namespace b { constexpr int k = 2; inline int f() { return 2; } struct S { int x; }; }\n\
                  using a::k; using a::f; using a::S; namespace now = a; namespace all { using namespace a; }\n";
    let project = bound("usings", &[("lib.hpp", header)], "lib.hpp", r#""{}", lib::k"#);
    assert_eq!(printed(&project), "1");
    project.write("lib.hpp", header.replace("a::", "b::").replace(" a;", " b;"));
    assert_mentions(&refusal(&project), &["`k`", "`f`", "`S`", "`now`", "`using namespace a`"]);
}

#[test]
fn a_value_that_optimisation_changes_is_pinned_by_a_flag() {
    let header = "#ifdef __OPTIMIZE__\n#define FAST 1\n#else\n#define FAST 0\n#endif\n";
    let project = bound("optimised", &[("lib.h", header)], "lib.h", r#""{}", lib::FAST"#);
    let optimised = || project.cargo("run --config profile.dev.package.lib.opt-level=2", "app");
    assert_mentions(&outcome(&mut optimised()).1, &["`FAST`", "add `-O2`"]);
    project.bind("--name lib lib.h -- -O2");
    assert_eq!([succeed(&mut optimised()), printed(&project)], ["1", "1"]);
}

#[test]
fn a_project_moves_with_its_headers_sources_and_libraries() {
    let project = Project::with(&[
        (
            "here/include/lib.hpp",
            "#include <part.h>\nint own();\nextern \"C\" int linked();\nstruct { int x; } inline odd;\n",
        ),
        ("here/third/part.h", "#define PART 100\n"),
        ("here/src/own.cpp", "#include <lib.hpp>\nint own() { return PART; }\n"),
        ("here/built/linked.c", "int linked(void) { return 5; }\n"),
    ]);
    succeed(&mut project.command("cc", "-shared -fPIC here/built/linked.c -o here/built/liblinked.so"));
    let mut bind =
        project.pontoon("bind ../include/lib.hpp --safe * --source ../src/own.cpp --link linked --out lib");
    project.write("here/crates/README", "");
    succeed(
        bind.args(["--", "-I../third", "-I../include", "-L../built"])
            .current_dir(project.path("here/crates")),
    );
    let old_place = project.path("here").display().to_string();
    for (file, text) in project.contents().iter().filter(|it| it.0.starts_with(project.path("here/crates"))) {
        assert!(!String::from_utf8_lossy(text).contains(&old_place), "{}", file.display());
    }
    fs::rename(project.path("here"), project.path("there")).unwrap();
    let main = r#"fn main() { print!("{}", lib::own().unwrap() + lib::linked()); }"#;
    assert_eq!(
        project.run_program("moved-project", &[("lib", project.path("there/crates/lib"))], main),
        "105"
    );
}

#[test]
fn a_runtime_of_another_version_says_to_bind_again() {
    let project = bound("other-runtime", &[("lib.h", "#define ONE 1\n")], "lib.h", r#""{}", lib::ONE"#);
    let version = env!("CARGO_PKG_VERSION");
    project.write("out/src/bindings.rs", edited(&project.read("out/src/bindings.rs"), &[(version, "0.0.7")]));
    assert_mentions(&refusal(&project), &["another version of Pontoon's runtime", "`pontoon bind` again"]);
    project.write("out/shim/recipe", edited(&project.read("out/shim/recipe"), &[(version, "0.0.7")]));
    assert_mentions(&refusal(&project), &["Pontoon 0.0.7", "pontoon bind ../lib.h"]);
}

#[test]
fn a_change_behind_a_shortcut_is_followed() {
    let header = "class Tank {\npublic:\n    Tank();\n    ~Tank() {}\n    int level() const { return level_; }\n    \
                  int spare() const noexcept;\n    int mark = 3;\nprivate:\n    int level_ = 1, spare_ = 2;\n};\n";
    let source =
        "#include \"lib.hpp\"\nTank::Tank() {}\nint Tank::spare() const noexcept { return spare_; }\n";
    let main = r#""{:?}", lib::Tank::new().map(|it| (it.level().unwrap(), it.spare(), it.mark())).unwrap()"#;
    let project =
        bound("shortcuts", &[("lib.hpp", header), ("lib.cpp", source)], "lib.hpp --source lib.cpp", main);
    assert_eq!(project.read("out/src/bindings.rs").matches("pontoon_no_shortcuts").count(), 4);
    assert_eq!(printed(&project), "(1, 2, 3)");
    for (edits, expected) in [
        (&[("return level_", "return spare_")][..], "(2, 2, 3)"),
        (&[("    int mark", "    long first = -1;\n    int mark")], "(1, 2, 3)"),
        (&[("return level_", "return depth_"), ("int level_ = 1", "int depth_ = 5")], "(5, 2, 3)"),
        (&[("int spare()", "virtual int spare()")], "(1, 2, 3)"),
    ] {
        project.write("lib.hpp", edited(header, edits));
        assert_eq!(printed(&project), expected, "{edits:?}");
    }
}
