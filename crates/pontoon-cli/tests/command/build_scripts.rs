//! Build scripts under a real cargo: vendored and offline, and with cross-language LTO.

use std::fs;
use std::process::Command;

use crate::project::{Project, succeed, workspace};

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

fn run(project: &Project, folder: &str, options: &str) -> Command {
    let mut cargo = project.cargo(&format!("run {options}"), folder);
    cargo.env("LIBCLANG_PATH", pontoon_host::libclang::find().unwrap().path);
    cargo
}

#[test]
fn a_vendored_build_works_offline_with_the_users_lock_and_patch() {
    let project = project();
    let mut vendor = project.cargo("vendor", "app");
    succeed(vendor.arg("vendor"));
    // The generator cannot be built without this crate, and after the move only the patch has it.
    fs::rename(project.path("vendor/strsim"), project.path("patched")).unwrap();
    let config = "source.crates-io.replace-with = 'vendored'\nsource.vendored.directory = 'vendor'\n\
                  patch.crates-io.strsim.path = 'patched'\n";
    project.write(".cargo/config.toml", config);
    let mut cargo = run(&project, "app", "--offline");
    cargo.envs([("CARGO_HOME", project.path("empty")), ("PONTOON_CACHE", project.path("cache"))]);
    assert_eq!(succeed(cargo.env("CARGO_TARGET_DIR", project.path("target"))), PRINTED);
}

/// Runs the program with LTO, and checks that the wrapper which cannot throw is gone into its caller.
fn assert_inlined(project: &Project, folder: &str) {
    let flags = "-Clinker-plugin-lto -Clinker=clang-22 -Clink-arg=-fuse-ld=lld";
    let mut cargo = run(project, folder, "--release");
    cargo.env("CARGO_TARGET_DIR", project.path("target"));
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
