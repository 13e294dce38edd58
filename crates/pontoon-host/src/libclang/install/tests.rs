use std::fs;

use super::*;
use crate::libclang::tests::{conda, debian, environment};
use crate::libclang::version;
use crate::testing::{Scratch, assert_error};

/// Stands in for apt, offering `packages`. Its `install` logs its arguments and runs `on_install`.
fn fake_apt(scratch: &Scratch, packages: &str, on_install: &str) {
    let root = scratch.path("").display().to_string();
    scratch.script("bin/sudo", r#"exec "$@""#);
    scratch.script("bin/apt-cache", &format!("printf '%s\\n' {packages}"));
    let body = format!("cd '{root}'\n[ $1 = update ] && exit 100\necho \"$@\" >> apt.log\n{on_install}");
    scratch.script("bin/apt-get", &body);
}

#[test]
fn an_unfit_variable_installs_nothing() {
    let scratch = Scratch::new();
    fake_apt(&scratch, "libclang1-22", "");
    let environment = environment(&scratch).with("LIBCLANG_PATH", debian(&scratch, 14));
    assert_error(install_in(&environment, &scratch.path("usr")), &["LIBCLANG_PATH is set"]);
    assert!(!scratch.path("apt.log").exists());
}

#[test]
fn apt_installs_the_tested_release_once_even_if_a_source_is_broken() {
    let scratch = Scratch::new();
    let library = debian(&scratch, 22);
    fs::rename(scratch.path("usr"), scratch.path("offered")).unwrap();
    fake_apt(&scratch, "libclang1-14 libclang1-21 libclang1-23 libclang1-22", "mv offered usr");
    for _ in 0..2 {
        assert_eq!(install_in(&environment(&scratch), &scratch.path("usr")).unwrap().path, library);
    }
    let log = fs::read_to_string(scratch.path("apt.log")).unwrap();
    assert!(log.ends_with(" libclang1-22 libclang-common-22-dev\n") && log.lines().count() == 1, "{log}");
}

#[test]
fn conda_takes_over_when_apt_fails_and_clears_a_killed_attempt() {
    let scratch = Scratch::new();
    fake_apt(&scratch, "libclang1-22", "exit 100");
    conda(&scratch, "offered", 22);
    let leftover = scratch.write("cache/libclang/leftover", "");
    let body = format!(
        "while [ $1 != --prefix ]; do shift; done\nmv '{}' \"$2\"",
        scratch.path("offered").display()
    );
    scratch.script("bin/mamba", &body);
    let found = install_in(&environment(&scratch), &scratch.path("usr")).unwrap();
    assert_eq!(found.path, scratch.path("cache/libclang/lib/libclang.so.13"));
    assert!(!leftover.exists());
}

#[test]
fn with_no_way_to_install_the_error_says_what_to_install() {
    let scratch = Scratch::new();
    let install = || install_in(&environment(&scratch), &scratch.path("usr"));
    assert_error(install(), &["apt-get is not on the PATH", "none of micromamba", "libclang1-22"]);
    fake_apt(&scratch, "libclang1-14", "");
    scratch.script("bin/conda", "exit 1");
    assert_error(install(), &["apt: it offers no libclang 21", "conda create", "exit status: 1"]);
}

#[test]
#[ignore = "downloads 150 MB, and needs micromamba, mamba or conda on the PATH"]
fn conda_forge_gives_a_libclang_that_loads() {
    let scratch = Scratch::new();
    let real = Environment::current();
    let client = Conda::find_in(&real).unwrap().program;
    // A PATH without apt-get.
    fs::create_dir(scratch.path("bin")).unwrap();
    std::os::unix::fs::symlink(&client, scratch.path("bin").join(client.file_name().unwrap())).unwrap();
    let environment = (real.with("PATH", scratch.path("bin")).with("PONTOON_CACHE", scratch.path("cache")))
        .with("LIBCLANG_PATH", "")
        .with("CONDA_PREFIX", "");
    let found = install_in(&environment, &scratch.path("usr")).unwrap();
    assert!(found.path.starts_with(scratch.path("cache")));
    assert_eq!(version::from_library(&found.path), Ok(found.major));
}
