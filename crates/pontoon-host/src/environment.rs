//! Environment variables, and the folders that follow from them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use pontoon_shim::target::Target;

use crate::error::{Cause, Error, Result};

/// The variables that decide where the cache is.
pub(crate) const CACHE_VARIABLES: [&str; 3] = ["PONTOON_CACHE", "XDG_CACHE_HOME", "HOME"];

/// Pontoon's cache: `PONTOON_CACHE`, else `XDG_CACHE_HOME/pontoon`, else `~/.cache/pontoon`.
///
/// The path is absolute. The folder may not exist yet.
pub fn cache_dir() -> std::result::Result<PathBuf, Error> {
    Environment::current().cache_dir()
}

/// The part of the cache that has a target's fetched packages.
pub fn packages_dir(target: Target) -> std::result::Result<PathBuf, Error> {
    Environment::of(target).packages_dir()
}

/// pkg-config, as it has to be run for a target.
pub fn pkg_config(target: Target) -> Command {
    Environment::of(target).pkg_config()
}

/// Where Pontoon keeps what cannot be deleted at will: `XDG_DATA_HOME/pontoon`, else
/// `~/.local/share/pontoon`. There is none without a home.
pub fn data_dir() -> Option<PathBuf> {
    let environment = Environment::current();
    let xdg = environment.get("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    Some(xdg.or_else(|| Some(environment.path("HOME")?.join(".local/share")))?.join("pontoon"))
}

/// Environment variables, and the target that things are wanted for. It is a value so that tests running side by side can each have their own.
#[derive(Debug, Clone, Default)]
pub(crate) struct Environment {
    variables: BTreeMap<OsString, OsString>,
    pub(crate) target: Target,
}

impl Environment {
    pub(crate) fn current() -> Self {
        Self::of(Target::HOST)
    }

    pub(crate) fn of(target: Target) -> Self {
        Self { variables: std::env::vars_os().collect(), target }
    }

    /// A command that sees these variables.
    pub(crate) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables);
        command
    }

    pub(crate) fn pkg_config(&self) -> Command {
        let mut command = self.command("pkg-config");
        // Its own folders have this machine's packages.
        if self.target.is_foreign() && self.get("PKG_CONFIG_LIBDIR").is_none() {
            let folders = format!(
                "/usr/lib/{0}/pkgconfig:/usr/{0}/lib/pkgconfig:/usr/share/pkgconfig",
                self.target.multiarch
            );
            command.env("PKG_CONFIG_LIBDIR", folders);
        }
        command
    }

    pub(crate) fn packages_dir(&self) -> Result<PathBuf> {
        Ok(packages_in(&self.cache_dir()?, self.target))
    }

    #[cfg(test)]
    pub(crate) fn with(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.insert(name.into(), value.as_ref().to_owned());
        self
    }

    /// An empty variable counts as unset, as `NAME= command` intends.
    pub(crate) fn get(&self, name: &str) -> Option<&OsStr> {
        self.variables.get(OsStr::new(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    /// The variable as an absolute path, so that it still holds in another working folder.
    pub(crate) fn path(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(|value| std::path::absolute(value).unwrap_or_else(|_| value.into()))
    }

    pub(crate) fn cache_dir(&self) -> Result<PathBuf> {
        // The XDG specification has relative paths ignored.
        let xdg = self.get("XDG_CACHE_HOME").map(Path::new).filter(|path| path.is_absolute());
        self.path("PONTOON_CACHE")
            .or_else(|| Some(xdg?.join("pontoon")))
            .or_else(|| Some(self.path("HOME")?.join(".cache/pontoon")))
            .ok_or_else(|| Cause::NoCache.into())
    }
}

pub(crate) fn packages_in(cache: &Path, target: Target) -> PathBuf {
    if target.is_foreign() { cache.join(target.triple) } else { cache.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_follows_the_most_specific_variable() {
        let home = Environment::default().with("HOME", "/home/a");
        assert_eq!(home.cache_dir().unwrap(), Path::new("/home/a/.cache/pontoon"));
        let xdg = home.with("XDG_CACHE_HOME", "/xdg");
        assert_eq!(xdg.cache_dir().unwrap(), Path::new("/xdg/pontoon"));
        assert_eq!(xdg.with("PONTOON_CACHE", "/own").cache_dir().unwrap(), Path::new("/own"));
    }

    #[test]
    fn empty_and_relative_values_do_not_misplace_the_cache() {
        let home = Environment::default().with("HOME", "/home/a").with("XDG_CACHE_HOME", "relative");
        let unset = home.clone().with("PONTOON_CACHE", "");
        assert_eq!(unset.cache_dir().unwrap(), Path::new("/home/a/.cache/pontoon"));
        assert!(home.with("PONTOON_CACHE", "here").cache_dir().unwrap().is_absolute());
    }

    #[test]
    fn without_a_home_the_error_names_the_variable_to_set() {
        let message = Environment::default().cache_dir().unwrap_err().to_string();
        assert!(message.contains("Set PONTOON_CACHE"), "{message}");
    }
}
