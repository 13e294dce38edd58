//! Installs Debian packages.

use std::path::Path;
use std::process::Command;

use crate::step::{Result, run};

/// Installs those of the packages that are missing, through sudo unless the user is root.
pub fn install(packages: &[&str]) -> Result {
    // Other systems name their packages differently; there, a test that lacks one says so by failing.
    if !Path::new("/etc/debian_version").exists() {
        eprintln!("This is not Debian. Install the equivalents of: {}", packages.join(" "));
        return Ok(());
    }
    let missing = Vec::from_iter(packages.iter().filter(|name| !is_installed(name)));
    if missing.is_empty() {
        return Ok(());
    }
    // One broken source makes this fail though the others serve, so only the install's own failure counts.
    if let Err(error) = run(apt_get().args(["update", "-qq"])) {
        eprintln!("warning: {error}");
    }
    let options = ["--yes", "--no-install-recommends", "--no-remove", "-o", "DPkg::Lock::Timeout=300"];
    run(apt_get().arg("install").args(options).args(missing))
}

fn is_installed(package: &str) -> bool {
    let output =
        Command::new("dpkg-query").args(["--show", "--showformat=${db:Status-Status}\n", package]).output();
    output.is_ok_and(|output| String::from_utf8_lossy(&output.stdout).lines().any(|line| line == "installed"))
}

fn apt_get() -> Command {
    // SAFETY: `geteuid` takes nothing, and cannot fail.
    let mut command = Command::new(if unsafe { libc::geteuid() } == 0 { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    command
}
