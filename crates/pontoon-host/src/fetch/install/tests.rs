//! Fetches with the real pip, from a folder of wheels that each test builds.

use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use super::*;
use crate::testing::{Scratch, assert_error, succeed};

/// Usage: FOLDER NAME VERSION FILE... Each file holds the pin, and those named `*.sh` can be run.
const BUILD_WHEEL: &str = r#"
import sys, zipfile
folder, name, version, *files = sys.argv[1:]
with zipfile.ZipFile(f"{folder}/{name}-{version}-py3-none-any.whl", "w") as wheel:
    info = f"{name}-{version}.dist-info"
    wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nRequires-Dist: absent\n")
    wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
    for file in files:
        member = zipfile.ZipInfo(file)
        member.external_attr = (0o100755 if file.endswith(".sh") else 0o100644) << 16
        wheel.writestr(member, f"{name}=={version}")
"#;

struct Machine {
    scratch: Scratch,
    /// Apart from the scratch folder, because pip splits PIP_FIND_LINKS at spaces.
    index: tempfile::TempDir,
    environment: Environment,
}

impl Machine {
    fn new() -> Self {
        let (scratch, index) = (Scratch::new(), tempfile::tempdir().unwrap());
        let environment = (Environment::current().with("PONTOON_CACHE", scratch.path("cache")))
            .with("PIP_CONFIG_FILE", "/dev/null")
            .with("PIP_NO_INDEX", "1")
            .with("PIP_FIND_LINKS", index.path())
            .with("PIP_QUIET", "1")
            .with("VIRTUAL_ENV", "")
            .with("CONDA_PREFIX", "");
        Self { scratch, index, environment }
    }

    fn publish(&self, name: &str, version: &str, files: &[&str]) {
        succeed(
            Command::new("python3")
                .args(["-c", BUILD_WHEEL])
                .arg(self.index.path())
                .args([name, version])
                .args(files),
        );
    }

    /// After this, any download fails.
    fn go_offline(&self) {
        fs::remove_dir_all(self.index.path()).unwrap();
    }

    fn fetch(&self, package: &Package) -> Result<()> {
        fetch_in([package], &self.environment)
    }

    fn locate(&self, package: &Package) -> Result<PathBuf> {
        package.locate_in("v", &self.environment).map(|found| found.root)
    }

    fn installed(&self, name: &str) -> PathBuf {
        self.scratch.path("cache/site-packages").join(name)
    }

    fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.installed(name)).ok()
    }
}

/// A package at `v`, from wheels given as a pin and the paths to unpack.
fn package(wheels: &[(&str, &[&str])]) -> Package {
    let wheel =
        |(pin, paths): &(&str, &[&str])| format!("{{ pin = '{pin}', size-mb = 1, unpack = {paths:?} }}");
    let wheels = wheels.iter().map(wheel).collect::<Vec<_>>().join(", ");
    toml::from_str(&format!("python = ['v']\nneeds = ['a.h']\nwheels = [{wheels}]")).unwrap()
}

#[test]
fn wheels_merge_into_one_tree_and_the_second_fetch_runs_nothing() {
    let machine = Machine::new();
    machine.publish("a", "1", &["v/include/a.h", "v/bin/tool.sh"]);
    machine.publish("b", "1", &["b-1.data/platlib/v/lib/libb é.so"]);
    let package = package(&[("a==1", &[]), ("b==1", &[])]);
    machine.fetch(&package).unwrap();

    assert_eq!(machine.locate(&package).unwrap(), machine.installed("v"));
    assert_eq!(machine.read("v/lib/libb é.so").unwrap(), "b==1");
    assert_ne!(machine.installed("v/bin/tool.sh").metadata().unwrap().permissions().mode() & 0o100, 0);
    assert!(entries(&machine.scratch.path("cache/wheels"), "").is_empty());
    assert!(!machine.scratch.path("cache/staging").exists());
    fetch_in([&package], &machine.environment.clone().with("PATH", "")).unwrap();
}

#[test]
fn widening_the_paths_downloads_nothing_and_keeps_the_old_ones() {
    let machine = Machine::new();
    machine.publish("a", "1", &["v/include/a.h", "v/lib/liba.so", "v/library.py"]);
    let [headers, libraries, whole] =
        [&["v/include"][..], &["v/lib"], &[]].map(|paths| package(&[("a==1", paths)]));
    machine.fetch(&headers).unwrap();
    assert_eq!(machine.read("v/lib/liba.so"), None);
    assert_error(machine.locate(&whole), &["has only v/include of a==1"]);

    machine.go_offline();
    machine.fetch(&libraries).unwrap();
    assert!(machine.locate(&headers).is_ok() && machine.read("v/lib/liba.so").is_some());
    assert_eq!(machine.read("v/library.py"), None);
    machine.fetch(&whole).unwrap();
    machine.fetch(&headers).unwrap();
    assert!(machine.read("v/library.py").is_some());
}

