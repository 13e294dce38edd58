//! The cache that build scripts share, and `pontoon cache`.
//!
//! This test program stands in for the build script, with the generator in its own process.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use crate::project::{Project, assert_mentions, json, outcome, succeed};

const AS_BUILD_SCRIPT: &str = "PONTOON_TEST_BUILD_SCRIPT";

/// Counts the compilations of the shim, and runs the script `meanwhile` once if there is one.
const COMPILER: &str = r#"case "$*" in *shim.c*)
    echo >> compilations
    if mv meanwhile once 2>/dev/null; then . ./once; fi
esac
exec cc "$@""#;

fn project() -> Project {
    Project::with(&[
        ("pontoon.toml", "version = 1\nheaders = ['shape.h']\n"),
        ("shape.h", "#include \"inner part.h\"\nstatic inline int area(int side) { return side * side; }\n"),
        ("inner part.h", "#define SIDES 4\n"),
        ("cc.sh", COMPILER),
        ("compilations", ""),
    ])
}

fn build(project: &Project, out: &str) -> Command {
    let program = std::env::current_exe().unwrap();
    let mut script = project.command(program.to_str().unwrap(), "--nocapture --exact");
    script.arg("build_cache::an_entry_serves_until_a_header_changes").env(AS_BUILD_SCRIPT, "1");
    script.envs([("CARGO_PKG_NAME", "shape"), ("OPT_LEVEL", "0"), ("CC", "sh cc.sh")]);
    script.envs([("OUT_DIR", project.path(out)), ("PONTOON_CACHE", project.path("cache"))]);
    script.env("LIBCLANG_PATH", pontoon_host::libclang::find().unwrap().path);
    script
}

/// The bindings that a build gets, and whether it had to generate them.
fn bindings(project: &Project) -> (String, bool) {
    let before = project.read("compilations");
    succeed(&mut build(project, "out"));
    (project.read("out/shape/bindings.rs"), project.read("compilations") != before)
}

fn cache(project: &Project, arguments: &str) -> serde_json::Value {
    json(project.pontoon(&format!("cache {arguments}")).env("PONTOON_CACHE", project.path("cache")))
}

fn entry(project: &Project) -> PathBuf {
    cache(project, "list")["items"][0]["path"].as_str().unwrap().into()
}

#[test]
fn an_entry_serves_until_a_header_changes() {
    if std::env::var_os(AS_BUILD_SCRIPT).is_some() {
        pontoon_build::bind("pontoon.toml");
        return;
    }
    let project = project();
    let (first, _) = bindings(&project);
    assert_eq!(bindings(&project), (first, false));
    let watched = format!("cargo::rerun-if-changed={}", project.path("inner part.h").display());
    assert_mentions(&succeed(&mut build(&project, "out")), &[&watched]);

    project.write("inner part.h", "#define SIDES 5\n");
    assert_mentions(&bindings(&project).0, &["SIDES: i32 = 5"]);
}

#[test]
fn a_header_that_is_saved_during_a_build_is_read_by_the_next() {
    let project = project();
    project.write("meanwhile", "echo '#define SIDES 6' > 'inner part.h'");
    assert_mentions(&bindings(&project).0, &["SIDES: i32 = 4"]);
    assert_mentions(&bindings(&project).0, &["SIDES: i32 = 6"]);
}

#[test]
fn damage_to_any_file_of_an_entry_is_mended() {
    let project = project();
    let (sound, _) = bindings(&project);
    let entry = entry(&project);
    for file in fs::read_dir(&entry).unwrap().map(|file| file.unwrap().path()).collect::<Vec<_>>() {
        // Still valid JSON, where it was JSON.
        fs::write(&file, [fs::read(&file).unwrap(), b" ".into()].concat()).unwrap();
        assert_eq!(bindings(&project), (sound.clone(), true), "{}", file.display());
    }
    fs::remove_dir_all(&entry).unwrap();
    fs::write(&entry, "a file in the folder's place").unwrap();
    assert_eq!(bindings(&project), (sound, true));
}

