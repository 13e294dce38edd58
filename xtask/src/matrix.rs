//! Builds and tests the CUDA and NCCL presets against other versions than the pinned ones.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::step::{Result, cargo_with, step};

const TESTS: &str =
    "test -p pontoon-cuda -p pontoon-nccl -p pontoon-gpu --all-features --no-fail-fast --tests";

/// Each of these could win over the wheels under test. An empty one counts as unset.
const OTHER_INSTALLS: [&str; 5] = ["CUDA_HOME", "CUDA_PATH", "CUDNN_HOME", "NCCL_HOME", "CONDA_PREFIX"];

/// Runs the row of `matrix.toml` that has this name, or else every row.
pub fn run(only: Option<&str>) -> Result {
    let rows: BTreeMap<String, Vec<String>> = toml::from_str(include_str!("../matrix.toml"))?;
    if let Some(name) = only.filter(|name| !rows.contains_key(*name)) {
        let known: Vec<&str> = rows.keys().map(String::as_str).collect();
        return Err(format!("the matrix has no row `{name}`; it has {}", known.join(", ")).into());
    }
    let libclang = pontoon_host::libclang::install()?.path;
    for (name, pins) in rows.iter().filter(|(name, _)| only.is_none_or(|only| only == *name)) {
        let prefix = pontoon_host::cache_dir()?.join("matrix").join(name);
        step(&format!("{name}: wheels"), || install(&prefix, pins))?;
        // With a cache of its own, a build cannot fall back on the pinned wheels.
        let paths = [
            ("VIRTUAL_ENV", &prefix),
            ("PONTOON_CACHE", &prefix.join("cache")),
            ("LIBCLANG_PATH", &libclang),
        ];
        let paths = paths.map(|(variable, path)| (variable, path.to_string_lossy()));
        let mut variables = OTHER_INSTALLS.map(|variable| (variable, "")).to_vec();
        variables.extend(paths.iter().map(|(variable, path)| (*variable, &**path)));
        step(&format!("{name}: tests"), || cargo_with(&variables, TESTS))?;
    }
    Ok(())
}

/// Lays the wheels out as a virtual environment has them, unless that is done.
fn install(prefix: &Path, pins: &[String]) -> Result {
    let (record, wanted) = (prefix.join("installed.txt"), pins.join("\n"));
    if fs::read_to_string(&record).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    if prefix.exists() {
        fs::remove_dir_all(prefix)?;
    }
    let status = Command::new("python3")
        .args(["-m", "pip", "install", "--no-deps", "--no-cache-dir", "--no-compile", "--only-binary=:all:"])
        .arg("--target")
        .arg(prefix.join("lib/python3/site-packages"))
        .args(pins)
        .status()
        .map_err(|error| format!("cannot run python3: {error}"))?;
    if !status.success() {
        return Err(format!("pip could not install the wheels ({status})").into());
    }
    Ok(fs::write(record, wanted)?)
}
