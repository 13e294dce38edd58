//! Where a generated crate takes the runtime and the presets from.
//!
//! Crates that are used together have to name the same place, or each gets its own `pontoon::Error`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pontoon_gen::Error;
use pontoon_gen::project::WRITTEN;
use xxhash_rust::xxh3::Xxh3;

use super::{FILES, manifest};
use crate::output::{Content, Output};
use crate::paths;

/// The runtime's place in the repository.
const RUNTIME: &str = "crates/pontoon";
/// Cargo's name for its usual registry, as the value of `--runtime`.
const REGISTRY: &str = "crates-io";
const MANIFEST: &str = "Cargo.toml.in";

/// How a manifest names a dependency.
pub enum Source {
    Absolute(PathBuf),
    /// A folder that moves with the crate.
    Relative(PathBuf),
    Git(String),
    Registry,
}

pub enum Runtime {
    /// The place that every crate on this machine shares.
    Shared,
    Folder(PathBuf),
    Git(String),
    Registry,
}

impl Runtime {
    /// The value of `--runtime`.
    pub fn new(option: Option<&str>) -> Result<Self> {
        Ok(match option {
            None if is_from_registry() => Self::Registry,
            None => Self::Shared,
            Some(folder) if Self::is_folder(folder) => {
                Self::Folder(paths::resolved(folder.as_ref()).map_err(Error::file(folder))?)
            }
            Some(REGISTRY) => Self::Registry,
            Some(url) => Self::Git(url.to_owned()),
        })
    }

    pub fn is_folder(option: &str) -> bool {
        option != REGISTRY && !option.contains("://")
    }

    /// The folder with the sources, which may not be written yet.
    pub fn folder(&self) -> Result<PathBuf> {
        if let Self::Folder(folder) = self {
            return Ok(folder.clone());
        }
        let copy =
            || Some(pontoon_host::data_dir()?.join(format!("{}-{}", env!("CARGO_PKG_VERSION"), hash())));
        checkout().or_else(copy).context(
            "cannot tell where to keep Pontoon's runtime, because HOME is not set. \
             Set XDG_DATA_HOME, or name a folder with --runtime.",
        )
    }

    /// The runtime, and the crate that a generated build script calls.
    pub fn sources(&self) -> Result<[Source; 2]> {
        Ok([self.source(Path::new(RUNTIME))?, self.source(Path::new("crates/pontoon-shim"))?])
    }

    /// How to depend on the crate that is at `place` in the repository.
    pub fn source(&self, place: &Path) -> Result<Source> {
        Ok(match self {
            Self::Shared => Source::Absolute(self.folder()?.join(place)),
            Self::Folder(folder) => Source::Relative(folder.join(place)),
            Self::Git(url) => Source::Git(url.clone()),
            Self::Registry => Source::Registry,
        })
    }

    /// Writes or mends the copy of the sources, and returns its folder. A checkout is left as it is.
    pub fn provide(&self) -> Result<PathBuf> {
        let folder = self.folder()?;
        if is_checkout(&folder) {
            return Ok(folder);
        }
        let root = FILES.iter().find(|file| file.0 == MANIFEST).context("no workspace was embedded")?.1;
        let (mut output, build) = (Output::new(&folder), hash());
        for (name, bytes) in FILES.iter().filter(|file| file.0 != MANIFEST) {
            match name.strip_suffix(MANIFEST).map(Path::new) {
                Some(member) => {
                    let text = manifest::standalone(bytes, member, root, &build)?;
                    output.add(folder.join(member).join("Cargo.toml"), text);
                }
                None => output.add(folder.join(name), Content::Bytes(bytes.to_vec())),
            }
        }
        output.commit()?;
        Ok(folder)
    }
}

/// The checkout that this command was built from, so that its owner can use its crates by path too.
/// One that cargo made for `install --git` does not count, because cargo deletes those.
fn checkout() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2)?;
    (is_checkout(folder) && !folder.join(".cargo-ok").exists()).then(|| folder.to_owned())
}

/// Then `cargo add` takes the presets from there, and they have to share their runtime with generated crates.
fn is_from_registry() -> bool {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).is_some_and(|it| it.ends_with("registry/src"))
}

fn is_checkout(folder: &Path) -> bool {
    folder.join(RUNTIME).join("Cargo.toml").is_file() && !folder.join(WRITTEN).exists()
}

/// Tells builds of one version apart.
fn hash() -> String {
    let mut hasher = Xxh3::new();
    FILES
        .iter()
        .for_each(|(name, bytes)| [name.as_bytes(), bytes].into_iter().for_each(|it| hasher.update(it)));
    format!("{:08x}", hasher.digest() >> 32)
}
