//! Takes packages from conda-forge, as users do: with `pontoon fetch`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use pontoon_host::CondaPrefix;

use crate::step::{Result, cargo, run, target_folder};

/// How the command is built. Cargo builds much of it again for each set of features.
#[derive(Clone, Copy)]
pub enum Pontoon {
    Alone,
    WithTheTests,
}

impl Pontoon {
    /// `pontoon fetch`, to which the packages are still to be added.
    pub fn fetch(self) -> Result<Command> {
        cargo(match self {
            Self::Alone => "build --package pontoon-cli",
            Self::WithTheTests => "test --quiet --workspace --all-features --test command --no-run",
        })?;
        let mut command = Command::new(target_folder()?.join("debug/pontoon"));
        command.arg("fetch");
        Ok(command)
    }

    /// The environment in the cache that has these packages, made now if need be.
    pub fn environment(self, name: &str, packages: &[String]) -> Result<PathBuf> {
        let prefix = CondaPrefix::new(&pontoon_host::cache_dir()?, name, packages);
        if !prefix.is_complete() {
            let mut fetch = self.fetch()?;
            let preset = target_folder()?.join(format!("{name}.toml"));
            fs::write(&preset, format!("version = 1\n[packages.{name:?}]\nconda = {packages:?}\n"))?;
            run(fetch.arg("--preset").arg(preset))?;
        }
        Ok(prefix.path().to_owned())
    }
}
