//! Downloads wheels with pip.
//!
//! `pip download` installs nothing, so it also works where Python is "externally managed".

use std::io;
use std::path::{Path, PathBuf};

use crate::environment::Environment;
use crate::error::{Cause, IoContext, Result};
use crate::wheel::Wheel;

/// A Python that has pip.
pub(super) struct Python<'a> {
    program: PathBuf,
    environment: &'a Environment,
}

impl<'a> Python<'a> {
    /// The first Python on the PATH that has pip. An active virtual environment often has none.
    pub(super) fn find(environment: &'a Environment) -> Result<Self> {
        let programs = [environment.programs("python3"), environment.programs("python")].concat();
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
        let status = (self.environment.command(&self.program))
            .args(["-m", "pip", "download", "--no-deps", "--only-binary=:all:"])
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
