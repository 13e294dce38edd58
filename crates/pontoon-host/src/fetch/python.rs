//! Downloads wheels with pip.
//!
//! `pip download` installs nothing, so it also works where Python is "externally managed".

use std::io;
use std::ops::RangeInclusive;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::environment::Environment;
use crate::error::{Cause, IoContext, Result};
use crate::wheel::Wheel;

/// The minor versions of glibc 2 that another target's wheels may need. pip can only tell this machine's.
const GLIBC: RangeInclusive<u32> = 17..=34;

/// A Python that has pip.
pub(super) struct Python<'a> {
    program: PathBuf,
    environment: &'a Environment,
}

impl<'a> Python<'a> {
    /// The first Python on the PATH that has pip. An active virtual environment often has none.
    pub(super) fn find(environment: &'a Environment) -> Result<Self> {
        let programs = [on_path(environment, "python3"), on_path(environment, "python")].concat();
        let has_pip = |program: &&PathBuf| {
            let check = environment.command(program).args(["-m", "pip", "--version"]).output();
            check.is_ok_and(|output| output.status.success())
        };
        match (programs.iter().find(has_pip), programs.first()) {
            (Some(program), _) => Ok(Self { program: program.clone(), environment }),
            (None, Some(python)) => Err(Cause::NoPip { python: python.clone() }.into()),
            (None, None) => Err(Cause::NoPython.into()),
        }
    }

    /// Downloads the wheel into `folder`, with the user's own pip settings for the index and proxy.
    pub(super) fn download(&self, wheel: &Wheel, folder: &Path) -> Result<()> {
        let target = self.environment.target;
        let tags = GLIBC.rev().map(|minor| format!("_2_{minor}")).chain(["2014".into()]);
        let platforms = tags.map(|tag| format!("--platform=manylinux{tag}_{}", target.processor()));
        let status = (self.environment.command(&self.program))
            .args(["-m", "pip", "download", "--no-deps", "--only-binary=:all:"])
            .args(platforms.filter(|_| target.is_foreign()))
            // pip's cache would hold a second copy of a very large file.
            .args(["--no-cache-dir", "--disable-pip-version-check", "--dest"])
            .arg(folder)
            .arg(&wheel.pin)
            // /tmp may be small, and what a killed pip leaves here gets cleared.
            .env("TMPDIR", folder)
            .stdout(io::stderr())
            .status()
            .cannot("run", &self.program)?;
        if status.success() { Ok(()) } else { Err(Cause::Download { pin: wheel.pin.clone(), status }.into()) }
    }
}

/// Every program of this name on the PATH, in order.
fn on_path(environment: &Environment, name: &str) -> Vec<PathBuf> {
    let is_program = |file: &PathBuf| {
        file.metadata().is_ok_and(|data| data.is_file() && data.permissions().mode() & 0o111 != 0)
    };
    let folders = environment.get("PATH").into_iter().flat_map(std::env::split_paths);
    folders.map(|folder| folder.join(name)).filter(is_program).collect()
}
