//! The conversation with cargo: its variables in, its directives out.

use std::path::PathBuf;

use pontoon_gen::{Error, NameLock, Preset, Result, Setup};
use pontoon_shim::cargo::{optimisation, refuse_cross_build, variable};
use pontoon_shim::watch;

use super::products::{BINDINGS, EXPORTS, Products};
use super::{cache, parents};

pub fn has_feature(part: &str) -> bool {
    std::env::var_os(format!("CARGO_FEATURE_{}", part.to_uppercase().replace('-', "_"))).is_some()
}

/// Returns the folder of the results.
pub fn build(preset: &Preset) -> Result<PathBuf> {
    refuse_cross_build()?;
    let setup = setup(preset, &variable("CARGO_PKG_NAME")?, &mut Vec::new())?;
    let (products, out) = provide(&setup, setup.label())?;
    let latest = out.with_file_name(BINDINGS);
    std::fs::copy(out.join(BINDINGS), &latest).map_err(Error::file(&latest))?;
    println!("cargo::rustc-link-search=native={}", out.display());
    products.directives.iter().for_each(|directive| println!("{directive}"));
    parents::offer(preset, &out.join(EXPORTS));
    Ok(out)
}

/// `heirs` are the presets whose parents are being looked for.
pub fn setup<'p>(preset: &'p Preset, name: &str, heirs: &mut Vec<PathBuf>) -> Result<Setup<'p>> {
    let fixed = ["PONTOON_CACHE", "LIBCLANG_PATH", "PKG_CONFIG_PATH"].map(String::from);
    watch::variables(preset.variables().into_iter().chain(fixed));
    let lock = preset.folder.join(NameLock::FILE_NAME);
    lock.exists().then(|| watch::file(&lock));
    Setup::new(preset, name, &parents::exports(preset, heirs)?, NameLock::read(&lock)?)
}

/// Puts a setup's products into a `folder` of `OUT_DIR`, and has cargo watch what they were made from.
pub fn provide(setup: &Setup, folder: &str) -> Result<(Products, PathBuf)> {
    let out = PathBuf::from(variable("OUT_DIR")?).join(folder);
    let products = cache::provide(setup, &optimisation(setup.toolchain())?, &out)?;
    watch::headers(&products.read, setup.toolchain(), products.language, &out)?;
    products.libraries.iter().for_each(|library| watch::file(library));
    Ok((products, out))
}
