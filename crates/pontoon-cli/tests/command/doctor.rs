//! `pontoon doctor`.

use std::process::Command;

use serde_json::Value;

use crate::project::{Project, assert_mentions, json, outcome, succeed};

fn check(doctor: &mut Command, name: &str) -> (bool, String) {
    let diagnosis = json(doctor);
    let check = diagnosis["checks"].as_array().unwrap().iter().find(|check| check["name"] == name).unwrap();
    (check["found"] == Value::Bool(true), check["detail"].as_str().unwrap().to_owned())
}

#[test]
fn a_machine_that_runs_these_tests_has_no_problem() {
    let libclang = pontoon_host::libclang::find().unwrap().path;
    let printed = succeed(&mut Project::with(&[]).pontoon("doctor"));
    assert_mentions(
        &printed,
        &[libclang.to_str().unwrap(), "C++ compiler", "torch", "can generate bindings"],
    );
}

#[test]
fn a_missing_compiler_and_an_old_libclang_are_problems() {
    let project = Project::with(&[("old/libclang-14.so.1", "")]);
    let mut doctor = project.pontoon("doctor");
    let (status, printed) =
        outcome(doctor.env("CXX", "absent-c++").env("LIBCLANG_PATH", project.path("old")));
    assert_eq!(status, Some(1));
    assert_mentions(&printed, &["`absent-c++` cannot be run", "libclang 14 is too old", "2 problems"]);
}

#[test]
fn a_presets_package_is_required_and_shown_where_it_is() {
    let preset = "version = 1\n[packages.toll]\nenv = ['TOLL_HOME']\nneeds = ['toll.h']\n";
    let project = Project::with(&[("pontoon.toml", preset), ("toll/include/toll.h", "")]);
    let (status, printed) = outcome(&mut project.pontoon("doctor --preset pontoon.toml"));
    assert_eq!(status, Some(1));
    assert_mentions(&printed, &["MISSING  toll", "TOLL_HOME: not set"]);

    let root = project.path("toll").display().to_string();
    assert_eq!(check(project.pontoon("doctor --preset .").env("TOLL_HOME", &root), "toll"), (true, root));
}

#[test]
fn the_llvm_of_rustc_is_compared_with_clangs() {
    let project = Project::with(&[
        ("rustc.sh", "printf 'rustc 1.99.0\\nLLVM version: 98.1.0\\n'"),
        ("same.sh", "echo 'Vendor clang version 98.0.1'"),
        ("other.sh", "echo 'clang version 97.1.0'"),
    ]);
    let lto = |cxx: &str| {
        check(project.pontoon("doctor").env("RUSTC", "sh rustc.sh").env("CXX", cxx), "cross-language LTO")
    };
    assert_eq!(lto("sh same.sh"), (true, "rustc and sh both use LLVM 98".to_owned()));
    let (found, detail) = lto("sh other.sh");
    assert!(!found);
    assert_mentions(&detail, &["LLVM 98", "LLVM 97", "needs clang 98"]);
}
