//! Packages from conda-forge, through whichever client is installed.

use std::ffi::OsStr;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use crate::step::Result;

/// Makes an environment from these packages and options. Returns whether there is a client to do it.
pub fn create(prefix: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<bool> {
    for client in ["micromamba", "mamba", "conda"] {
        let status = Command::new(client)
            .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge"])
            .args(arguments)
            .arg("--prefix")
            .arg(prefix)
            .stdout(std::io::stderr())
            .status();
        match status {
            Ok(status) if status.success() => return Ok(true),
            Ok(status) => {
                return Err(format!("{client} could not fill {} ({status})", prefix.display()).into());
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(format!("cannot run {client}: {error}").into()),
        }
    }
    Ok(false)
}
