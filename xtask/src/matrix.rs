//! Builds and tests the presets against other versions than the pinned ones.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use pontoon_host::conda::Conda;
use serde::Deserialize;

use crate::step::{Result, cargo_with, run, step};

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
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    /// What follows `cargo test`.
    tests: String,
    #[serde(default)]
    wheels: Vec<String>,
    /// Packages of conda-forge.
    #[serde(default)]
    conda: Vec<String>,
    /// A row that has these needs no vendor's package.
    #[serde(default)]
    debian: Vec<String>,
    /// What `pontoon fetch` installs. The row's `conda` packages are then only programs for the tests.
    fetch: Option<String>,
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
    let (libclang, home) =
        (pontoon_host::libclang::install()?.path, pontoon_host::cache_dir()?.join("matrix").join(name));
    let mut paths = vec![("LIBCLANG_PATH", libclang), ("CARGO_TARGET_DIR", home.join("target"))];
    if !row.debian.is_empty() {
        let packages = Vec::from_iter(row.debian.iter().map(String::as_str));
        step(&format!("{name}: packages"), || crate::setup::debian_packages(&packages))?;
    } else if let Some(package) = &row.fetch {
        step(&format!("{name}: programs"), || install(&home, row))?;
        let (cache, command) = (home.join("cache"), format!("run --package pontoon-cli -- fetch {package}"));
        step(&format!("{name}: fetch"), || {
            cargo_with(&[("PONTOON_CACHE", &cache.to_string_lossy())], &command)
        })?;
        let inherited = env::var_os("PATH").unwrap_or_default();
        let programs =
            env::join_paths([home.join("prefix/bin")].into_iter().chain(env::split_paths(&inherited)))?;
        paths.extend([("PATH", programs.into()), ("PONTOON_CACHE", cache)]);
    } else if row.wheels.is_empty() && row.conda.is_empty() {
        step(&format!("{name}: packages"), crate::setup::part_packages)?;
    } else {
        step(&format!("{name}: packages"), || install(&home, row))?;
        let variable = if row.conda.is_empty() { "VIRTUAL_ENV" } else { "CONDA_PREFIX" };
        // With a cache of its own, a build cannot fall back on the pinned wheels.
        paths.extend([(variable, home.join("prefix")), ("PONTOON_CACHE", home.join("cache"))]);
    }
    let paths: Vec<_> = paths.iter().map(|(variable, path)| (*variable, path.to_string_lossy())).collect();
    let mut variables = OTHER_INSTALLS.map(|variable| (variable, "")).to_vec();
    variables.extend(paths.iter().map(|(variable, path)| (*variable, &**path)));
    variables.push(("CARGO_INCREMENTAL", "0"));
    step(&format!("{name}: tests"), || cargo_with(&variables, &format!("test --no-fail-fast {}", row.tests)))
}

/// Lays the packages out as an environment has them, unless that is done.
fn install(home: &Path, row: &Row) -> Result {
    let (prefix, record) = (home.join("prefix"), home.join("installed.txt"));
    let wanted = [&row.wheels[..], &row.conda].concat().join("\n");
    if fs::read_to_string(&record).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    if home.exists() {
        fs::remove_dir_all(home)?;
    }
    if row.conda.is_empty() {
        let mut pip = Command::new("python3");
        pip.args([
            "-m",
            "pip",
            "install",
            "--no-cache-dir",
            "--no-compile",
            "--only-binary=:all:",
            "--target",
        ]);
        run(pip.arg(prefix.join("lib/python3/site-packages")).args(&row.wheels))?;
    } else {
        Conda::find()?.create(&prefix, &row.conda)?;
    }
    Ok(fs::write(record, wanted)?)
}