#[test]
fn builds_at_once_generate_once() {
    let project = project();
    project.write("meanwhile", "sleep 0.5");
    let start = |out| build(&project, out).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    assert!(["a", "b", "c"].map(start).iter_mut().all(|build| build.wait().unwrap().success()));
    assert_eq!(project.read("compilations"), "\n");
    assert!(
        ["b", "c"]
            .iter()
            .all(|out| project.read(&format!("{out}/shape/bindings.rs"))
                == project.read("a/shape/bindings.rs"))
    );
}

#[test]
fn a_build_that_dies_says_why_and_harms_no_other() {
    let project = project();
    project.write("meanwhile", "kill -KILL $PPID");
    let (status, printed) = outcome(&mut build(&project, "out"));
    assert_eq!(status, None);
    assert_mentions(&printed, &["cargo::error=libclang crashed", "or was killed", "shape.h"]);
    assert_eq!(cache(&project, "list")["items"][0]["kind"], "unfinished");
    assert_mentions(&bindings(&project).0, &["fn area"]);
}

#[test]
fn pruning_takes_what_is_old_and_leaves_packages_unless_asked() {
    let project = project();
    bindings(&project);
    project.write("cache/fetch.lock", "");
    project.write("cache/site-packages/toll/toll.h", "12345");
    let removed = |arguments: &str| -> Vec<String> {
        let pruned = cache(&project, &format!("prune {arguments}"));
        pruned["removed"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["kind"].as_str().unwrap().to_owned())
            .collect()
    };
    assert_eq!(cache(&project, "list")["items"][0]["name"], "shape at -O3");
    assert!(removed("").is_empty());

    let lock = File::open(entry(&project).with_extension("lock")).unwrap();
    let age = || lock.set_modified(SystemTime::now() - Duration::from_secs(31 * 24 * 3600)).unwrap();
    age();
    assert_eq!(removed("--dry-run"), ["bindings"]);
    assert!(!bindings(&project).1 && removed("").is_empty());
    age();
    assert_eq!(removed(""), ["bindings"]);
    assert_eq!(cache(&project, "list")["bytes"], 5);
    assert_eq!(removed("--packages"), ["packages"]);
    assert!(bindings(&project).1);
}

#[test]
fn a_header_that_appears_or_a_new_include_path_is_never_missed() {
    let project = project();
    let header = "#include <size.h>\n#define SHOWN SIZE\n#define NAME <extra.h>\n#if __has_include(NAME)\n#define EXTRA 1\n#endif\n";
    project.write("shape.h", header);
    project.write("pontoon.toml", "version = 1\nheaders = ['shape.h']\ninclude = ['first']\n");
    let with_path = |folder: &str| {
        succeed(build(&project, "out").env("CPATH", project.path(folder)));
        project.read("out/shape/bindings.rs")
    };
    for (folder, size) in [("one", 1), ("two", 2), ("first", 3)] {
        project.write(&format!("{folder}/size.h"), format!("#define SIZE {size}\n"));
        let searched = if folder == "first" { "two" } else { folder };
        assert_mentions(&with_path(searched), &[&format!("SHOWN: i32 = {size}")]);
    }
    project.write("two/extra.h", "");
    assert_mentions(&with_path("two"), &["EXTRA: i32 = 1"]);
}

#[test]
fn a_cache_that_cannot_be_written_costs_only_time() {
    let project = project();
    succeed(build(&project, "out").env("PONTOON_CACHE", "/dev/null/cache"));
    assert_mentions(&project.read("out/shape/bindings.rs"), &["SIDES: i32 = 4"]);

    // This one fails only when the results are to be stored.
    project.write("meanwhile", "rm -r cache; touch cache");
    assert_mentions(&bindings(&project).0, &["SIDES: i32 = 4"]);
}

