//! Writing a folder without harming what is there: no foreign file is replaced, and none is left half written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use pontoon_gen::{Error, Result};
use tempfile::TempPath;

use crate::paths::children;

/// Lists the files that Pontoon wrote, which are the only ones that it replaces or removes.
pub const WRITTEN: &str = ".pontoon-files";

/// How the name starts of a file that is not yet in its place.
const STAGED: &str = ".pontoon-staged-";

type Writer = Box<dyn Fn(&mut File) -> io::Result<()>>;

pub enum Content {
    Bytes(Vec<u8>),
    /// An executable file, too large to hold in memory, that this function writes.
    Executable(Writer),
    /// A symbolic link to this path.
    Link(PathBuf),
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Bytes(text.into_bytes())
    }
}

pub struct Output {
    folder: PathBuf,
    files: BTreeMap<PathBuf, Content>,
    /// These belong to the user once they are written, as a lock or a preset does.
    unlisted: BTreeMap<PathBuf, Content>,
}

impl Output {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), files: BTreeMap::new(), unlisted: BTreeMap::new() }
    }

    pub fn add(&mut self, file: PathBuf, content: impl Into<Content>) {
        self.files.insert(file, content.into());
    }

    pub fn add_unlisted(&mut self, file: PathBuf, text: String) {
        self.unlisted.insert(file, text.into());
    }

    pub fn commit(self) -> Result<()> {
        let _turn = self.wait_for_turn().map_err(Error::file(&self.folder))?;
        let list = self.folder.join(WRITTEN);
        let listed = std::fs::read_to_string(&list).unwrap_or_default();
        let is_inside = |line: &&str| {
            !line.is_empty() && Path::new(line).components().all(|it| matches!(it, Component::Normal(_)))
        };
        let earlier: BTreeSet<PathBuf> =
            listed.lines().filter(is_inside).map(|line| self.folder.join(line)).collect();
        if let Some(foreign) = self.files.keys().find(|file| is_there(file) && !earlier.contains(*file)) {
            return Err(Error::file(foreign)(io::Error::other(
                "Pontoon did not write this file, and will not replace it; choose another folder",
            )));
        }
        self.remove_leftovers();

        // Everything is on the disk before anything is replaced, so a full disk changes nothing.
        let changed = self.files.iter().chain(&self.unlisted).filter(|(file, content)| !holds(file, content));
        let staged: Vec<_> =
            changed.map(|(file, content)| Ok((file, stage(file, content)?))).collect::<Result<_>>()?;
        if staged.is_empty() && earlier.iter().eq(self.files.keys()) {
            return Ok(());
        }
        let listing = |files: BTreeSet<&PathBuf>| {
            let names = files.into_iter().filter_map(|file| file.strip_prefix(&self.folder).ok());
            stage(&list, &names.map(|name| format!("{}\n", name.display())).collect::<String>().into())
        };
        let last_list = listing(self.files.keys().collect())?;
        replace(&list, listing(self.files.keys().chain(&earlier).collect())?)?;
        staged.into_iter().try_for_each(|(file, staged)| replace(file, staged))?;
        for stale in earlier.iter().filter(|file| !self.files.contains_key(*file) && is_there(file)) {
            std::fs::remove_file(stale).map_err(Error::file(stale))?;
        }
        replace(&list, last_list)
    }

    /// Two commands that wrote one folder at once would leave files of both.
    fn wait_for_turn(&self) -> io::Result<File> {
        std::fs::create_dir_all(&self.folder)?;
        let folder = File::open(&self.folder)?;
        // Some network file systems cannot lock a folder, and one writer needs no lock.
        _ = folder.lock();
        Ok(folder)
    }

    /// Removes what a killed run had staged.
    fn remove_leftovers(&self) {
        let folders: BTreeSet<&Path> = self.files.keys().filter_map(|file| file.parent()).collect();
        for file in folders.into_iter().flat_map(children) {
            if file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(STAGED.as_bytes())) {
                _ = std::fs::remove_file(file);
            }
        }
    }
}

fn is_there(file: &Path) -> bool {
    file.symlink_metadata().is_ok()
}

/// A file that is left alone keeps its time, so cargo does not build it again.
fn holds(file: &Path, content: &Content) -> bool {
    matches!(content, Content::Bytes(bytes) if std::fs::read(file).is_ok_and(|old| old == *bytes))
}

fn stage(file: &Path, content: &Content) -> Result<TempPath> {
    let write = |folder: &Path| {
        std::fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        let mode = if matches!(content, Content::Executable(_)) { 0o777 } else { 0o666 };
        builder.prefix(STAGED).permissions(PermissionsExt::from_mode(mode));
        let fill = |write: &dyn Fn(&mut File) -> io::Result<()>| {
            let (mut open, path) = builder.tempfile_in(folder)?.into_parts();
            write(&mut open).map(|()| path)
        };
        match content {
            Content::Bytes(bytes) => fill(&|open| open.write_all(bytes)),
            Content::Executable(write) => fill(write),
            Content::Link(target) => {
                Ok(builder.make_in(folder, |path| std::os::unix::fs::symlink(target, path))?.into_temp_path())
            }
        }
    };
    write(file.parent().unwrap_or(Path::new("."))).map_err(Error::file(file))
}

fn replace(file: &Path, staged: TempPath) -> Result<()> {
    staged.persist(file).map_err(|failed| Error::file(file)(failed.error))
}
