//! Pontoon's own folders, vendors' packages, and the libraries that belong to the machine.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::Result;
use pontoon_gen::Preset;
use pontoon_host::{Package, Target};

use super::{Check, Finding};
use crate::shipped::{self, Runtime};

pub fn checks(preset: Option<&Preset>) -> Result<Vec<Check>> {
    let runtime = match Runtime::new(None)? {
        Runtime::Registry => Ok("cargo's registry".to_owned()),
        shared => shared.folder().map(|it| it.display().to_string()).map_err(|why| why.to_string()),
    };
    let mut checks = vec![Check::required("cache", cache()), Check::optional("runtime", runtime)];
    if let Some(preset) = preset {
        checks.extend(preset.packages().map(|(name, package)| Check::required(name, located(name, package))));
        return Ok(checks);
    }
    let presets = shipped::presets(|_| true)?;
    let packages: BTreeMap<_, _> = presets.iter().flat_map(Preset::packages).collect();
    checks.extend(packages.into_iter().map(|(name, package)| {
        // Most people want few of these. Every place searched is worth listing once a variable names one.
        let is_asked_for =
            package.env.iter().any(|name| std::env::var_os(name).is_some_and(|it| !it.is_empty()));
        let variable = package.env.first().map(|variable| format!(", or set {variable}")).unwrap_or_default();
        let brief = |why| {
            if is_asked_for { why } else { format!("To use it, run `pontoon fetch {name}`{variable}.") }
        };
        Check::optional(name, located(name, package).map_err(brief))
    }));
    checks.extend(shipped::system_libraries().iter().map(|file| Check::optional(file, system_library(file))));
    Ok(checks)
}

fn located(name: &str, package: &Package) -> Finding {
    package
        .locate(name, Target::HOST)
        .map(|found| found.root.display().to_string())
        .map_err(|why| why.to_string())
}

fn cache() -> Finding {
    let cache = pontoon_host::cache_dir().map_err(|why| why.to_string())?;
    let existing = cache.ancestors().find(|folder| folder.exists()).unwrap_or(&cache);
    match tempfile::tempfile_in(existing) {
        Ok(_) => Ok(cache.display().to_string()),
        Err(why) => {
            Err(format!("cannot write to {}: {why}\nSet PONTOON_CACHE to another folder.", cache.display()))
        }
    }
}

/// Where the loader would find it. It is not loaded, since a broken driver can hang.
fn system_library(file: &str) -> Finding {
    let variable = std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let mut named = std::env::split_paths(&variable).map(|folder| folder.join(file));
    let registered = || {
        let listing = pontoon_shim::output(Command::new("/sbin/ldconfig").arg("-p")).ok()?;
        let line = listing.lines().find(|line| line.split_whitespace().next() == Some(file))?;
        Some(line.split_once(" => ")?.1.to_owned())
    };
    let found = named.find(|path| path.is_file()).map(|path| path.display().to_string()).or_else(registered);
    found.ok_or_else(|| "It comes with a driver. Programs build and start without it.".to_owned())
}
