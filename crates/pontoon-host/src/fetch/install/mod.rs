//! Downloads and unpacks the wheels that the cache lacks.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::python::Python;
use super::tree::Tree;
use super::unzip::{self, Failure};
use crate::Target;
use crate::environment::Environment;
use crate::error::{Cause, Error, IoContext, Result};
use crate::files::{self, entries};
use crate::package::Package;
use crate::wheel::{Wheel, total_size};

/// Downloads the packages' wheels with pip and unpacks them into the cache, where
/// [`Package::locate`] finds them. Progress goes to standard error.
///
/// What the cache has is not downloaded again. It holds one version of each wheel, so a changed pin
/// replaces the old one. A fetch may be killed, or run twice at once.
pub fn fetch<'a>(
    packages: impl IntoIterator<Item = &'a Package>,
    target: Target,
) -> std::result::Result<(), Error> {
    fetch_in(packages, &Environment::of(target))
}

fn fetch_in<'a>(packages: impl IntoIterator<Item = &'a Package>, environment: &Environment) -> Result<()> {
    let mut wheels = distinct_wheels(packages)?;
    let cache = environment.packages_dir()?;
    let tree = Tree::new(&cache);
    // Checked before locking too, so that a full cache may be read-only.
    if wheels.iter().all(|wheel| tree.is_intact(wheel)) {
        return Ok(());
    }
    let _lock = files::lock(&cache.join("fetch.lock"))?;
    wheels.retain(|wheel| !tree.is_intact(wheel));
    if wheels.is_empty() {
        return Ok(());
    }

    let python = Python::find(environment)?;
    // A killed fetch leaves its folder, and its pip may still be writing there: so each process has
    // its own, and failing to remove another's is no reason to stop.
    let staging = cache.join("staging");
    let _ = files::remove_folder(&staging);
    let fetch = Fetch {
        python,
        tree,
        downloads: cache.join("wheels"),
        staging: staging.join(std::process::id().to_string()),
    };
    fetch.announce(&wheels);
    let result = wheels.iter().enumerate().try_for_each(|(index, wheel)| {
        eprintln!("[{}/{}] {}", index + 1, wheels.len(), wheel.pin);
        fetch.install(wheel)
    });
    let _ = files::remove_folder(&staging);
    result
}

/// One entry for each project, with the paths that any package wants from it.
fn distinct_wheels<'a>(packages: impl IntoIterator<Item = &'a Package>) -> Result<Vec<Wheel>> {
    let mut wheels = BTreeMap::<String, Wheel>::new();
    for wheel in packages.into_iter().flat_map(|package| &package.wheels) {
        let known = wheels.entry(wheel.project()).or_insert_with(|| wheel.clone());
        if known.release() != wheel.release() {
            return Err(Cause::ConflictingPins { first: known.pin.clone(), second: wheel.pin.clone() }.into());
        }
        known.unpack = union(&known.unpack, &wheel.unpack);
    }
    Ok(wheels.into_values().collect())
}

/// The paths of both lists. An empty list is the whole wheel.
fn union(first: &[String], second: &[String]) -> Vec<String> {
    if first.is_empty() || second.is_empty() {
        return Vec::new();
    }
    let mut paths = [first, second].concat();
    paths.sort();
    paths.dedup();
    paths
}

/// A fetch under way. Whoever has one holds the lock.
struct Fetch<'a> {
    python: Python<'a>,
    tree: Tree,
    downloads: PathBuf,
    staging: PathBuf,
}

impl Fetch<'_> {
    fn announce(&self, wheels: &[Wheel]) {
        let absent: Vec<_> = wheels.iter().filter(|wheel| self.kept_download(wheel).is_none()).collect();
        if !absent.is_empty() {
            let size = total_size(absent.iter().copied());
            eprintln!("Downloading {size} with pip, for {}:", self.tree.root().display());
        }
        for wheel in absent {
            eprintln!("  {:>8}  {}", total_size([wheel]), wheel.pin);
        }
    }

    fn install(&self, wheel: &Wheel) -> Result<()> {
        // Another project on this machine may need what is already unpacked.
        let paths =
            self.tree.unpacked_paths(wheel).map_or(wheel.unpack.clone(), |old| union(&old, &wheel.unpack));
        let unpacked = self.staging.join("unpacked");
        let mut kept = self.kept_download(wheel);
        let names = loop {
            let is_fresh = kept.is_none();
            let file = kept.take().map_or_else(|| self.download(wheel), Ok)?;
            eprintln!(
                "Unpacking {}",
                if paths.is_empty() { "all of it".to_owned() } else { paths.join(", ") }
            );
            files::remove_folder(&unpacked)?;
            let failure = match unzip::unpack(&file, &paths, &unpacked) {
                Ok(names) => break names,
                Err(failure) => failure,
            };
            let is_damaged = matches!(failure, Failure::Damaged(_));
            if is_damaged {
                files::remove_file(&file)?;
            }
            if is_fresh || !is_damaged {
                return Err(Cause::Unpack { pin: wheel.pin.clone(), reason: failure.to_string() }.into());
            }
            eprintln!("Downloading {} again: {failure}", total_size([wheel]));
        };
        self.tree.merge(wheel, &paths, &unpacked, &names)?;

        // Only a partly unpacked wheel is worth its space: more of it may be wanted later.
        let keep = (!paths.is_empty()).then(|| self.download_folder(wheel));
        entries(&self.downloads, &format!("{}==", wheel.project()))
            .into_iter()
            .filter(|folder| Some(folder) != keep.as_ref())
            .try_for_each(|folder| files::remove_folder(&folder))
    }

    fn download(&self, wheel: &Wheel) -> Result<PathBuf> {
        let folder = self.staging.join(wheel.release());
        fs::create_dir_all(&folder).cannot("create", &folder)?;
        self.python.download(wheel, &folder)?;
        let reason = format!("pip reported success, but left no wheel in {}", folder.display());
        let file = wheel_in(&folder).ok_or_else(|| Cause::Unpack { pin: wheel.pin.clone(), reason })?;
        let kept = self.download_folder(wheel).join(file.file_name().unwrap_or_default());
        files::move_file(&file, &kept)?;
        Ok(kept)
    }

    fn download_folder(&self, wheel: &Wheel) -> PathBuf {
        self.downloads.join(wheel.release())
    }

    fn kept_download(&self, wheel: &Wheel) -> Option<PathBuf> {
        wheel_in(&self.download_folder(wheel))
    }
}

fn wheel_in(folder: &Path) -> Option<PathBuf> {
    entries(folder, "").into_iter().find(|file| file.extension().is_some_and(|extension| extension == "whl"))
}
