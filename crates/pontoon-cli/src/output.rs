//! Writing a crate without harming what is there: no foreign file is replaced, and none is left half written.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use pontoon_gen::{Error, Result};
use tempfile::NamedTempFile;

/// Lists the files that Pontoon wrote, which are the only ones that it replaces or removes.
const WRITTEN: &str = ".pontoon-files";

pub struct Output {
    folder: PathBuf,
    files: BTreeMap<PathBuf, String>,
    /// A lock belongs to the user too: it was read, and only gains names.
    locks: BTreeMap<PathBuf, String>,
}

impl Output {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), files: BTreeMap::new(), locks: BTreeMap::new() }
    }

    pub fn add(&mut self, file: PathBuf, text: String) {
        self.files.insert(file, text);
    }

    pub fn add_lock(&mut self, file: PathBuf, text: String) {
        self.locks.insert(file, text);
    }

    pub fn commit(self) -> Result<()> {
        let list = self.folder.join(WRITTEN);
        let listed = std::fs::read_to_string(&list).unwrap_or_default();
        let is_inside = |line: &&str| {
            !line.is_empty() && Path::new(line).components().all(|it| matches!(it, Component::Normal(_)))
        };
        let earlier: BTreeSet<PathBuf> =
            listed.lines().filter(is_inside).map(|line| self.folder.join(line)).collect();
        if let Some(foreign) =
            self.files.keys().find(|file| file.symlink_metadata().is_ok() && !earlier.contains(*file))
        {
            return Err(Error::file(foreign)(io::Error::other(
                "Pontoon did not write this file, and will not replace it; choose another --out",
            )));
        }

        // Everything is on the disk before anything is replaced, so a full disk changes nothing.
        let changed = self
            .files
            .iter()
            .chain(&self.locks)
            .filter(|(file, text)| std::fs::read(file).ok().as_deref() != Some(text.as_bytes()));
        let staged =
            changed.map(|(file, text)| Ok((file, stage(file, text)?))).collect::<Result<Vec<_>>>()?;
        let listing = |files: BTreeSet<&PathBuf>| -> String {
            files
                .into_iter()
                .filter_map(|file| file.strip_prefix(&self.folder).ok())
                .map(|file| format!("{}\n", file.display()))
                .collect()
        };
        let last_list = stage(&list, &listing(self.files.keys().collect()))?;
        replace(&list, stage(&list, &listing(self.files.keys().chain(&earlier).collect()))?)?;
        staged.into_iter().try_for_each(|(file, staged)| replace(file, staged))?;
        for stale in earlier.iter().filter(|file| !self.files.contains_key(*file) && file.exists()) {
            std::fs::remove_file(stale).map_err(Error::file(stale))?;
        }
        replace(&list, last_list)
    }
}

fn stage(file: &Path, text: &str) -> Result<NamedTempFile> {
    let write = |folder: &Path| {
        std::fs::create_dir_all(folder)?;
        let mut staged =
            tempfile::Builder::new().permissions(PermissionsExt::from_mode(0o666)).tempfile_in(folder)?;
        staged.write_all(text.as_bytes()).map(|()| staged)
    };
    write(file.parent().unwrap_or(Path::new("."))).map_err(Error::file(file))
}

fn replace(file: &Path, staged: NamedTempFile) -> Result<()> {
    staged.persist(file).map(drop).map_err(|failed| Error::file(file)(failed.error))
}
