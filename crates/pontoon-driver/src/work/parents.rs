//! Finding the presets that one inherits.
//!
//! A preset's crate with a `links` key tells those that depend on it what it generated. For any other
//! parent the same is worked out again from its file, which the cache makes quick.

use std::path::{Path, PathBuf};

use pontoon_gen::{Error, Exports, Preset, Result};

use super::{cargo, json, products};

const FOLDER: &str = "PONTOON_FOLDER";
const EXPORTS: &str = "PONTOON_EXPORTS";

pub fn offer(preset: &Preset, exports: &Path) {
    if std::env::var_os("CARGO_MANIFEST_LINKS").is_some() {
        println!("cargo::metadata={FOLDER}={}", preset.folder.display());
        println!("cargo::metadata={EXPORTS}={}", exports.display());
    }
}

/// The folder and the exports of each dependency that is a preset.
fn offers() -> Result<Vec<(PathBuf, Exports)>> {
    let mut offers = Vec::new();
    for (key, folder) in std::env::vars_os() {
        let dependency =
            key.to_str().filter(|key| key.starts_with("DEP_")).and_then(|key| key.strip_suffix(FOLDER));
        if let Some(exports) =
            dependency.and_then(|dependency| std::env::var_os(format!("{dependency}{EXPORTS}")))
        {
            offers.push((folder.into(), json::read(Path::new(&exports))?));
        }
    }
    Ok(offers)
}

/// `heirs` are the presets whose parents are being looked for, to notice a cycle.
pub fn exports(preset: &Preset, heirs: &mut Vec<PathBuf>) -> Result<Vec<Exports>> {
    let offers = if preset.inherits.is_empty() { Vec::new() } else { offers()? };
    let find = |parent: &PathBuf| {
        let file = Preset::file_at(&preset.folder.join(parent)).canonicalize().ok();
        let is_offered = |(folder, exports): &&(PathBuf, Exports)| {
            file.as_deref().and_then(Path::parent) == Some(folder)
                || parent.to_string_lossy().replace('-', "_") == exports.crate_name()
        };
        match (offers.iter().find(is_offered), file) {
            (Some((_, exports)), _) => Ok(exports.clone()),
            (None, Some(file)) => regenerate(file, heirs),
            (None, None) => Err(preset.unknown_parent(parent)),
        }
    };
    preset.inherits.iter().map(find).collect()
}

fn regenerate(file: PathBuf, heirs: &mut Vec<PathBuf>) -> Result<Exports> {
    pontoon_shim::watch::file(&file);
    Preset::refuse_cycle(heirs, &file)?;
    let parent = Preset::read(&file, |_| false)?;
    let unnamed = || Error::Preset {
        place: file.display().to_string(),
        problem: "an inherited preset needs a `name`".into(),
    };
    let name = parent.name.clone().ok_or_else(unnamed)?;
    heirs.push(file);
    let setup = cargo::setup(&parent, &name, heirs)?;
    heirs.pop();
    // No preset can have a name with a dot.
    let (_, out) = cargo::provide(&setup, &format!("{name}.inherited"))?;
    json::read(&out.join(products::EXPORTS))
}
