//! The tests of the presets that plain `cargo test` ignores.

use pontoon_host::Target;

use crate::fetch::Pontoon;
use crate::step::{Result, cargo, cargo_with};

/// Runs the tests that need a GPU. Each fails if there is none. They take turns, since a capture forbids
/// other threads to allocate. The one that needs two GPUs is run by its name.
pub fn tests() -> Result {
    cargo("test --workspace --all-features --test gpu -- --ignored --test-threads 1 --skip a_rank_that_dies")
}

/// Looks up every function of the driver and of NVML in NVIDIA's link stubs.
pub fn driver_symbols() -> Result {
    let stubs = |name, package| {
        let prefix = Pontoon::WithTheTests.environment(name, &[package])?;
        Result::Ok(prefix.join(Target::HOST.prefix_folder).join("lib/stubs").display().to_string())
    };
    // The driver's is of the release that the preset pins, and NVML's of the next.
    let driver = stubs("driver-stub", format!("cuda-driver-dev_{}=13.0", Target::HOST.conda))?;
    let nvml = stubs("nvml-stub", "cuda-nvml-dev=13.1".into())?;
    // The whole workspace is named so that cargo reuses what the other tests built.
    let variables = [("PONTOON_TEST_STUBS", &*format!("{driver}:{nvml}"))];
    cargo_with(&variables, "test --workspace --all-features --test cuda_libraries -- --ignored")
}
