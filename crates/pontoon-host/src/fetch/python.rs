//! The two jobs that a fetch gives to Python: downloading with pip, and unzipping.
//!
//! `pip download` installs nothing, so it also works where Python is "externally managed". Unzipping
//! in Python keeps a zip crate out of every user's build.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::environment::Environment;
use crate::error::{Cause, IoContext, Result};
use crate::wheel::Wheel;

/// The exit status with which `unpack.py` reports a damaged wheel.
const DAMAGED: i32 = 3;

/// A Python that has pip.
pub(super) struct Python<'a> {
    program: PathBuf,
    environment: &'a Environment,
}

pub(super) enum Unpacked {
    /// The files written, relative to the folder.
    Files(Vec<String>),
    /// The wheel is not a sound zip file, for this reason.
    Damaged(String),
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

    /// Unpacks `paths` of the wheel `file`, or all of it if there are none, into `folder`.
    pub(super) fn unpack(
        &self,
        wheel: &Wheel,
        file: &Path,
        paths: &[String],
        folder: &Path,
    ) -> Result<Unpacked> {
        let output = (self.environment.command(&self.program))
            .args(["-I", "-X", "utf8", "-c", include_str!("unpack.py")])
            .args([file, folder])
            .args(paths)
            .stdin(Stdio::null())
            .output()
            .cannot("run", &self.program)?;
        let mut reason = String::from_utf8_lossy(&output.stderr).trim().to_owned();
        if reason.is_empty() {
            reason = format!("Python ended with {}", output.status);
        }
        match output.status.code() {
            Some(0) => Ok(Unpacked::Files(
                String::from_utf8_lossy(&output.stdout).lines().map(String::from).collect(),
            )),
            Some(DAMAGED) => Ok(Unpacked::Damaged(reason)),
            _ => Err(Cause::Unpack { pin: wheel.pin.clone(), reason }.into()),
        }
    }
}
