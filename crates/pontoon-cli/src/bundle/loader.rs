//! Which file the loader takes for a library's name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use pontoon_gen::Error;
use pontoon_shim::target::Target;
use pontoon_shim::{Language, Toolchain};

use super::elf::Elf;
use super::first_use::name;

pub struct Loader {
    target: Target,
    /// What this machine's loader has found.
    loaded: BTreeMap<String, PathBuf>,
    /// Another target's cannot be run, so the folders of its compiler stand for its own.
    folders: Vec<PathBuf>,
}

impl Loader {
    /// For all that loading `root` loads.
    pub fn of(root: &Elf) -> Result<Self> {
        let target = root.target;
        if !target.is_foreign() {
            return Ok(Self { target, loaded: loaded_with(root)?, folders: Vec::new() });
        }
        let system = Toolchain::new(target, &[])?.library_folders(Language::Cxx, true)?;
        Ok(Self { target, loaded: BTreeMap::new(), folders: [search_folders(&root.path), system].concat() })
    }

    /// The file for a name that the library `user` needs.
    pub fn find(&self, name: &str, user: &Path) -> Option<PathBuf> {
        let fits = |file: &PathBuf| Elf::open(file).is_ok_and(|elf| elf.target == self.target);
        let searched = || search_folders(user).iter().chain(&self.folders).map(|it| it.join(name)).find(fits);
        self.loaded.get(name).cloned().or_else(searched)
    }
}

/// A library's own folder, then those of its search path.
pub fn search_folders(library: &Path) -> Vec<PathBuf> {
    let origin = library.parent().unwrap_or(Path::new(".")).to_string_lossy();
    let written = Elf::open(library).map(|elf| elf.search_path()).unwrap_or_default();
    let folders = ["$ORIGIN".to_owned()].into_iter().chain(written).map(|it| it.replace("$ORIGIN", &origin));
    folders.filter_map(|folder| Path::new(&folder).canonicalize().ok()).collect()
}

/// Each library that the loader finds for a file, by name. Asked this way, it runs none of their code.
fn loaded_with(file: &Elf) -> Result<BTreeMap<String, PathBuf>> {
    let mut loader = Command::new(file.platform().loader);
    loader.arg(&file.path).env("LD_TRACE_LOADED_OBJECTS", "1").env_remove("LD_PRELOAD");
    let listing = loader.output().map_err(Error::file(file.platform().loader))?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    let entries = listing.lines().filter_map(|line| Some(line.trim_start().rsplit_once(" (0x")?.0));
    let files = entries.map(|entry| PathBuf::from(entry.split_once(" => ").map_or(entry, |(_, file)| file)));
    Ok(files.map(|file| (name(&file), file)).collect())
}
