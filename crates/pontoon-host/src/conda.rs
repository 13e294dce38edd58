//! Installs packages from conda-forge. Public only for Pontoon's own set-up commands.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::environment::Environment;
use crate::error::{Cause, Error};
use crate::programs::run;

/// A conda client.
pub struct Conda {
    pub(crate) program: PathBuf,
    environment: Environment,
}

impl Conda {
    /// The first of micromamba, mamba and conda that is on the PATH.
    pub fn find() -> Result<Self, Error> {
        Self::find_in(&Environment::current())
    }

    pub(crate) fn find_in(environment: &Environment) -> Result<Self, Error> {
        let program = ["micromamba", "mamba", "conda"].into_iter().find_map(|name| environment.program(name));
        Ok(Self { program: program.ok_or(Cause::NoConda)?, environment: environment.clone() })
    }

    /// Makes an environment from these packages and options. Progress goes to standard error.
    pub fn create(&self, prefix: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<(), Error> {
        run((self.environment.command(&self.program))
            .args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(prefix)
            .args(arguments))
    }
}
