//! Build scripts under a real cargo: the generator that they share, and cross-language LTO.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::project::{Project, assert_mentions, json, outcome, succeed, workspace};

const HEADER: &str = "#include <stdexcept>
inline int halved(int value) { return value / 2; }
inline int checked(int value) { return value < 0 ? throw std::range_error(\"below zero\") : value; }
";

const MAIN: &str = r#"pontoon::include_bindings!();
fn main() {
    let value = std::hint::black_box(-8);
    print!("{} {}", halved(value).unwrap(), checked(value).unwrap_err());
}"#;

const PRINTED: &str = "-4 std::range_error: below zero";

fn project() -> Project {
    let [runtime, build] = ["pontoon", "pontoon-build"].map(|name| workspace().join("crates").join(name));
    let manifest = format!(
        "package = {{ name = 'app', edition = '2024' }}\ndependencies.pontoon.path = {runtime:?}\n\
         build-dependencies.pontoon-build.path = {build:?}\n"
    );
    let script = r#"fn main() { pontoon_build::Builder::new().header("half.hpp").safe("*").bind(); }"#;
    Project::with(&[
        ("app/Cargo.toml", &manifest),
        ("app/build.rs", script),
        ("app/half.hpp", HEADER),
        ("app/src/main.rs", MAIN),
    ])
}

/// `cargo run`, in a target folder that no other project has used.
fn run(project: &Project, folder: &str, options: &str) -> Command {
    let mut cargo = project.cargo(&format!("run {options}"), folder);
    cargo.env("CARGO_TARGET_DIR", project.path("target"));
    cargo.env("LIBCLANG_PATH", pontoon_host::libclang::find().unwrap().path);
    cargo
}

fn compiled_the_generator(project: &Project) -> bool {
    let mut scripts = fs::read_dir(project.path("target/debug/build")).unwrap();
    scripts.any(|script| script.unwrap().path().join("out/project").exists())
}

#[test]
fn the_generator_is_compiled_once_and_again_only_if_damaged() {
    let cache = Project::with(&[]);
    let builds_generator = |project: &Project| {
        assert_eq!(succeed(run(project, "app", "").env("PONTOON_CACHE", cache.path(""))), PRINTED);
        compiled_the_generator(project)
    };
    assert!(builds_generator(&project()));

    let second = project();
    assert!(!builds_generator(&second));
    second.write("app/half.hpp", "\nint broken(;\n");
    let (status, printed) = outcome(run(&second, "app", "").env("PONTOON_CACHE", cache.path("")));
    assert_eq!(status, Some(101));
    assert_mentions(&printed, &["half.hpp:2:"]);

    let listed = json(cache.pontoon("cache list").env("PONTOON_CACHE", cache.path("")));
    let entry = listed["items"].as_array().unwrap().iter().find(|it| it["name"] == "the generator").unwrap();
    let program = Path::new(entry["path"].as_str().unwrap()).join("pontoon-generator");
    fs::write(program, "#!/bin/sh\nexit 3\n").unwrap();
    assert!(builds_generator(&project()));
}

/// Runs the program with LTO, and checks that the wrapper which cannot throw is gone into its caller.
fn assert_inlined(project: &Project, folder: &str) {
    let flags = "-Clinker-plugin-lto -Clinker=clang-22 -Clink-arg=-fuse-ld=lld";
    let mut cargo = run(project, folder, "--release");
    assert_eq!(succeed(cargo.env("RUSTFLAGS", flags).env("CXX", "clang++-22")), PRINTED);
    let symbols = succeed(&mut project.command("nm", "target/release/app"));
    assert!(symbols.contains("_checked_") && !symbols.contains("_halved_"));
}

#[test]
#[ignore = "needs clang 22, lld, and a rustc of LLVM 22"]
fn lto_inlines_cpp_from_a_build_script_and_from_a_bound_crate() {
    let project = project();
    assert_inlined(&project, "app");

    project.bind("app/half.hpp --safe *");
    let manifest = "package = { name = 'app', edition = '2024' }\ndependencies.half.path = '../out'\n";
    project.write("user/Cargo.toml", manifest);
    project.write("user/src/main.rs", MAIN.replace("pontoon::include_bindings!();", "use half::*;"));
    fs::remove_file(project.path("target/release/app")).unwrap();
    assert_inlined(&project, "user");
}
