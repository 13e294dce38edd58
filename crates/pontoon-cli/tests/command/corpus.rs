//! With no preset, each corpus case binds all that its `wanted.txt` lists.

use std::fs;
use std::path::Path;

use crate::project::{Project, succeed, workspace};

fn missing(case: &Path) -> Vec<String> {
    let existing =
        |names: [&str; 2]| names.map(|name| case.join(name)).into_iter().find(|file| file.exists());
    let project = Project::with(&[]);
    let mut bind = project.pontoon("bind --name case --out out");
    bind.arg(existing(["case.h", "case.hpp"]).unwrap());
    if let Some(source) = existing(["case.c", "case.cpp"]) {
        bind.arg("--source").arg(source);
    }
    succeed(&mut bind);

    // An overloaded name is wanted once for each overload.
    let mut bound: Vec<_> =
        project.bound().iter().map(|it| it["name"].as_str().unwrap().replace(' ', "")).collect();
    let mut take = |name: &str| bound.iter().position(|it| it == name).map(|at| bound.swap_remove(at));
    let wanted = fs::read_to_string(case.join("wanted.txt")).unwrap().replace(' ', "");
    wanted
        .lines()
        .filter(|name| take(name).is_none())
        .map(|name| format!("{}: {name}", case.display()))
        .collect()
}

#[test]
fn everything_wanted_is_bound() {
    let cases: Vec<_> = fs::read_dir(workspace().join("tests/bindings/corpus")).unwrap().collect();
    assert!(!cases.is_empty());
    let missing: Vec<_> = cases.into_iter().flat_map(|case| missing(&case.unwrap().path())).collect();
    assert!(missing.is_empty(), "not bound: {missing:#?}");
}
