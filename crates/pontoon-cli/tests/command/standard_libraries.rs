//! libc++ beside libstdc++, and linking statically. `cargo xtask matrix libcxx` runs the other tests with libc++.

use std::fs;
use std::process::Command;

use crate::project::{Project, assert_mentions, built, outcome, succeed};

const HEADER: &str = "#include <string>\nstd::string shout(const std::string &text);\n";
const SOURCE: &str = "#include \"voice.hpp\"\n#include <stdexcept>\nstd::string shout(const std::string &text) {\n\
                      if (text.empty()) throw std::length_error(\"hoarse\");\nreturn text + \"!\";\n}\n";
const MAIN: &str =
    r#"fn main() { println!("{} {}", voice::shout("ho").unwrap(), voice::shout("").unwrap_err()); }"#;
const PRINTED: &str = "ho! std::length_error: hoarse\n";

const LIBCXX: &str = "-stdlib=libc++";
const LIBSTDCXX: &str = "-stdlib=libstdc++";

/// It has the library, as `lib/libvoice.so` and `lib/libvoice.a`.
fn project(standard: &str) -> Project {
    let project = Project::with(&[("voice.hpp", HEADER), ("voice.cpp", SOURCE), ("lib/README", "")]);
    succeed(&mut project.command("clang++-22", &format!("{standard} -fPIC -c voice.cpp")));
    succeed(&mut project.command("clang++-22", &format!("{standard} -shared voice.o -o lib/libvoice.so")));
    succeed(&mut project.command("ar", "crs lib/libvoice.a voice.o"));
    project
}

fn with_clang(mut command: Command) -> Command {
    command.env("CXX", "clang++-22");
    command
}

fn bind(project: &Project, arguments: &str) -> Command {
    with_clang(project.pontoon(&format!("bind voice.hpp --safe * {arguments}")))
}

/// Builds the program, and returns the libraries that it asks the loader for.
fn build(project: &Project, name: &str) -> String {
    project.write_program(name, &[("voice", project.path("out"))], "", MAIN);
    succeed(&mut with_clang(project.cargo("build", "app")));
    succeed(Command::new("readelf").arg("--dynamic").arg(built(name)))
}

#[test]
fn libcxx_is_linked_in_the_place_of_libstdcxx() {
    let project = project(LIBCXX);
    succeed(&mut bind(&project, &format!("--out out --link voice -- -Llib {LIBCXX}")));
    let needed = build(&project, "with-libcxx");
    assert!(needed.contains("libc++.so.1") && !needed.contains("libstdc++"), "{needed}");
    assert_eq!(succeed(Command::new(built("with-libcxx")).env_clear()), PRINTED);
}

#[test]
fn a_static_program_needs_neither_the_library_nor_the_runtime() {
    for (name, standard) in [("static-libstdcxx", LIBSTDCXX), ("static-libcxx", LIBCXX)] {
        let project = project(standard);
        succeed(&mut bind(
            &project,
            &format!("--out out --link static=voice -- -Llib {standard} -static-libstdc++"),
        ));
        let needed = build(&project, name);
        assert!(!needed.contains("c++") && !needed.contains("voice"), "{needed}");
        fs::remove_dir_all(project.path("lib")).unwrap();
        assert_eq!(succeed(Command::new(built(name)).env_clear()), PRINTED);
    }
}

#[test]
fn pkg_config_gives_the_archive_and_what_it_needs() {
    let project = Project::with(&[]);
    project.bind("sqlite3.h --name static-sqlite --pkg-config static=sqlite3");
    let main =
        r#"fn main() { print!("{}", unsafe { static_sqlite::sqlite3_libversion_number() } / 1_000_000); }"#;
    assert_eq!(
        project.run_program("with-static-sqlite", &[("static-sqlite", project.path("out"))], main),
        "3"
    );
    let needed = succeed(Command::new("readelf").arg("--dynamic").arg(built("with-static-sqlite")));
    assert!(!needed.contains("libsqlite3"), "{needed}");
}

#[test]
fn a_library_of_the_other_standard_library_is_refused() {
    for (theirs, ours) in [(LIBCXX, LIBSTDCXX), (LIBSTDCXX, LIBCXX)] {
        let project = project(theirs);
        for link in ["voice", "static=voice"] {
            let (status, printed) =
                outcome(&mut bind(&project, &format!("--out out --link {link} -- -Llib {ours}")));
            let [theirs, ours] = [theirs, ours].map(|flag| flag.trim_start_matches("-stdlib="));
            assert_eq!(status, Some(1));
            assert_mentions(
                &printed,
                &["libvoice", &format!("built with {theirs}, and these bindings would use {ours}")],
            );
        }
    }
}

#[test]
fn a_crate_builds_only_with_the_one_that_it_was_bound_with() {
    let project = project(LIBCXX);
    succeed(bind(&project, "--out out --name bound-with-libcxx").env("CXXFLAGS", LIBCXX));
    let (_, printed) = outcome(&mut project.cargo("check", "out"));
    assert_mentions(&printed, &["bound with libc++, and the compiler now uses libstdc++"]);
}

#[test]
fn a_program_cannot_have_both() {
    let project = project(LIBCXX);
    let crates = [("gnu-voice", LIBSTDCXX), ("llvm-voice", LIBCXX)].map(|(name, flag)| {
        succeed(&mut bind(&project, &format!("--out {name} --name {name} --source voice.cpp -- {flag}")));
        (name, project.path(name))
    });
    let main = r#"fn main() { _ = (gnu_voice::shout("a"), llvm_voice::shout("b")); }"#;
    project.write_program("two-standards", &crates, "", main);
    let (_, printed) = outcome(&mut with_clang(project.cargo("build", "app")));
    assert_mentions(&printed, &["a program cannot use both libstdc++ and libc++"]);
}
