//! Installs Debian packages. Public only for Pontoon's own set-up commands.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::environment::Environment;
use crate::error::{Cause, Error, Result};
use crate::programs::run;

// SAFETY: `geteuid` takes nothing, cannot fail, and returns a `uid_t`, which is 32 bits on Linux.
unsafe extern "C" {
    safe fn geteuid() -> u32;
}

/// Installs those of the packages that are missing, through sudo unless the user is root.
pub fn install_missing(packages: &[&str]) -> std::result::Result<(), Error> {
    let environment = Environment::current();
    let missing: Vec<_> = packages.iter().copied().filter(|name| !is_installed(&environment, name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let apt = Apt::new(&environment)
        .map_err(|reason| Cause::AptUnavailable { packages: missing.join(", "), reason })?;
    apt.update();
    apt.install(&missing)
}

fn is_installed(environment: &Environment, package: &str) -> bool {
    let mut query = environment.command(Path::new("dpkg-query"));
    let output = query.args(["--show", "--showformat=${db:Status-Status}\n", package]).output();
    output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).lines().any(|line| line == "installed"))
}

pub(crate) struct Apt<'a> {
    environment: &'a Environment,
    apt_get: PathBuf,
    sudo: Option<PathBuf>,
}

impl<'a> Apt<'a> {
    /// Fails with the reason why apt cannot be used.
    pub(crate) fn new(environment: &'a Environment) -> std::result::Result<Self, &'static str> {
        let apt_get = environment.program("apt-get").ok_or("apt-get is not on the PATH")?;
        let sudo = if geteuid() == 0 {
            None
        } else {
            Some(environment.program("sudo").ok_or("apt-get needs root and sudo is not on the PATH")?)
        };
        Ok(Self { environment, apt_get, sudo })
    }

    /// Refreshes the package lists, which a fresh machine lacks. One broken source makes apt-get fail
    /// though the others serve, so only the install's own failure counts.
    pub(crate) fn update(&self) {
        eprintln!("Updating apt's package lists{}", if self.sudo.is_some() { ", with sudo" } else { "" });
        if let Err(error) = run(self.apt_get().args(["update", "-qq"])) {
            eprintln!("warning: {error}");
        }
    }

    /// The packages on offer whose names start with `prefix`.
    pub(crate) fn available(&self, prefix: &str) -> Vec<String> {
        let output = self.environment.command(Path::new("apt-cache")).args(["pkgnames", prefix]).output();
        let names = output.map(|output| output.stdout).unwrap_or_default();
        String::from_utf8_lossy(&names).lines().map(String::from).collect()
    }

    /// apt-get itself says how much it will download, and shows the progress.
    pub(crate) fn install(&self, packages: &[&str]) -> Result<()> {
        eprintln!("Installing with apt: {}", packages.join(" "));
        let options = ["--yes", "--no-install-recommends", "--no-remove", "-o", "DPkg::Lock::Timeout=300"];
        run(self.apt_get().arg("install").args(options).args(packages))
    }

    fn apt_get(&self) -> Command {
        let mut command = self.environment.command(self.sudo.as_ref().unwrap_or(&self.apt_get));
        if self.sudo.is_some() {
            command.arg(&self.apt_get);
        }
        command.env("DEBIAN_FRONTEND", "noninteractive");
        command
    }
}
