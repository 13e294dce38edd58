//! What comes with Pontoon: the runtime crate and the presets, in the checkout that this command was built from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use pontoon_gen::{Error, Preset, Result};

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("this crate is `crates/pontoon-cli`")
}

pub fn runtime() -> PathBuf {
    checkout().join("crates/pontoon")
}

/// Each preset, with the parts that `wanted` accepts.
fn presets(wanted: impl Fn(&str) -> bool) -> Vec<Preset> {
    let folders = checkout().join("presets").read_dir().into_iter().flatten().flatten();
    folders.filter_map(|folder| Preset::read(&folder.path(), &wanted).ok()).collect()
}

fn named(name: &Path) -> Option<Preset> {
    presets(|_| false).into_iter().find(|preset| preset.name.as_deref() == name.to_str())
}

/// The file of the preset whose crate has this name.
pub fn preset_named(name: &Path) -> Option<PathBuf> {
    named(name).map(|preset| preset.folder.join(Preset::FILE_NAME))
}

/// Fetches each package with what it is bound with: its preset's, its part's and those inherited.
pub fn fetch(names: &[String]) -> Result<()> {
    let mut needed = Vec::new();
    for name in names {
        let has_package = |preset: &Preset| preset.packages().any(|package| package.0 == name);
        let preset =
            presets(|part| part == name).into_iter().find(has_package).ok_or_else(|| unknown(name))?;
        needed.extend(preset.inherits.iter().filter_map(|parent| named(parent)));
        needed.push(preset);
    }
    let packages: BTreeMap<_, _> = needed.iter().flat_map(Preset::packages).collect();
    Ok(pontoon_host::fetch(packages.into_values())?)
}

fn unknown(name: &str) -> Error {
    let all = presets(|_| true);
    let known: BTreeSet<&str> =
        all.iter().flat_map(Preset::packages).map(|package| package.0.as_str()).collect();
    let problem = format!("no preset has this package; there are {}", Vec::from_iter(known).join(", "));
    Error::Preset { place: name.to_owned(), problem }
}
