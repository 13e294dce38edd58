use std::fs;

use super::*;
use crate::testing::{Scratch, assert_error, shown};

fn package(scratch: &Scratch) -> Package {
    let text = "env = ['A_HOME', 'A_PATH']\npython = ['vendor/a']\nneeds = ['a.h', 'crt/b.h']";
    Package { system: vec![scratch.path("system")], ..toml::from_str(text).unwrap() }
}

fn install(scratch: &Scratch, root: &str) -> PathBuf {
    scratch.write(&format!("{root}/include/a.h"), "");
    scratch.write(&format!("{root}/include/crt/b.h"), "");
    scratch.path(root)
}

fn environment(scratch: &Scratch) -> Environment {
    Environment::default()
        .with("VIRTUAL_ENV", scratch.path("venv"))
        .with("CONDA_PREFIX", scratch.path("conda"))
        .with("PONTOON_CACHE", scratch.path("cache"))
}

#[test]
fn the_search_goes_from_variable_to_environment_to_cache_to_system() {
    let scratch = Scratch::new();
    let roots = [
        "venv/lib/python3.11/site-packages/vendor/a",
        "conda/lib/python3.12/site-packages/vendor/a",
        "conda/targets/x86_64-linux",
        "conda",
        "cache/site-packages/vendor/a",
        "system",
    ]
    .map(|root| install(&scratch, root));
    let found = |environment: &Environment| package(&scratch).locate_in("a", environment).unwrap().root;

    let second = environment(&scratch).with("A_HOME", "").with("A_PATH", install(&scratch, "second"));
    assert_eq!(found(&second), scratch.path("second"));
    assert_eq!(found(&second.with("A_HOME", install(&scratch, "first"))), scratch.path("first"));
    for root in roots {
        assert_eq!(found(&environment(&scratch)), root);
        fs::remove_dir_all(root).unwrap();
    }
}

#[test]
fn a_variable_may_name_a_conda_prefix() {
    let scratch = Scratch::new();
    let root = install(&scratch, "other/targets/x86_64-linux");
    let environment = environment(&scratch).with("A_HOME", scratch.path("other"));
    assert_eq!(package(&scratch).locate_in("a", &environment).unwrap().root, root);
}

#[test]
fn an_unfit_variable_is_an_error_though_the_system_has_a_copy() {
    let scratch = Scratch::new();
    install(&scratch, "system");
    let environment = environment(&scratch).with("A_PATH", scratch.path("typo"));
    let result = package(&scratch).locate_in("a", &environment);
    assert_error(result, &["A_PATH is set", &shown(scratch.path("typo"), "no such folder")]);
}

#[test]
fn a_root_without_every_needed_header_is_passed_over() {
    let scratch = Scratch::new();
    scratch.write("venv/lib/python3.11/site-packages/vendor/a/include/a.h", "");
    let system = install(&scratch, "system");
    assert_eq!(package(&scratch).locate_in("a", &environment(&scratch)).unwrap().root, system);
}

#[test]
fn a_package_that_needs_no_header_does_not_match_every_environment() {
    let scratch = Scratch::new();
    scratch.write("conda/lib/libother.so", "");
    let package = Package { needs: Vec::new(), ..package(&scratch) };
    let system = install(&scratch, "system");
    assert_eq!(package.locate_in("a", &environment(&scratch)).unwrap().root, system);
}

#[test]
fn only_existing_distinct_folders_are_returned() {
    let scratch = Scratch::new();
    let root = install(&scratch, "system");
    scratch.write("system/lib/liba.so", "");
    std::os::unix::fs::symlink("lib", root.join("lib64")).unwrap();
    let package = Package { include: vec!["absent".into(), "include".into()], ..package(&scratch) };
    let expected = Installation { include: vec![root.join("include")], lib: vec![root.join("lib")], root };
    assert_eq!(package.locate_in("a", &environment(&scratch)).unwrap(), expected);
}

#[test]
fn the_error_lists_every_place_and_says_how_to_fetch() {
    let scratch = Scratch::new();
    scratch.write("venv/lib/python3.11/site-packages/vendor/a/include/a.h", "");
    let wheels = vec![toml::from_str("pin = 'a==1.0'\nsize-mb = 12").unwrap()];
    assert_error(
        Package { wheels, ..package(&scratch) }.locate_in("a", &environment(&scratch)),
        &[
            "A_HOME: not set",
            "A_PATH: not set",
            &shown(scratch.path("venv/lib/python3.11/site-packages/vendor/a"), "lacks crt/b.h"),
            &shown(scratch.path("conda"), "no such folder"),
            &shown(scratch.path("cache/site-packages"), "a==1.0 has not been fetched"),
            &shown(scratch.path("system"), "no such folder"),
            "(12 MB), run `pontoon fetch a`",
            "set A_HOME",
        ],
    );
}

#[test]
fn the_system_is_searched_without_any_variable() {
    let scratch = Scratch::new();
    let root = install(&scratch, "system");
    assert_eq!(package(&scratch).locate_in("a", &Environment::default()).unwrap().root, root);
}

#[test]
fn variables_has_all_that_the_search_reads() {
    let expected =
        ["A_HOME", "A_PATH", "VIRTUAL_ENV", "CONDA_PREFIX", "PONTOON_CACHE", "XDG_CACHE_HOME", "HOME"];
    assert_eq!(package(&Scratch::new()).variables(), expected);
}

#[test]
fn tables_round_trip_and_unknown_keys_are_refused() {
    let package: Package =
        toml::from_str("wheels = [{ pin = 'a==1', size-mb = 2, unpack = ['a'] }]").unwrap();
    assert_eq!(toml::from_str::<Package>(&toml::to_string(&package).unwrap()).unwrap(), package);
    for text in ["inclde = []", "wheels = [{ pin = 'a==1', size-mb = 2, only = [] }]"] {
        assert!(toml::from_str::<Package>(text).unwrap_err().to_string().contains("unknown field"));
    }
}
