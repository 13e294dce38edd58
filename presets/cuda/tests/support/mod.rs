//! What the tests of the CUDA and NCCL presets share.
#![allow(dead_code, reason = "each test program uses a part")]

pub mod stand_in;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use pontoon_host::{Installation, Package};

/// A file under `presets/`.
pub fn in_presets(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

pub fn preset(name: &str) -> toml::Table {
    std::fs::read_to_string(in_presets(name).join("pontoon.toml")).unwrap().parse().unwrap()
}

/// The install that a preset, or its part of the same name, was built against.
pub fn installation(preset_name: &str, name: &str) -> Installation {
    let preset = preset(preset_name);
    let packages = if name == preset_name { &preset["packages"] } else { &preset["parts"][name]["packages"] };
    packages[name].clone().try_into::<Package>().unwrap().locate(name, Default::default()).unwrap()
}

/// The C compiler, with the real headers on its path.
pub fn c_compiler(installations: &[Installation]) -> Command {
    let mut command = Command::new(std::env::var_os("CC").unwrap_or_else(|| OsString::from("cc")));
    for folder in installations.iter().flat_map(|it| &it.include) {
        command.arg("-I").arg(folder);
    }
    command
}

/// Runs a command that must succeed, and gives what it printed.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{command:?}\n{printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

/// The entries of this crate's `report.json` that are functions.
pub fn reported_functions() -> Vec<serde_json::Value> {
    let file = Path::new(env!("OUT_DIR")).join(env!("CARGO_PKG_NAME")).join("report.json");
    let mut report: serde_json::Value = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    let all: Vec<serde_json::Value> = serde_json::from_value(report["declarations"].take()).unwrap();
    all.into_iter().filter(|it| it["kind"] == "function").collect()
}

/// The library and the symbol of each function that this crate's bindings look up.
pub fn looked_up_symbols() -> Vec<(String, String)> {
    let folder = Path::new(env!("OUT_DIR")).join(env!("CARGO_PKG_NAME"));
    let parts = folder.join("bindings").read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let texts = parts.chain([folder.join("bindings.rs")]).map(|file| std::fs::read_to_string(file).unwrap());
    let bindings: String = String::from_iter(texts).split_whitespace().collect();
    let parse = |call: &str| {
        let (library, rest) = call.split_once("libraries::")?.1.split_once(',')?;
        Some((library.to_owned(), rest.split('"').nth(1)?.to_owned()))
    };
    let mut symbols: Vec<_> =
        bindings.split("Symbol::new(").skip(1).map(|call| parse(call).unwrap()).collect();
    symbols.sort();
    symbols.dedup();
    symbols
}

/// Runs one test of this program again, in a process where no driver can be loaded even if the machine has
/// one. Says whether this is that process.
pub fn is_without_driver(test: &str) -> bool {
    if std::env::var_os("PONTOON_TEST_NO_DRIVER").is_some() {
        return true;
    }
    // The loader stops at the first file of the right name, and this one is no library.
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("libcuda.so.1"), "").unwrap();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", test]).env("PONTOON_TEST_NO_DRIVER", "1").env("LD_LIBRARY_PATH", folder.path());
    assert!(output(&mut command).contains(" 1 passed"), "there is no test `{test}`");
    false
}

/// The message of the error that `result` must be.
#[track_caller]
pub fn message<T>(result: pontoon_cuda::Result<T>) -> String {
    result.err().expect("the call should fail").to_string()
}
