//! What comes with Pontoon: the sources of the runtime, the generator and the presets.
//!
//! They are inside this program, so that it needs neither its checkout nor a registry.

mod by_hand;
mod manifest;
mod runtime;

use std::path::{Path, PathBuf};

use anyhow::Result;
use pontoon_build::pipeline::default_features;
use pontoon_gen::{Error, Preset};

pub use by_hand::{Addition, additions};
pub use runtime::{Runtime, Source};

/// Each file's path in the repository, and its contents.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// Each preset, with its crate's default parts and those that `wanted` accepts.
/// Its folder is a path in the repository.
pub fn presets(wanted: impl Fn(&str) -> bool) -> Result<Vec<Preset>> {
    let copy = tempfile::NamedTempFile::new().map_err(Error::file(std::env::temp_dir()))?;
    let mut presets = Vec::new();
    for (file, text) in FILES {
        if let Some(folder) = Path::new(file).parent().filter(|_| file.ends_with(Preset::FILE_NAME)) {
            std::fs::write(&copy, text).map_err(Error::file(&copy))?;
            let manifest = FILES.iter().find(|(other, _)| Path::new(other) == folder.join("Cargo.toml.in"));
            let usual = default_features(manifest.map_or(&[], |(_, text)| text));
            let mut preset =
                Preset::read(copy.path(), |part| wanted(part) || usual.iter().any(|it| it == part))?;
            preset.folder = folder.to_owned();
            presets.push(preset);
        }
    }
    Ok(presets)
}

/// Where in the repository the preset is whose crate has this name.
pub fn preset_folder(name: &Path) -> Result<Option<PathBuf>> {
    let is_named = |preset: &Preset| preset.name.as_deref() == name.to_str();
    Ok(presets(|_| false)?.into_iter().find(is_named).map(|preset| preset.folder))
}

/// The files of the libraries that presets say belong to the machine, as a driver does.
pub fn system_libraries() -> Vec<String> {
    let presets = FILES.iter().filter(|(file, _)| file.ends_with(Preset::FILE_NAME));
    let presets: Vec<toml::Value> = presets.filter_map(|(_, text)| toml::from_slice(text).ok()).collect();
    let tables = presets.iter().flat_map(|preset| values(preset, "parts").chain([preset]));
    let loads = tables.flat_map(|table| values(table, "load"));
    let system = loads.filter(|load| load.get("system").and_then(toml::Value::as_bool) == Some(true));
    let files = system.filter_map(|load| load.get("files")?.as_array()).flatten();
    files.filter_map(|file| Some(file.as_str()?.to_owned())).collect()
}

fn values<'t>(table: &'t toml::Value, key: &str) -> impl Iterator<Item = &'t toml::Value> + use<'t> {
    table.get(key).and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::values)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::paths::children;

    #[test]
    fn a_preset_comes_with_its_default_parts() {
        let torch = presets(|_| false).unwrap().into_iter().find(|it| it.folder.ends_with("torch")).unwrap();
        assert!(torch.link.contains(&"torch".to_owned()) && torch.inherits.is_empty());
    }

    #[test]
    fn everything_that_builds_a_shipped_crate_is_linked() {
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        let repository = here.ancestors().nth(2).unwrap();
        let crates = ["crates", "presets"].into_iter().flat_map(|folder| children(&repository.join(folder)));
        let entries: Vec<_> = crates.filter(|folder| folder != here).flat_map(|it| children(&it)).collect();
        assert!(entries.len() > 10);
        for entry in entries {
            let name = entry.strip_prefix(repository).unwrap().to_str().unwrap();
            let link = here.join("shipped").join(name.replace("Cargo.toml", "Cargo.toml.in"));
            let unneeded = ["tests", "benches", "examples", "target", "LICENSE-MIT", "LICENSE-APACHE"];
            let is_needed = !unneeded.iter().any(|it| entry.ends_with(it));
            assert!(link.exists() || !is_needed, "run: ln -sr {} {}", entry.display(), link.display());
        }
    }
}
