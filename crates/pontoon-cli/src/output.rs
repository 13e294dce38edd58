//! Writing a folder without harming what is there: no foreign file is replaced, and none is left half written.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use pontoon_gen::project::WRITTEN;
use pontoon_gen::{Error, Result};
use tempfile::TempPath;

use crate::paths::children;

/// How the name starts of a file that is not yet in its place.
const STAGED: &str = ".pontoon-staged-";

type Writer = Box<dyn Fn(&mut File) -> io::Result<()>>;

/// The files that one output wrote.
pub type Listed = BTreeSet<PathBuf>;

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

/// The sole right to write a folder. Two commands that wrote one at once would leave files of both.
pub struct Turn {
    _lock: File,
    /// What each earlier output wrote there.
    pub lists: Vec<Listed>,
}

impl Turn {
    pub fn wait(folder: &Path) -> Result<Self> {
        let lock = std::fs::create_dir_all(folder).and_then(|()| File::open(folder));
        let lock = lock.map_err(Error::file(folder))?;
        // Some network file systems cannot lock a folder, and one writer needs no lock.
        _ = lock.lock();
        let is_inside = |line: &&str| {
            !line.is_empty() && Path::new(line).components().all(|it| matches!(it, Component::Normal(_)))
        };
        let files = |list: &str| list.lines().filter(is_inside).map(|line| folder.join(line)).collect();
        let text = std::fs::read_to_string(folder.join(WRITTEN)).unwrap_or_default();
        Ok(Self { _lock: lock, lists: text.split("\n\n").map(files).collect() })
    }
}

pub struct Output {
    folder: PathBuf,
    files: BTreeMap<PathBuf, Content>,
    /// These belong to the user once they are written, as a lock or a preset does.
    unlisted: BTreeMap<PathBuf, Content>,
}

/// Writes one file of the user's, whole or not at all. A link to it stays a link.
pub fn rewrite(file: &Path, text: String) -> Result<()> {
    let (file, content) = (file.canonicalize().unwrap_or(file.to_owned()), Content::from(text));
    if holds(&file, &content) {
        return Ok(());
    }
    let staged = stage(&file, &content)?;
    if let Ok(old) = file.metadata() {
        std::fs::set_permissions(&staged, old.permissions()).map_err(Error::file(&file))?;
    }
    replace(&file, staged)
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

    /// Takes the place of all that Pontoon wrote in the folder.
    pub fn commit(self) -> Result<()> {
        let turn = Turn::wait(&self.folder)?;
        self.commit_beside(&turn, &[])
    }

    /// The same, but the files of `others`, which are some of the turn's lists, stay.
    pub fn commit_beside(self, turn: &Turn, others: &[&Listed]) -> Result<()> {
        let is_listed = |file: &PathBuf| turn.lists.iter().any(|list| list.contains(file));
        if let Some(foreign) = self.files.keys().find(|file| is_there(file) && !is_listed(file)) {
            return Err(Error::file(foreign)(io::Error::other(
                "Pontoon did not write this file, and will not replace it; choose another folder",
            )));
        }
        self.remove_leftovers();

        // Everything is on the disk before anything is replaced, so a full disk changes nothing.
        let changed = self.files.iter().chain(&self.unlisted).filter(|(file, content)| !holds(file, content));
        let staged: Vec<_> =
            changed.map(|(file, content)| Ok((file, stage(file, content)?))).collect::<Result<_>>()?;
        let own: Listed = self.files.keys().cloned().collect();
        let earlier: Listed =
            turn.lists.iter().filter(|it| !others.contains(it)).flatten().cloned().collect();
        if staged.is_empty() && earlier == own {
            return Ok(());
        }
        let list = self.folder.join(WRITTEN);
        let listing = |own: &Listed| stage(&list, &self.listing(others.iter().copied().chain([own])).into());
        let last_list = listing(&own)?;
        // If the run is killed, the next one must know both the new files and those still to remove.
        let meanwhile = earlier.iter().filter(|file| is_there(file)).chain(&own).cloned().collect();
        replace(&list, listing(&meanwhile)?)?;
        staged.into_iter().try_for_each(|(file, staged)| replace(file, staged))?;
        let is_stale = |file: &&PathBuf| is_there(file) && !others.iter().any(|list| list.contains(*file));
        for stale in earlier.difference(&own).filter(is_stale) {
            std::fs::remove_file(stale).map_err(Error::file(stale))?;
            // Only a folder that is now empty can be removed.
            _ = stale.parent().map(std::fs::remove_dir);
        }
        replace(&list, last_list)
    }

    fn listing<'l>(&self, lists: impl Iterator<Item = &'l Listed>) -> String {
        let text = |list: &Listed| {
            let names = list.iter().filter_map(|file| file.strip_prefix(&self.folder).ok());
            names.map(|name| format!("{}\n", name.display())).collect::<String>()
        };
        lists.map(text).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join("\n")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_replaces_no_file() {
        let folder = tempfile::tempdir().unwrap();
        let commit = |first: &str, second: Content| {
            let mut output = Output::new(folder.path());
            output.add(folder.path().join("a"), first.to_owned());
            output.add(folder.path().join("b"), second);
            output.commit()
        };
        commit("old", "old".to_owned().into()).unwrap();
        let full = Content::Executable(Box::new(|_| Err(io::ErrorKind::StorageFull.into())));
        assert!(commit("new", full).unwrap_err().to_string().contains("/b: "));
        assert_eq!(std::fs::read_to_string(folder.path().join("a")).unwrap(), "old");
        assert_eq!(children(folder.path()).len(), 3);
    }
}
