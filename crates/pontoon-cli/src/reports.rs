//! Reading `report.json`, and finding one.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use pontoon_gen::Error;
use pontoon_gen::report::Report;
use serde::Deserialize;

use crate::paths::children;

const FILE_NAME: &str = "report.json";
const VERSION: u32 = 1;

/// The report that `path` means: itself, or the one in that folder.
pub fn file_at(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() }
}

pub fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    let file = file_at(path);
    let bytes = pontoon_gen::limits::read(&file, pontoon_gen::limits::REPORT_BYTES)?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let unreadable = |error| anyhow!("{}: it is not a report of Pontoon's: {error}", file.display());
    let report = serde_json::from_slice::<Report>(bytes);
    // A later format may not parse as this one, and its version is the better complaint.
    let version = match &report {
        Ok(report) => report.version,
        Err(_) => serde_json::from_slice::<Versioned>(bytes).map_err(unreadable)?.version,
    };
    if version != VERSION {
        bail!(
            "{}: it has format version {version}, and this Pontoon reads version {VERSION}",
            file.display()
        );
    }
    report.map_err(unreadable)
}

/// The reports that a question asked in this folder may be about, the likeliest first: those of the
/// project, or if it has none those in the cache.
pub fn nearby() -> Result<Vec<PathBuf>> {
    let here = std::env::current_dir().map_err(Error::file("."))?;
    let crates = here.ancestors().filter(|folder| *folder == here || folder.join("Cargo.toml").is_file());
    let crates: Vec<PathBuf> = crates.map(Path::to_owned).collect();
    let targets = match std::env::var_os("CARGO_TARGET_DIR").filter(|folder| !folder.is_empty()) {
        Some(folder) => vec![folder.into()],
        None => crates.iter().map(|folder| folder.join("target")).collect(),
    };
    let built = targets.iter().flat_map(|target| build_script_outputs(target)).collect();
    let project = [newest_first(crates), newest_first(children(&here)), newest_first(built)].concat();
    if !project.is_empty() {
        return Ok(project);
    }
    Ok(pontoon_host::cache::bindings_dir().map(|folder| newest_first(children(&folder))).unwrap_or_default())
}

/// Each `[TRIPLE/]PROFILE/build/CRATE/out/NAME`.
fn build_script_outputs(target: &Path) -> Vec<PathBuf> {
    let profiles = children(target).into_iter().flat_map(|folder| [children(&folder), vec![folder]].concat());
    let crates = profiles.flat_map(|profile| children(&profile.join("build")));
    crates.flat_map(|folder| children(&folder.join("out"))).collect()
}

fn newest_first(folders: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut files: Vec<_> = folders.iter().map(|it| it.join(FILE_NAME)).filter(|it| it.is_file()).collect();
    files.sort_by_cached_key(|file| Reverse(file.metadata().and_then(|data| data.modified()).ok()));
    files
}
