use std::fs;
use std::process::Command;

use super::*;
use crate::testing::{Scratch, assert_error, shown, succeed};

/// Lays out what Debian's two packages install. The library is empty, so it could never be loaded.
fn debian(scratch: &Scratch, major: u32) -> PathBuf {
    scratch.write(&format!("usr/lib/llvm-{major}/lib/clang/{major}/include/stddef.h"), "");
    scratch.write(&format!("usr/lib/{}/libclang-{major}.so.{major}", Target::HOST.multiarch), "")
}

/// Lays out what conda-forge installs.
fn conda(scratch: &Scratch, prefix: &str, major: u32) -> PathBuf {
    scratch.write(&format!("{prefix}/conda-meta/libclang13-{major}.1.0-default_0.json"), "");
    scratch.write(&format!("{prefix}/lib/clang/{major}/include/stddef.h"), "");
    scratch.write(&format!("{prefix}/lib/libclang.so.13"), "")
}

fn environment(scratch: &Scratch) -> Environment {
    Environment::default().with("PONTOON_CACHE", scratch.path("cache")).with("PATH", scratch.path("bin"))
}

fn find(scratch: &Scratch, environment: &Environment) -> Result<Libclang, Error> {
    find_in(environment, &system_folders(&scratch.path("usr")))
}

#[test]
fn the_newest_complete_system_copy_is_taken() {
    let scratch = Scratch::new();
    let [_, _, path] = [14, 21, 22].map(|major| debian(&scratch, major));
    scratch.write("usr/lib/x86_64-linux-gnu/libclang-23.so.23", "");
    let resource_dir = Some(scratch.path("usr/lib/llvm-22/lib/clang/22"));
    assert_eq!(find(&scratch, &environment(&scratch)).unwrap(), Libclang { path, major: 22, resource_dir });
}

#[test]
fn the_search_goes_from_variable_to_conda_to_cache_to_system() {
    let scratch = Scratch::new();
    let named = conda(&scratch, "named", 21);
    let others =
        [conda(&scratch, "conda", 22), conda(&scratch, "cache/conda/libclang-env", 23), debian(&scratch, 24)];
    scratch.write("cache/conda/libclang-env/.pontoon-done", &PACKAGES.join("\n"));
    let environment = environment(&scratch).with("CONDA_PREFIX", scratch.path("conda"));
    for value in [&named, &scratch.path("named/lib")] {
        assert_eq!(find(&scratch, &environment.clone().with("LIBCLANG_PATH", value)).unwrap().path, named);
    }
    for library in others {
        assert_eq!(find(&scratch, &environment).unwrap().path, library);
        fs::remove_file(library).unwrap();
    }
}

#[test]
fn the_error_names_old_incomplete_and_half_installed_copies() {
    let scratch = Scratch::new();
    let old = debian(&scratch, 14);
    let bare = scratch.write("usr/lib64/libclang.so.22.1.0", "");
    scratch.write("usr/lib/libclang-cpp.so.22.1", "");
    conda(&scratch, "cache/conda/libclang-env", 22);
    assert_error(
        find(&scratch, &environment(&scratch)),
        &[
            &shown(old, "libclang 14 is too old"),
            &shown(bare, "libclang 22 lacks its builtin headers"),
            &shown(scratch.path("usr/lib"), "has no libclang"),
            &shown(scratch.path("cache/conda/libclang-env"), "not installed"),
            "apt-get install",
        ],
    );
}

#[test]
fn an_unfit_variable_is_an_error() {
    let scratch = Scratch::new();
    debian(&scratch, 22);
    for (value, reason) in [
        (debian(&scratch, 14), "libclang 14 is too old"),
        (scratch.path("typo"), "does not exist"),
        (scratch.write("libclang.so", "text"), "is not a libclang that loads"),
    ] {
        let environment = environment(&scratch).with("LIBCLANG_PATH", &value);
        assert_error(find(&scratch, &environment), &["LIBCLANG_PATH is set", &shown(value, reason)]);
    }
}

#[test]
fn a_library_whose_name_hides_the_version_is_asked() {
    let scratch = Scratch::new();
    let source = scratch.write(
        "version.c",
        r#"typedef struct { const void *data; unsigned flags; } CXString;
        CXString clang_getClangVersion(void) { return (CXString){"Vendor 9 clang version 25.0.0git", 0}; }
        const char *clang_getCString(CXString string) { return string.data; }
        void clang_disposeString(CXString string) {}"#,
    );
    scratch.write("usr/local/lib/clang/25/include/stddef.h", "");
    let library = scratch.path("usr/local/lib/libclang.so.13");
    succeed(Command::new("cc").args(["-shared", "-fPIC", "-o"]).args([library, source]));
    assert_eq!(find(&scratch, &environment(&scratch)).unwrap().major, 25);
}

#[test]
fn this_machines_libclang_agrees_with_its_name() {
    let found = super::find().unwrap();
    assert_eq!(version::from_library(&found.path), Ok(found.major));
}
