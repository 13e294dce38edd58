//! Debian's C++ libraries, bound with one command and no preset.

use std::fs;

use pontoon_gen::report::Report;

use crate::project::{Project, succeed};

fn check(name: &str, arguments: &str) {
    let project = Project::with(&[]);
    project.bind(&format!("--name {name} {arguments}"));
    let report: Report = serde_json::from_slice(&fs::read(project.path("out/report.json")).unwrap()).unwrap();
    let functions: Vec<_> = report.declarations.iter().filter(|entry| entry.is_callable()).collect();
    let bound = functions.iter().filter(|entry| entry.is_bound()).count();
    assert!(bound > 50 && bound * 100 >= functions.len() * 97, "{bound} of {}", functions.len());

    for command in ["test", "doc --no-deps"] {
        succeed(&mut project.cargo(command, "out"));
    }
}

#[test]
fn tinyxml2() {
    check("tinyxml2", "tinyxml2.h --link tinyxml2");
}

#[test]
fn yaml_cpp() {
    check("yaml", "yaml-cpp/yaml.h --pkg-config yaml-cpp");
}

#[test]
fn leveldb() {
    check("leveldb", "leveldb/db.h --link leveldb");
}
