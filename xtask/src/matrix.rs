//! The slow tests: other versions than the pinned ones, other targets and other compilers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde::Deserialize;

use crate::fetch::Pontoon;
use crate::step::{Result, cargo_command, run, step};
use crate::{apt, oldest, setup};

/// Each of these could win over the install under test. An empty one counts as unset.
const OTHER_INSTALLS: [&str; 8] = [
    "CUDA_HOME",
    "CUDA_PATH",
    "CUDNN_HOME",
    "NCCL_HOME",
    "LIBTORCH",
    "OPENCV_HOME",
    "CONDA_PREFIX",
    "VIRTUAL_ENV",
];

/// A table of `matrix.toml`. With no packages, it tests the pinned ones.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Row {
    /// What follows `cargo test`.
    tests: String,
    /// The same for further runs.
    more_tests: Vec<String>,
    wheels: Vec<String>,
    /// Packages of conda-forge.
    conda: Vec<String>,
    /// A row that has these needs no vendor's package, but what it fetches.
    debian: Vec<String>,
    /// What follows `pontoon fetch`. The row's `conda` packages are then only programs for the tests.
    fetch: Option<String>,
    /// Whether it takes the oldest Rust, which can build for the other targets.
    oldest_rust: bool,
    /// Variables for the tests.
    env: BTreeMap<String, String>,
}

/// Runs the row of `matrix.toml` that has this name, or else every row.
pub fn run_rows(only: Option<&str>) -> Result {
    let rows: BTreeMap<String, Row> = toml::from_str(include_str!("../matrix.toml"))?;
    if let Some(name) = only.filter(|name| !rows.contains_key(*name)) {
        let known: Vec<&str> = rows.keys().map(String::as_str).collect();
        return Err(format!("the matrix has no row `{name}`; it has {}", known.join(", ")).into());
    }
    let mut chosen = rows.iter().filter(|(name, _)| only.is_none_or(|only| only == *name));
    chosen.try_for_each(|(name, row)| run_row(name, row))
}

fn run_row(name: &str, row: &Row) -> Result {
    let home = pontoon_host::cache_dir()?.join("matrix").join(name);
    let mut paths = vec![("LIBCLANG_PATH", setup::libclang()?), ("CARGO_TARGET_DIR", home.join("target"))];
    step(&format!("{name}: packages"), || install(name, row, &home).map(|more| paths.extend(more)))?;
    for tests in [&row.tests].into_iter().chain(&row.more_tests) {
        let mut cargo = if row.oldest_rust { oldest::cargo(Pontoon::Alone)? } else { cargo_command("") };
        cargo.args(["test", "--no-fail-fast"]).args(tests.split_whitespace()).env("CARGO_INCREMENTAL", "0");
        cargo.envs(OTHER_INSTALLS.map(|variable| (variable, ""))).envs(paths.clone()).envs(&row.env);
        step(&format!("{name}: tests"), || run(&mut cargo))?;
    }
    Ok(())
}

/// Returns the variables that lead to what it has installed.
fn install(name: &str, row: &Row, home: &Path) -> Result<Vec<(&'static str, PathBuf)>> {
    apt::install(&Vec::from_iter(row.debian.iter().map(String::as_str)))?;
    let conda = (!row.conda.is_empty()).then(|| Pontoon::Alone.environment(name, &row.conda)).transpose()?;
    // With a cache of its own, a build cannot fall back on the pinned wheels.
    let cache = ("PONTOON_CACHE", home.join("cache"));
    Ok(match (&row.fetch, conda) {
        (Some(packages), programs) => {
            run(Pontoon::Alone.fetch()?.args(packages.split_whitespace()).env(cache.0, &cache.1))?;
            let inherited = env::var_os("PATH").unwrap_or_default();
            let folders = programs.map(|it| it.join("bin")).into_iter().chain(env::split_paths(&inherited));
            vec![cache, ("PATH", env::join_paths(folders)?.into())]
        }
        (None, Some(prefix)) => vec![cache, ("CONDA_PREFIX", prefix)],
        (None, None) if !row.wheels.is_empty() => {
            vec![cache, ("VIRTUAL_ENV", environment(home, &row.wheels)?)]
        }
        (None, None) if row.debian.is_empty() => setup::part_packages().map(|()| Vec::new())?,
        (None, None) => Vec::new(),
    })
}

/// Lays the wheels out as a virtual environment has them, unless that is done.
fn environment(home: &Path, wheels: &[String]) -> Result<PathBuf> {
    let (prefix, record, wanted) = (home.join("prefix"), home.join("installed.txt"), wheels.join("\n"));
    if fs::read_to_string(&record).is_ok_and(|installed| installed == wanted) {
        return Ok(prefix);
    }
    if home.exists() {
        fs::remove_dir_all(home)?;
    }
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--no-cache-dir", "--no-compile", "--only-binary=:all:", "--target"]);
    run(pip.arg(prefix.join("lib/python3/site-packages")).args(wheels))?;
    fs::write(record, wanted)?;
    Ok(prefix)
}
