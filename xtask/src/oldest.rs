//! The oldest Rust that the crates name.

use std::path::PathBuf;
use std::process::Command;

use pontoon_host::Target;

use crate::fetch::Pontoon;
use crate::step::{Result, run, target_folder, workspace};

const VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

/// The folder of its programs. It is conda-forge's, so that no rustup is needed, and can build for every target.
fn programs(pontoon: Pontoon) -> Result<PathBuf> {
    let foreign = Target::ALL.into_iter().filter(|target| target.is_foreign());
    let libraries = foreign.map(|target| format!("rust-std-{}={VERSION}", target.triple));
    let packages = Vec::from_iter([format!("rust={VERSION}")].into_iter().chain(libraries));
    Ok(pontoon.environment("oldest-rust", &packages)?.join("bin"))
}

/// Its cargo, in the workspace. Only cargo and rustc are taken from there, so the system's compilers stay.
pub fn cargo(pontoon: Pontoon) -> Result<Command> {
    let programs = programs(pontoon)?;
    let mut command = Command::new(programs.join("cargo"));
    command.current_dir(workspace()).env_remove("CARGO");
    command.envs([("RUSTC", programs.join("rustc")), ("RUSTDOC", programs.join("rustdoc"))]);
    Ok(command)
}

/// Checks the crates, and what the generator makes of the fixtures. libtorch and OpenCV have rows in the matrix.
pub fn check() -> Result {
    let packages = ["pontoon", "pontoon-cli", "pontoon-fixtures", "pontoon-nccl", "pontoon-torch-derive"];
    let mut command = cargo(Pontoon::WithTheTests)?;
    // What fetches from conda-forge needs a newer Rust.
    command
        .args(["check", "--locked", "--no-default-features", "--target-dir"])
        .arg(target_folder()?.join("oldest"));
    run(command.args(packages.map(|name| format!("--package={name}"))).env("CARGO_INCREMENTAL", "0"))
}
