//! Input past a limit is refused with its place, and input at the limit binds.

use std::fs::File;

use crate::project::{Project, assert_mentions};

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|at| line(at + 1, at) + "\n").collect()
}

#[test]
fn deep_or_exploding_declarations() {
    let structs = "struct t0 { int x; };\n".to_owned()
        + &lines(300, |at, inner| format!("struct t{at} {{ struct t{inner} x; }};"));
    let macros =
        "#define M0 1\n".to_owned() + &lines(60, |at, inner| format!("#define M{at} (M{inner} + M{inner})"));
    let pairs = "template <class, class> struct P; using T0 = int;\n".to_owned()
        + &lines(60, |at, inner| format!("using T{at} = P<T{inner}, T{inner}>;"));
    let boxes = format!("template <class> struct B;\nusing X = {}int{};", "B<".repeat(300), ">".repeat(300));
    let scopes = lines(200, |at, _| format!("struct s{at} {{")) + &"};".repeat(200);
    let endless = "template <int N> struct B { B<N + 1> next; };\nB<0> first;".to_owned();
    for (file, text, parts) in [
        ("a.h", format!("int {}p;", "*".repeat(257)), ["a.h:1:", "256 deep"]),
        ("a.h", structs, ["a.h:257:", "members or base classes"]),
        ("a.h", macros, ["a.h:19:", "`M18` expands to more than"]),
        ("a.h", "#include \"a.h\"\n".to_owned(), ["a.h:1:", "nested too deeply"]),
        ("a.hpp", pairs, ["a.hpp:17:", "100000 parts"]),
        ("a.hpp", boxes, ["a.hpp:2:", "nests templates"]),
        ("a.hpp", scopes, ["a.hpp:129:", "128 deep"]),
        (
            "a.h",
            "\nstatic const int all[1 << 29] = {1};".to_owned(),
            ["a.h:2:", "constant of more than 16 MiB"],
        ),
        ("a.hpp", "struct S { char c[1 << 30]; };\nconstexpr S s{};".to_owned(), ["a.hpp:2:", "16 MiB"]),
        ("a.hpp", endless, ["a.hpp:1:", "depth of 1024"]),
    ] {
        assert_mentions(&Project::with(&[(file, &text)]).refusal(file), &parts);
    }
}

#[test]
fn a_parse_that_would_take_all_memory() {
    let project = Project::with(&[("a.h", "#include \"/dev/zero\"\n")]);
    assert_mentions(&project.refusal("a.h"), &["more than 4 GiB of memory"]);
}

#[test]
fn a_type_at_the_limit_binds() {
    let project = Project::with(&[("a.h", &format!("extern int {}p;", "*".repeat(256)))]);
    project.bind("a.h");
    assert_eq!(project.bound()[0]["rust"], format!("static mut p: {}i32", "*mut ".repeat(256)));
}

#[test]
fn files_that_are_huge_or_not_text() {
    let project = Project::with(&[("program.h", "\x7fELF\x02\0\0")]);
    project.write("wide.toml", b"\xff\xfev\0e\0");
    assert_mentions(&project.refusal("program.h"), &["program.h", "not text"]);
    assert_mentions(&project.refusal("--preset wide.toml"), &["wide.toml", "UTF-16"]);

    let elsewhere = Project::with(&[]);
    let huge = elsewhere.path("huge.h");
    File::create(&huge).unwrap().set_len((64 << 20) + 1).unwrap();
    for option in ["", "--preset"] {
        assert_mentions(
            &project.refusal(&format!("{option} {}", huge.display())),
            &["huge.h", "limit of 64 MiB"],
        );
    }
}
