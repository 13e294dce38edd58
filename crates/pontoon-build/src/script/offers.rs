//! A preset's crate with a `links` key tells those that depend on it what it generated.
//!
//! For any other parent the same is worked out again from its file, which the cache makes quick.

use std::path::Path;

use pontoon_gen::{Exports, Preset, Result};

use crate::pipeline::{Known, json};

const FOLDER: &str = "PONTOON_FOLDER";
const EXPORTS: &str = "PONTOON_EXPORTS";

pub fn make(preset: &Preset, exports: &Path) {
    if std::env::var_os("CARGO_MANIFEST_LINKS").is_some() {
        println!("cargo::metadata={FOLDER}={}", preset.folder.display());
        println!("cargo::metadata={EXPORTS}={}", exports.display());
    }
}

/// The dependency that an `entry` of `inherits` means, by its crate's name or by its preset's `file`.
pub fn find(entry: &Path, file: Option<&Path>) -> Result<Option<Known>> {
    for (key, folder) in std::env::vars_os() {
        let dependency =
            key.to_str().filter(|key| key.starts_with("DEP_")).and_then(|it| it.strip_suffix(FOLDER));
        let Some(exports) = dependency.and_then(|it| std::env::var_os(format!("{it}{EXPORTS}"))) else {
            continue;
        };
        let exports: Box<Exports> = json::read(Path::new(&exports))?;
        let is_named = entry.to_string_lossy().replace('-', "_") == exports.crate_name();
        if is_named || file.and_then(Path::parent) == Some(Path::new(&folder)) {
            return Ok(Some(Known::Built(exports)));
        }
    }
    Ok(None)
}
