//! Running programs, and reading what they cost.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use crate::step::{Result, cargo_command, run, workspace};

pub struct Cost {
    /// CPU seconds, those of its children included.
    pub seconds: f64,
    pub wall_seconds: f64,
    /// The most memory that one of the processes held.
    pub peak_bytes: u64,
}

/// A place for the benchmarks' own files.
pub fn folder(name: &str) -> PathBuf {
    workspace().join("target/bench").join(name)
}

pub fn remove(folder: &Path) -> Result {
    if folder.exists() {
        std::fs::remove_dir_all(folder)?;
    }
    Ok(())
}

/// Runs a program that must succeed. Standard output is kept for the results, so its own goes to standard error.
pub fn cost(command: &mut Command) -> Result<Cost> {
    let started = Instant::now();
    let child = command
        .stdout(std::io::stderr())
        .spawn()
        .map_err(|error| format!("cannot run {command:?}: {error}"))?;
    let mut status = 0;
    // SAFETY: all zeros are a valid `rusage`, and `wait4` writes only to it and to `status`.
    let (waited, usage) = unsafe {
        let mut usage = std::mem::zeroed();
        (libc::wait4(child.id() as i32, &mut status, 0, &mut usage), usage)
    };
    if waited < 0 || status != 0 {
        return Err(format!("{command:?} failed").into());
    }
    let seconds = [usage.ru_utime, usage.ru_stime].map(|it| it.tv_sec as f64 + it.tv_usec as f64 * 1e-6);
    Ok(Cost {
        seconds: seconds.iter().sum(),
        wall_seconds: started.elapsed().as_secs_f64(),
        peak_bytes: usage.ru_maxrss as u64 * 1024,
    })
}

/// A release build into the [`folder`] named `target`.
pub fn build(target: &str, arguments: &str) -> Command {
    let mut command = cargo_command(&format!("build --release --locked {arguments}"));
    command.env("CARGO_TARGET_DIR", folder(target));
    command
}

/// What such a build made.
pub fn program(target: &str, name: &str) -> PathBuf {
    folder(target).join("release").join(name)
}

/// `pontoon bind HEADER`, with an empty output folder.
pub fn bind(header: &Path) -> Result<Command> {
    remove(&folder("bound"))?;
    let mut command = command()?;
    command.arg("bind").arg(header).arg("--out").arg(folder("bound"));
    Ok(command)
}

/// `pontoon`, optimised, with an empty cache.
pub fn command() -> Result<Command> {
    run(&mut build("cli", "--quiet --package pontoon-cli --no-default-features"))?;
    remove(&folder("bind-cache"))?;
    let mut command = Command::new(program("cli", "pontoon"));
    command.env("PONTOON_CACHE", folder("bind-cache")).env("LIBCLANG_PATH", crate::setup::libclang()?);
    Ok(command)
}