#[test]
fn each_target_has_its_own_entry() {
    let project = project();
    project.write("inner part.h", "#define SIDES ((char)-1 < 0)\n");
    let arm = [("TARGET", "aarch64-unknown-linux-gnu"), ("TARGET_CC", "aarch64-linux-gnu-gcc")];
    for (variables, value) in [(&[][..], "= 1"), (&arm, "= 0"), (&[], "= 1")] {
        succeed(build(&project, "out").env("HOST", "x86_64-unknown-linux-gnu").envs(variables.to_vec()));
        assert_mentions(&project.read("out/shape/bindings.rs"), &[&format!("SIDES: i32 {value}")]);
    }
    assert_eq!(project.read("compilations"), "\n");
}

#[test]
fn a_build_for_an_unknown_target_is_refused() {
    let project = project();
    let targets = [("HOST", "x86_64-unknown-linux-gnu"), ("TARGET", "aarch64-apple-darwin")];
    let (status, printed) = outcome(build(&project, "out").envs(targets));
    assert_eq!(status, Some(1));
    assert_mentions(&printed, &["cargo::error=", "aarch64-apple-darwin", "not yet macOS"]);
}

#[test]
fn the_command_uses_the_cache_too() {
    let project = project();
    project.write("shape.h", "static inline int area(int side) { return side * side; }\n");
    let compilations = || {
        let mut bind = project.pontoon("bind --preset pontoon.toml --out out");
        succeed(bind.env("CC", "sh cc.sh").env("PONTOON_CACHE", project.path("cache")));
        project.read("compilations").len()
    };
    assert_eq!((compilations(), compilations()), (1, 1));
    project.write("shape.h", "static inline int area(int side) { return side; }\n");
    assert_eq!(compilations(), 2);
}

#[test]
fn only_a_command_of_the_same_source_takes_over_the_work() {
    let project = project();
    let with_command = |script: &str| {
        project.write("bin/pontoon", format!("#!/bin/sh\n{script}\n"));
        succeed(&mut project.command("chmod", "+x bin/pontoon"));
        let path = format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap());
        outcome(build(&project, "out").env("PATH", path))
    };
    let real = env!("CARGO_BIN_EXE_pontoon");
    // The flag shows who has done the work.
    project.write("inner part.h", "#ifdef MARK\n#define SIDES 5\n#else\n#define SIDES 4\n#endif\n");
    for (script, sides) in [
        (format!("CFLAGS=-DMARK exec {real} \"$@\""), 5),
        (format!("shift 3; CFLAGS=-DMARK exec {real} build-script -- other \"$@\""), 4),
        ("exit 2".to_owned(), 4),
    ] {
        assert_mentions(&with_command(&script).1, &["cargo::rustc-link-lib=static"]);
        assert_mentions(&project.read("out/shape/bindings.rs"), &[&format!("SIDES: i32 = {sides}")]);
    }
    project.write("inner part.h", "\nint broken(;\n");
    let (status, printed) = with_command(&format!("exec {real} \"$@\""));
    assert_eq!(status, Some(1));
    assert_mentions(&printed, &["cargo::error=", "inner part.h:2:"]);
}

#[test]
fn a_script_and_the_command_inherit_the_same_parts() {
    let parent = "version = 1\nheaders = ['base.h']\n[parts.usual]\nheaders = ['usual.h']\n[parts.rare]\nheaders = ['rare.h']\n";
    let project = project();
    for (file, text) in [
        ("base/pontoon.toml", parent),
        (
            "base/Cargo.toml",
            "package.name = 'base'\n[features]\ndefault = ['usual']\nusual = []\nrare = []\n",
        ),
        ("base/build.rs", ""),
        ("base/base.h", ""),
        ("base/usual.h", "struct usual { int x; };\n"),
        ("base/rare.h", "struct rare { int x; };\n"),
        (
            "shape.h",
            "#include \"base/usual.h\"\n#include \"base/rare.h\"\nvoid take(struct usual *, struct rare *);\n",
        ),
        ("pontoon.toml", "version = 1\nheaders = ['shape.h']\ninherits = ['base']\n"),
    ] {
        project.write(file, text);
    }
    succeed(&mut project.pontoon("bind --preset pontoon.toml --out crate"));
    for rust in [bindings(&project).0, project.read("crate/src/bindings.rs")] {
        assert!(rust.contains("::base::usual") && rust.contains("pub struct rare"), "{rust}");
    }
}
