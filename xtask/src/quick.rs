//! `cargo xtask test --quick`: the tests that need no vendor package and end soon.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::step::{Result, cargo_command, metadata, output, run, workspace};

/// The packages in the other folders build a preset.
const FOLDERS: [&str; 2] = ["crates", "tests"];

/// The command's tests: a module for each topic.
const COMMAND_TESTS: &str = "crates/pontoon-cli/tests/command";

/// A module that has one of these builds crates with cargo. That is slow, and is how a test gets a preset.
const BUILDS_CRATES: [&str; 3] = [".cargo(", ".run_program", "env!(\"CARGO\")"];

pub fn tests() -> Result {
    let test = format!("test --all-features {}", packages()?.join(" "));
    let listing = output(&mut cargo_command(&format!("{test} --test command -- --list")))?;
    let slow = slow_tests(&listing, &workspace().join(COMMAND_TESTS))?;

    let mut command = cargo_command(&format!("{test} --tests --no-fail-fast -- --exact"));
    let result = run(command.args(slow.iter().flat_map(|name| ["--skip", name])));
    let modules: BTreeSet<_> = slow.iter().map(|name| module(name)).collect();
    eprintln!(
        "Left to `cargo xtask test`:\n  \
         the packages outside {}, doctests, clippy, Python's checks, the API check and valgrind\n  \
         the {} tests of the command whose modules build crates: {}",
        FOLDERS.map(|folder| format!("{folder}/")).join(" and "),
        slow.len(),
        Vec::from_iter(modules).join(", "),
    );
    // The error would repeat every skipped name.
    result.map_err(|_| "cargo test failed; its own message is above".into())
}

/// A `--package` option for each package in [`FOLDERS`].
fn packages() -> Result<Vec<String>> {
    let metadata = metadata()?;
    let root = Path::new(metadata["workspace_root"].as_str().ok_or("cargo names no workspace")?);
    let option = |package: &serde_json::Value| {
        let (name, manifest) = (package["name"].as_str()?, Path::new(package["manifest_path"].as_str()?));
        FOLDERS
            .iter()
            .any(|folder| manifest.starts_with(root.join(folder)))
            .then(|| format!("--package={name}"))
    };
    Ok(metadata["packages"].as_array().ok_or("cargo names no packages")?.iter().filter_map(option).collect())
}

/// The tests in a harness's `--list` whose modules, in `folder`, build crates.
fn slow_tests<'a>(listing: &'a str, folder: &Path) -> Result<Vec<&'a str>> {
    let mut slow = Vec::new();
    for name in listing.lines().filter_map(|line| line.strip_suffix(": test")) {
        let path = folder.join(module(name));
        let file = if path.is_dir() { path.join("mod.rs") } else { path.with_extension("rs") };
        let source = fs::read_to_string(&file)
            .map_err(|error| format!("cannot read {}, for the test {name}: {error}", file.display()))?;
        if BUILDS_CRATES.iter().any(|call| source.contains(call)) {
            slow.push(name);
        }
    }
    Ok(slow)
}

fn module(test: &str) -> &str {
    test.split_once("::").map_or("main", |(module, _)| module)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_chosen_package_is_a_preset() {
        let packages = packages().unwrap();
        let has = |name: &str| packages.contains(&format!("--package={name}"));
        assert!(["pontoon", "pontoon-cli", "pontoon-fixtures", "pontoon-api-check"].into_iter().all(has));
        assert!(!["pontoon-cuda", "pontoon-torch", "pontoon-demo"].into_iter().any(has));
    }

    #[test]
    fn the_tests_that_build_a_preset_or_a_crate_are_left_out() {
        let listing =
            "help::a: test\nshipped_presets::b: test\nrandom_abi::c: test\n\n3 tests, 0 benchmarks\n";
        let slow = slow_tests(listing, &workspace().join(COMMAND_TESTS)).unwrap();
        assert_eq!(slow, ["shipped_presets::b", "random_abi::c"]);
    }
}
