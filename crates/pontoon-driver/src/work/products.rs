//! Generating the files that a build script needs.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use pontoon_gen::{Error, Generated, Language, NameLock, Result, Setup};
use pontoon_host::libclang::{LastWords, crash_message};
use pontoon_shim::cargo::Optimisation;
use serde::{Deserialize, Serialize};

use super::json;
use crate::{BOUND, REPORT};

pub const BINDINGS: &str = "bindings.rs";
pub const EXPORTS: &str = "exports.json";

/// What has been generated into a folder.
#[derive(Clone, Deserialize, Serialize)]
pub struct Products {
    /// The names of the files there.
    pub files: Vec<PathBuf>,
    /// The lines that make cargo link them.
    pub directives: Vec<String>,
    pub language: Language,
    /// The headers and sources that were read.
    pub read: BTreeSet<PathBuf>,
    pub libraries: Vec<PathBuf>,
}

impl Products {
    /// Every file that they were made from.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.read.iter().chain(&self.libraries)
    }
}

/// `out` has to hold nothing else of value. `place` tells these bindings from all others in a program.
pub fn make(setup: &Setup, optimisation: &Optimisation, place: &str, out: &Path) -> Result<Products> {
    // The compiler of a killed build may still be writing to that build's folder.
    let scratch = out.join(format!("scratch-{}", std::process::id()));
    fs::create_dir_all(&scratch).map_err(Error::file(&scratch))?;
    let last_words =
        LastWords::new(&format!("cargo::error={}", crash_message(&setup.header_names(), "or was killed")));
    let generated = pontoon_gen::generate(setup, &scratch, optimisation);
    drop(last_words);
    let products = generated.and_then(|generated| write(setup, generated, &optimisation.level, place, out));
    pontoon_host::cache::remove(&scratch)?;
    let mut products = products?;
    products.read.retain(|file| !file.starts_with(&scratch));
    let names = out.read_dir().and_then(|files| files.map(|file| Ok(file?.file_name().into())).collect());
    Ok(Products { files: names.map_err(Error::file(out))?, ..products })
}

fn write(setup: &Setup, generated: Generated, level: &str, place: &str, out: &Path) -> Result<Products> {
    let Generated { rust, shim, recipe, report, lock, exports, objects, libraries, headers, .. } = generated;
    let bound = report.declarations.iter().filter(|it| it.is_bound());
    let texts = [
        (BINDINGS, rust),
        (BOUND, bound.flat_map(|it| [&it.name, "\n"]).collect()),
        (REPORT, report.to_json()),
        (NameLock::FILE_NAME, lock.to_toml()),
        (EXPORTS, json::text(&exports)?),
    ];
    for (name, text) in texts.map(|(name, text)| (name.to_owned(), text)).into_iter().chain(shim) {
        fs::write(out.join(&name), text).map_err(Error::file(out.join(name)))?;
    }
    Ok(Products {
        files: Vec::new(),
        directives: pontoon_shim::package(
            &recipe,
            (setup.toolchain(), level),
            &libraries,
            &objects,
            place,
            out,
        )?,
        language: recipe.language,
        read: objects.iter().flat_map(|object| pontoon_shim::compiled_from(object)).chain(headers).collect(),
        libraries: libraries.files().cloned().collect(),
    })
}
