//! Changes the arguments of valid calls, which reaches deeper into a kernel than the audit's random ones do.

use std::process::Command;

use crate::python;

const SOURCES: &str = "tests/python/mutations";

/// The calls that crash, with the checks of `cpp/mended/dispatch.h` or without.
fn crashes(is_checked: bool, operators: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let fence = folder.path().join("fence.so");
    let built = Command::new("cc")
        .args(["-O2", "-shared", "-fPIC", &format!("{SOURCES}/fence.c"), "-o"])
        .arg(&fence)
        .status();
    assert!(built.unwrap().success());

    let mut run = python::interpreter();
    run.arg(format!("{SOURCES}/run.py")).arg(operators).args(is_checked.then_some(folder.path()));
    let output = run.env("LD_PRELOAD", fence).env("OMP_NUM_THREADS", "1").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{printed}");
    eprint!("{printed}");
    String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "it takes minutes: `cargo xtask matrix audits` runs it"]
fn no_changed_sample_crashes_a_checked_kernel() {
    assert_eq!(crashes(true, "*"), [""; 0]);
}

#[test]
#[ignore = "it is the control of the test above"]
fn without_the_checks_some_do() {
    assert_ne!(crashes(false, "lu_unpack*"), [""; 0]);
}
