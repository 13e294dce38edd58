//! Runs named, timed steps.

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::Instant;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Prints the step's name, does its work, and prints how long that took.
pub fn step(name: &str, work: impl FnOnce() -> Result) -> Result {
    eprintln!("==> {name}");
    let start = Instant::now();
    let result = work();
    let outcome = if result.is_ok() { "done in" } else { "FAILED after" };
    eprintln!("==> {name}: {outcome} {:.1} s", start.elapsed().as_secs_f64());
    result
}

/// Runs cargo in the workspace, with arguments separated by spaces.
pub fn cargo(arguments: &str) -> Result {
    cargo_with(&[], arguments)
}

/// [`cargo`], with more environment variables.
pub fn cargo_with(variables: &[(&str, &str)], arguments: &str) -> Result {
    run(cargo_command(arguments).envs(variables.iter().copied()))
}

/// The command that [`cargo`] runs.
pub fn cargo_command(arguments: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split_whitespace()).current_dir(workspace());
    command
}

/// The root of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is a folder of the workspace")
}

/// What cargo knows of the workspace's own packages.
pub fn metadata() -> Result<serde_json::Value> {
    Ok(serde_json::from_str(&output(&mut cargo_command("metadata --no-deps --format-version 1"))?)?)
}

/// Where cargo builds, wherever the user has put that.
pub fn target_folder() -> Result<PathBuf> {
    Ok(metadata()?["target_directory"].as_str().ok_or("cargo names no target folder")?.into())
}

/// Runs a program that must succeed.
pub fn run(command: &mut Command) -> Result {
    output(command.stdin(Stdio::inherit()).stdout(Stdio::inherit())).map(drop)
}

/// The standard output of a program that must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let Output { status, stdout, .. } = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("cannot run {program}: {error}"))?;
    if status.success() {
        Ok(String::from_utf8(stdout)?)
    } else {
        Err(format!("{command:?} failed ({status})").into())
    }
}
