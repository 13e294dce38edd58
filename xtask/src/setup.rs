//! Installs what the demo and the tests need.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use pontoon_host::{Package, Target, fetch, libclang};
use serde::Deserialize;

use crate::apt;
use crate::fetch::Pontoon;
use crate::step::{Result, run, workspace};

/// The part of a `pontoon.toml` that set-up reads. The generator checks the other keys.
#[derive(Deserialize)]
struct Preset {
    #[serde(default)]
    packages: BTreeMap<String, Package>,
    #[serde(default)]
    parts: BTreeMap<String, Preset>,
}

/// The library that builds will take, fetched now if none fits.
pub fn libclang() -> Result<PathBuf> {
    if libclang::find().is_err_and(|error| error.is_missing_libclang()) {
        run(Pontoon::Alone.fetch()?.arg("libclang"))?;
    }
    Ok(libclang::find()?.path)
}

/// Fetches the presets' base packages. Those of optional parts are left until a user asks for them.
pub fn vendor_packages() -> Result {
    provide(presets()?.into_iter().flat_map(|preset| preset.packages).collect())
}

/// Fetches the packages of every optional part, which a build with all features needs.
pub fn part_packages() -> Result {
    let parts = presets()?.into_iter().flat_map(|preset| preset.parts.into_values());
    provide(parts.flat_map(|part| part.packages).collect())
}

/// Where the presets find a package.
pub fn package_root(name: &str) -> Result<PathBuf> {
    let presets = presets()?;
    let mut tables = presets.iter().flat_map(|preset| preset.parts.values().chain([preset]));
    let package =
        tables.find_map(|table| table.packages.get(name)).ok_or(format!("no preset names {name}"))?;
    Ok(package.locate(name, Target::HOST)?.root)
}

fn provide(mut packages: Vec<(String, Package)>) -> Result {
    // The tests take the others from Debian, and the matrix from conda-forge.
    packages.retain(|(_, package)| !package.wheels.is_empty());
    packages.sort_by(|(first, _), (second, _)| first.cmp(second));
    let cache = pontoon_host::cache_dir()?;
    let mut wanted = Vec::new();
    for (name, package) in &packages {
        let has_variable =
            package.env.iter().any(|name| std::env::var_os(name).is_some_and(|v| !v.is_empty()));
        match package.locate(name, Target::HOST) {
            // The user's own choice, by variable or active environment, would win over a download.
            Ok(_) if has_variable => {}
            Err(error) if has_variable => return Err(error.into()),
            Ok(found) if !found.root.starts_with(&cache) && !package.system.contains(&found.root) => {}
            _ => wanted.push(package),
        }
    }
    match fetch(wanted.iter().copied(), Target::HOST) {
        // Debian's Python comes without pip.
        Err(error) if error.is_missing_pip() => {
            apt::install(&["python3-pip"]).map_err(|apt_error| format!("{error}\n{apt_error}"))?;
            fetch(wanted, Target::HOST)?;
        }
        result => result?,
    }
    for (name, package) in &packages {
        eprintln!("{name}: {}", package.locate(name, Target::HOST)?.root.display());
    }
    Ok(())
}

fn presets() -> Result<Vec<Preset>> {
    let cannot_read =
        |path: &Path, error: &dyn std::error::Error| format!("cannot read {}: {error}", path.display());
    let (folder, mut presets) = (workspace().join("presets"), Vec::new());
    for entry in fs::read_dir(&folder).map_err(|error| cannot_read(&folder, &error))? {
        let file = entry?.path().join("pontoon.toml");
        if file.is_file() {
            let text = fs::read_to_string(&file).map_err(|error| cannot_read(&file, &error))?;
            presets.push(toml::from_str(&text).map_err(|error| cannot_read(&file, &error))?);
        }
    }
    Ok(presets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_packages_of_optional_parts_are_kept_apart() {
        let text = "version = 1\nheaders = ['a.h']\n[packages.base]\n[parts.extra.packages.extra]\n";
        let preset: Preset = toml::from_str(text).unwrap();
        assert_eq!(preset.packages.keys().collect::<Vec<_>>(), ["base"]);
        assert_eq!(preset.parts["extra"].packages.keys().collect::<Vec<_>>(), ["extra"]);
    }

    #[test]
    fn every_preset_package_can_be_recognised_and_fetched() {
        let presets = presets().unwrap();
        let tables = presets.iter().flat_map(|preset| preset.parts.values().chain([preset]));
        let packages: Vec<_> = tables.flat_map(|table| &table.packages).collect();
        assert!(!packages.is_empty());
        for (name, package) in packages {
            let has_wheels = !package.python.is_empty() && !package.wheels.is_empty();
            assert!(!package.needs.is_empty() && (has_wheels || !package.conda.is_empty()), "{name}");
        }
    }
}
