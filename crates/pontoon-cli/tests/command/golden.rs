//! The generator's output for every fixture of `tests/bindings`, as it was last reviewed.
//!
//! `cargo xtask golden` writes it again, and `git diff` then shows what a change to the generator does.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::project::{succeed, workspace};

const UPDATE: &str = "PONTOON_UPDATE_GOLDEN";

/// What is kept of a crate. A fixture has the C or the C++ files.
const KEPT: [&str; 6] =
    ["src/bindings.rs", "report.json", "shim/shim.c", "shim/shim.cpp", "shim/facts.c", "shim/facts.cpp"];

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Compilers word their errors differently.
fn without_messages(text: &str) -> String {
    let cut = |line: &str| match line.split_once("does not compile: ") {
        Some((start, _)) => format!("{start}does not compile\",\n"),
        None => format!("{line}\n"),
    };
    text.lines().map(cut).collect()
}

/// The kept files of a fixture, by their places in the folder `golden`.
fn generate(fixture: &Path) -> Vec<(PathBuf, String)> {
    // A copy, because a lock is written beside the preset. Its place stays the same, for the cache's sake.
    let name = Path::new(fixture.file_name().unwrap());
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("golden").join(name);
    _ = fs::remove_dir_all(&copy);
    fs::create_dir_all(&copy).unwrap();
    entries(fixture)
        .iter()
        .for_each(|file| _ = fs::copy(file, copy.join(file.file_name().unwrap())).unwrap());

    let mut bind = Command::new(env!("CARGO_BIN_EXE_pontoon"));
    bind.args(["bind", "--preset", ".", "--out", "out"]).current_dir(&copy);
    pontoon_shim::Toolchain::variables()
        .iter()
        .filter(|name| name.contains("FLAGS"))
        .for_each(|it| _ = bind.env_remove(it));
    succeed(&mut bind);
    let kept = KEPT.iter().filter_map(|file| {
        let text = fs::read_to_string(copy.join("out").join(file)).ok()?;
        Some((name.join(Path::new(file).file_name()?), without_messages(&text)))
    });
    kept.collect()
}

#[test]
fn the_output_is_as_it_was_reviewed() {
    let groups = ["corpus", "features"].map(|group| entries(&workspace().join("tests/bindings").join(group)));
    let made: BTreeMap<PathBuf, String> = std::thread::scope(|scope| {
        let threads = groups
            .each_ref()
            .map(|group| scope.spawn(|| Vec::from_iter(group.iter().flat_map(|it| generate(it)))));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let golden = workspace().join("tests/bindings/golden");
    if std::env::var_os(UPDATE).is_some() {
        _ = fs::remove_dir_all(&golden);
        for (file, text) in &made {
            fs::create_dir_all(golden.join(file).parent().unwrap()).unwrap();
            fs::write(golden.join(file), text).unwrap();
        }
    }
    let files = entries(&golden).into_iter().flat_map(|folder| entries(&folder));
    let known: BTreeMap<PathBuf, String> = files
        .map(|file| (file.strip_prefix(&golden).unwrap().into(), fs::read_to_string(file).unwrap()))
        .collect();
    let changed =
        Vec::from_iter(made.keys().chain(known.keys()).filter(|file| made.get(*file) != known.get(*file)));
    assert!(made.len() >= 24 * 4);
    assert!(changed.is_empty(), "run `cargo xtask golden`, and review the diff of {changed:#?}");
}