#[test]
fn a_changed_pin_replaces_its_own_files_and_no_others() {
    let machine = Machine::new();
    machine.publish("a", "1", &["v/include/a.h", "v/include/old/old.h", "v/__init__.py"]);
    machine.publish("a", "2", &["v/include/a.h"]);
    machine.publish("b", "1", &["v/include/b.h", "v/__init__.py"]);
    let [old, new] = ["a==1", "a==2"].map(|pin| package(&[(pin, &["v"]), ("b==1", &[])]));
    machine.fetch(&old).unwrap();
    assert_error(machine.locate(&new), &["has a==1, but the pin is a==2"]);

    machine.fetch(&new).unwrap();
    assert_eq!(machine.read("v/include/a.h").unwrap(), "a==2");
    assert!(
        !machine.installed("v/include/old").exists() && !machine.scratch.path("cache/wheels/a==1").exists()
    );
    assert!(machine.read("v/include/b.h").is_some() && machine.read("v/__init__.py").is_some());
}

#[test]
fn a_failed_fetch_names_its_cause_and_leaves_the_old_version() {
    let machine = Machine::new();
    machine.publish("a", "1", &["v/include/a.h"]);
    machine.publish("a", "2", &["v/include/a.h"]);
    machine.publish("a", "3", &["v/include/a.h", "v/../../outside"]);
    let old = package(&[("a==1", &[])]);
    machine.fetch(&old).unwrap();

    assert_error(machine.fetch(&package(&[("a==9", &[])])), &["pip could not download a==9"]);
    assert_error(machine.fetch(&package(&[("a==2", &["v/inclde"])])), &["a==2", "names v/inclde"]);
    assert_error(machine.fetch(&package(&[("a==3", &[])])), &["a==3", "unsafe name"]);
    assert_error(machine.fetch(&package(&[("a==1", &[]), ("A==2", &[])])), &["both a==1 and A==2"]);
    assert!(machine.locate(&old).is_ok());
    assert_eq!(machine.read("v/include/a.h").unwrap(), "a==1");
}

#[test]
fn deleted_files_and_a_damaged_download_are_mended() {
    let machine = Machine::new();
    machine.publish("a", "1", &["v/include/a.h", "v/include/b.h"]);
    let package = package(&[("a==1", &["v/include"])]);
    machine.fetch(&package).unwrap();
    fs::remove_file(machine.installed("v/include/b.h")).unwrap();
    fs::write(wheel_in(&machine.scratch.path("cache/wheels/a==1")).unwrap(), "damaged").unwrap();
    machine.fetch(&package).unwrap();
    assert_eq!(machine.read("v/include/b.h").unwrap(), "a==1");
}

#[test]
fn fetches_at_once_download_once() {
    let machine = Machine::new();
    machine.publish("a", "1", &["v/include/a.h"]);
    let (log, path) = (machine.scratch.path("log"), std::env::var("PATH").unwrap());
    let logger = format!("echo \"$3\" >> '{}'\nPATH='{path}' exec python3 \"$@\"", log.display());
    machine.scratch.script("bin/python3", &logger);
    let environment = machine.environment.clone().with("PATH", machine.scratch.path("bin"));
    let package = package(&[("a==1", &[])]);
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                fetch_in([&package], &environment).and_then(|()| machine.locate(&package)).unwrap()
            });
        }
    });
    assert_eq!(fs::read_to_string(log).unwrap().lines().filter(|word| *word == "download").count(), 1);
}

/// Runs itself again as the fetch that gets killed, once while unpacking and once while merging.
#[test]
fn a_killed_fetch_is_never_half_visible_and_the_next_one_finishes() {
    let package = package(&[("a==1", &[])]);
    if std::env::var_os("PONTOON_TEST_CHILD").is_some() {
        return fetch([&package], Target::HOST).unwrap();
    }
    let machine = Machine::new();
    let mut files: Vec<_> = (0..3000).map(|number| format!("v/include/b{number}.h")).collect();
    files.push("v/include/a.h".to_owned());
    machine.publish("a", "1", &files.iter().map(String::as_str).collect::<Vec<_>>());
    let is_whole = || files.iter().all(|file| machine.read(file).is_some_and(|text| text == "a==1"));

    for sign in ["staging/PID/unpacked/v/include/a.h", "site-packages/v/include/a.h"] {
        let mut child = (machine.environment.command(std::env::current_exe().unwrap()))
            .arg("a_killed_fetch_is_never_half_visible")
            .env("PONTOON_TEST_CHILD", "1")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let sign = machine.scratch.path("cache").join(sign.replace("PID", &child.id().to_string()));
        while !sign.exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child.kill().unwrap();
        assert_ne!(child.wait().unwrap().code(), Some(101), "the child's fetch failed");
        assert!(machine.locate(&package).is_err() || is_whole());
    }
    machine.fetch(&package).unwrap();
    assert!(machine.locate(&package).is_ok() && is_whole());
}

#[test]
fn a_missing_python_or_pip_is_named_with_the_remedy() {
    let machine = Machine::new();
    let environment = machine.environment.clone().with("PATH", machine.scratch.path("bin"));
    let fetch = || fetch_in([&package(&[("a==1", &[])])], &environment);
    assert_error(fetch(), &["neither `python3` nor `python`", "python3-pip"]);
    machine.scratch.script("bin/python3", "echo 'No module named pip' >&2; exit 1");
    assert_error(fetch(), &["bin/python3 has none", "python3-pip"]);
    assert!(fetch().unwrap_err().is_missing_pip());
}
