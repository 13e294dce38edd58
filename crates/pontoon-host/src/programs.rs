//! Finds and runs the programs that install things.

use std::ffi::OsStr;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::environment::Environment;
use crate::error::{Cause, IoContext, Result};

impl Environment {
    /// Every program of this name on the PATH, in order.
    pub(crate) fn programs(&self, name: &str) -> Vec<PathBuf> {
        let is_program = |file: &PathBuf| {
            file.metadata().is_ok_and(|data| data.is_file() && data.permissions().mode() & 0o111 != 0)
        };
        let folders = self.get("PATH").into_iter().flat_map(std::env::split_paths);
        folders.map(|folder| folder.join(name)).filter(is_program).collect()
    }

    pub(crate) fn program(&self, name: &str) -> Option<PathBuf> {
        self.programs(name).into_iter().next()
    }

    /// A command that sees these variables.
    pub(crate) fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.0);
        command
    }
}

/// Runs a command to its end. Its output is progress, so it goes to standard error.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    let status = command.stdout(io::stderr()).status().cannot("run", command.get_program())?;
    if status.success() {
        return Ok(());
    }
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let command = words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ");
    Err(Cause::Command { command, status }.into())
}
