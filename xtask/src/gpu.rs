//! The tests of the presets that plain `cargo test` ignores.

use std::path::PathBuf;

use pontoon_host::conda::Conda;

use crate::step::{Result, cargo, cargo_with};

/// NVIDIA's link stub of the driver, for the CUDA release that the preset pins.
const STUB_PACKAGE: &str = "cuda-driver-dev_linux-64=13.0";

/// Runs the tests that need a GPU. Each fails if there is none. They take turns, since a capture forbids
/// other threads to allocate. The one that needs two GPUs is run by its name.
pub fn tests() -> Result {
    cargo("test --workspace --all-features --test gpu -- --ignored --test-threads 1 --skip a_rank_that_dies")
}

/// Looks up every function of the driver in its link stub.
pub fn driver_symbols() -> Result {
    let Some(stub) = driver_stub()? else {
        eprintln!("Left ignored: the stub comes from conda-forge, which needs micromamba, mamba or conda.");
        return Ok(());
    };
    // The whole workspace is named so that cargo reuses what the other tests built.
    let variables = [("PONTOON_TEST_DRIVER_STUB", &*stub.to_string_lossy())];
    cargo_with(&variables, "test --workspace --all-features --test cuda_libraries -- --ignored")
}

/// The stub in the cache, installed now if need be. `None` if there is no client to install it with.
fn driver_stub() -> Result<Option<PathBuf>> {
    let prefix = pontoon_host::cache_dir()?.join("driver-stub");
    let stub = prefix.join("targets/x86_64-linux/lib/stubs/libcuda.so");
    if stub.is_file() {
        return Ok(Some(stub));
    }
    let Ok(conda) = Conda::find() else { return Ok(None) };
    if prefix.exists() {
        std::fs::remove_dir_all(&prefix)?;
    }
    conda.create(&prefix, &["--quiet", "--no-deps", STUB_PACKAGE])?;
    Ok(Some(stub))
}
