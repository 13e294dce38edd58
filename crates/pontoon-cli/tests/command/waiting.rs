//! What a build does not do again, under a real cargo.

use std::process::Command;

use crate::project::{Project, assert_mentions, outcome, succeed, workspace};

const PRESET: &str = "version = 1\nsplit = true\nheaders = ['base.hpp']\nsafe = ['*']\n\
                      [parts.more]\nheaders = ['more.hpp']\n";

const BASE: &str = "#pragma once
struct Jar { ~Jar() {} int weight() const { return 4; } int volume() const { return 9; } };
struct Crate { ~Crate() {} };
inline Jar first_jar() { return {}; }
inline int own_helper() { return 2; }
inline int spare_function() { return 3; }
";

/// Keeps each shim that it compiles, and takes its time if asked to.
const COMPILER: &str = r#"for word; do case "$word" in *shim.cpp) cat "$word" >> "$LOG"; sleep "${PAUSE:-0}";; esac; done
exec c++ "$@""#;

/// A program that depends on a preset's crate. Tests share a target folder, so each gives a `name`.
fn project(name: &str) -> Project {
    let [runtime, build] = ["pontoon", "pontoon-build"].map(|name| workspace().join("crates").join(name));
    let manifest = format!(
        "package = {{ name = '{name}', edition = '2024' }}\nfeatures = {{ more = [] }}\n\
         dependencies.pontoon.path = {runtime:?}\nbuild-dependencies.pontoon-build.path = {build:?}\n"
    );
    let user = format!(
        "package = {{ name = '{name}-app', edition = '2024' }}\nworkspace.exclude = ['jars']\n\
         dependencies.jars = {{ package = '{name}', path = 'jars' }}\n"
    );
    Project::with(&[
        ("jars/Cargo.toml", &manifest),
        ("jars/build.rs", r#"fn main() { pontoon_build::bind("pontoon.toml"); }"#),
        ("jars/pontoon.toml", PRESET),
        ("jars/base.hpp", BASE),
        ("jars/more.hpp", "inline int further() { return 6; }\n"),
        ("jars/src/lib.rs", "pontoon::include_bindings!();\npub fn two() -> i32 { own_helper().unwrap() }\n"),
        ("Cargo.toml", &user),
        ("src/main.rs", &main("jars::first_jar().unwrap().weight().unwrap() * jars::two()")),
        ("cxx.sh", COMPILER),
    ])
}

fn main(expression: &str) -> String {
    format!("fn main() {{ print!(\"{{}}\", {expression}); }}")
}

fn cargo(project: &Project, arguments: &str) -> Command {
    let mut cargo = project.cargo(arguments, ".");
    cargo.env("CXX", format!("sh {}", project.path("cxx.sh").display()));
    cargo.envs([("LOG", project.path("log")), ("PONTOON_CACHE", project.path("cache"))]);
    cargo.env("LIBCLANG_PATH", pontoon_host::libclang::find().unwrap().path);
    cargo
}

/// What a command prints, and the wrappers that it has compiled.
#[track_caller]
fn run(project: &Project, arguments: &str) -> (String, String) {
    project.write("log", "");
    (succeed(&mut cargo(project, arguments)), project.read("log"))
}

#[test]
fn profiles_and_edits_compile_nothing_and_a_feature_only_its_part() {
    let project = project("shared");
    assert_mentions(&run(&project, "check").1, &["_first_jar_"]);
    assert_eq!(run(&project, "run"), ("8".into(), String::new()));
    let optimised = "run --config profile.dev.package.shared.opt-level=3";
    assert_eq!(run(&project, optimised), ("8".into(), String::new()));

    project.write("jars/src/lib.rs", "pontoon::include_bindings!();\npub fn two() -> i32 { 3 }\n");
    std::fs::rename(project.path("cache"), project.path("kept")).unwrap();
    assert_eq!(run(&project, "run"), ("12".into(), String::new()));
    std::fs::rename(project.path("kept"), project.path("cache")).unwrap();

    project.write("src/main.rs", main("jars::further().unwrap() + jars::own_helper().unwrap()"));
    let (printed, compiled) = run(&project, "run --features jars/more");
    assert!(
        printed == "8" && compiled.contains("_further_") && !compiled.contains("_first_jar_"),
        "{compiled}"
    );

    // The wrappers keep their text, and mean something else.
    project.write("jars/base.hpp", BASE.replace("return 2", "return 20"));
    assert_eq!(run(&project, "run --features jars/more").0, "26");
}

#[test]
fn a_trimmed_preset_has_only_what_is_used() {
    let project = project("trimmed");
    project.write(".cargo/config.toml", "# Ours.\r\n[env]\r\nOTHER = 'kept'\r\n");
    assert_mentions(&succeed(&mut project.pontoon("trim")), &["of trimmed", ".cargo/uses.lock"]);
    assert!(
        project.read(".cargo/config.toml").starts_with("# Ours.\r\n[env]\r\nOTHER = 'kept'\r\nPONTOON_USES")
    );
    let (printed, compiled) = run(&project, "run");
    assert_eq!(printed, "8");
    assert!(["_spare_function_", "_volume_", "Crate"].iter().all(|it| !compiled.contains(it)), "{compiled}");

    project.write("src/main.rs", main("jars::spare_function().unwrap()"));
    assert_mentions(&outcome(&mut cargo(&project, "build")).1, &["cannot find function `spare_function`"]);
    succeed(&mut project.pontoon("trim"));
    let (printed, compiled) = run(&project, "run");
    assert!(printed == "3" && !compiled.contains("_own_helper_"), "{compiled}");

    std::fs::remove_file(project.path(".cargo/uses.lock")).unwrap();
    assert_mentions(&outcome(&mut cargo(&project, "build")).1, &["uses.lock", "run `pontoon trim`"]);
    assert_mentions(&outcome(&mut project.pontoon("trim jars")).1, &["no dependency there can be trimmed"]);
}

#[test]
fn a_long_step_shows_on_cargos_terminal() {
    let project = project("slow");
    let cargo = cargo(&project, "build");
    let words = [cargo.get_program()].into_iter().chain(cargo.get_args()).map(|word| word.to_str().unwrap());
    let mut terminal = project.command("script", "--quiet --return /dev/null --command");
    terminal.arg(shlex::try_join(words).unwrap()).env("PAUSE", "6");
    terminal.envs(cargo.get_envs().filter_map(|(name, value)| Some((name, value?))));
    assert_mentions(&succeed(&mut terminal), &["Binding slow: compiling "]);
}
