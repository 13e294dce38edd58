//! What comes with Pontoon: the runtime crate and the presets, in the checkout that this command was built from.

use std::path::{Path, PathBuf};

use pontoon_gen::{Error, Preset, Result};

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is `crates/pontoon-cli`")
}

pub fn runtime() -> PathBuf {
    checkout().join("crates/pontoon")
}

fn presets() -> Vec<Preset> {
    let folders = checkout().join("presets").read_dir().into_iter().flatten().flatten();
    folders.filter_map(|folder| Preset::read(&folder.path(), |_| true).ok()).collect()
}

/// The file of the preset whose crate has this name.
pub fn preset_named(name: &Path) -> Option<PathBuf> {
    presets()
        .into_iter()
        .find(|preset| preset.name.as_deref() == name.to_str())
        .map(|preset| preset.folder.join(Preset::FILE_NAME))
}

pub fn fetch(names: &[String]) -> Result<()> {
    let presets = presets();
    let packages = || presets.iter().flat_map(Preset::packages);
    let mut wanted = Vec::new();
    for name in names {
        // A preset's name stands for the packages of all its parts, and of the presets it inherits.
        let is_asked = |preset: &&Preset| preset.folder.ends_with(name);
        let parents = presets
            .iter()
            .filter(is_asked)
            .flat_map(|preset| &preset.inherits)
            .filter_map(|parent| presets.iter().find(|it| it.name.as_deref() == parent.to_str()));
        let own = presets
            .iter()
            .filter(is_asked)
            .flat_map(Preset::packages)
            .chain(packages().filter(|package| package.0 == name));
        let inherited =
            parents.flat_map(|parent| parent.packages().filter(|package| parent.folder.ends_with(package.0)));
        let found: Vec<_> = own.chain(inherited).map(|package| package.1).collect();
        if found.is_empty() {
            let mut known: Vec<&str> = packages().map(|package| package.0.as_str()).collect();
            known.sort();
            return Err(Error::Preset {
                place: name.clone(),
                problem: format!("no preset has this package; there are {}", known.join(", ")),
            });
        }
        found.into_iter().for_each(|package| {
            if !wanted.contains(&package) {
                wanted.push(package)
            }
        });
    }
    Ok(pontoon_host::fetch(wanted)?)
}
