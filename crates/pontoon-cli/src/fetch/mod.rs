//! `pontoon fetch`.

#[cfg(feature = "conda-forge")]
mod conda_forge;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use pontoon_gen::Preset;
use pontoon_host::libclang::{self, Libclang};
use pontoon_host::{CondaPrefix, Target};

#[cfg(feature = "conda-forge")]
use self::conda_forge::install as from_conda_forge;
use crate::{shipped, terminal};

pub const EXAMPLES: &str = "\
Examples:
  pontoon fetch torch
  pontoon fetch opencv
  pontoon fetch cuda cublas nvrtc
  pontoon fetch torch --target aarch64-unknown-linux-gnu
  pontoon fetch libclang
  pontoon fetch --preset pontoon.toml";

/// Not a preset's package, but the other thing that generating needs and Pontoon can install.
const LIBCLANG: &str = "libclang";

#[derive(Args)]
pub struct Options {
    /// A package of one of Pontoon's presets, such as cuda, nccl, opencv or torch; or libclang
    #[arg(required_unless_present = "preset")]
    package: Vec<String>,
    /// Fetch the packages of this pontoon.toml, with all its parts
    #[arg(long, value_name = "FILE")]
    preset: Option<PathBuf>,
    /// Fetch for another kind of machine, such as aarch64-unknown-linux-gnu
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
}

/// Fetches each package with what it is bound with: its preset's, its part's and those inherited.
pub fn run(options: Options) -> Result<()> {
    let target = options.target.as_deref().map_or(Ok(Target::HOST), Target::named)?;
    let mut needed = Vec::from_iter(options.preset.map(|file| Preset::read(&file, |_| true)).transpose()?);
    for name in options.package.iter().filter(|name| *name != LIBCLANG) {
        let has_package = |preset: &Preset| preset.packages().any(|package| package.0 == name);
        let preset = shipped::presets(|part| part == name)?.into_iter().find(has_package);
        needed.push(preset.ok_or_else(|| unknown(name))?);
    }
    let mut others = shipped::presets(|_| false)?;
    while let Some(at) = others.iter().position(|other| needed.iter().any(|child| inherits(child, other))) {
        needed.push(others.remove(at));
    }
    if options.package.iter().any(|name| name == LIBCLANG) {
        terminal::print(&format!("{LIBCLANG}: {}", provide_libclang()?.path.display()))?;
    }
    let packages: BTreeMap<_, _> = needed.iter().flat_map(Preset::packages).collect();
    pontoon_host::fetch(packages.values().copied(), target)?;
    for (name, package) in packages.iter().filter(|(_, package)| !package.conda.is_empty()) {
        let prefix = CondaPrefix::new(&pontoon_host::packages_dir(target)?, name, &package.conda);
        prefix.provide(|| from_conda_forge(&prefix, target))?;
    }
    // A variable or the active environment comes before the cache, and this shows it.
    for (name, package) in packages {
        let found = package
            .locate(name, target)
            .map_or_else(|why| why.to_string(), |it| it.root.display().to_string());
        terminal::print(&format!("{name}: {found}"))?;
    }
    Ok(())
}

/// One libclang reads the headers of every target.
fn provide_libclang() -> Result<Libclang> {
    if libclang::find().is_err_and(|error| error.is_missing_libclang()) {
        let prefix = libclang::conda_prefix(&pontoon_host::cache_dir()?);
        prefix.provide(|| from_conda_forge(&prefix, Target::HOST))?;
    }
    Ok(libclang::find()?)
}

#[cfg(not(feature = "conda-forge"))]
fn from_conda_forge(prefix: &CondaPrefix, _: Target) -> Result<()> {
    let specs = prefix.specs().join(" ");
    Err(anyhow!("cannot fetch {specs}: this command was built without its feature `conda-forge`"))
}

fn inherits(child: &Preset, parent: &Preset) -> bool {
    child.inherits.iter().any(|name| name.to_str() == parent.name.as_deref())
}

fn unknown(name: &str) -> anyhow::Error {
    let all = shipped::presets(|_| true).unwrap_or_default();
    let known: BTreeSet<&str> = all.iter().flat_map(Preset::packages).map(|it| it.0.as_str()).collect();
    anyhow!(
        "{name}: no preset has this package; there are {}, and {LIBCLANG}",
        Vec::from_iter(known).join(", ")
    )
}
