//! File operations that searching and installing share.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::error::{IoContext, Result};

/// The entries of a folder whose names start with `prefix`, sorted. A missing folder has none.
pub(crate) fn entries(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = all
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(prefix.as_bytes()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// The folders that exist, without those that are links to an earlier one (`lib64` often is).
pub(crate) fn existing_folders(folders: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = std::collections::HashSet::new();
    let is_new =
        |folder: &PathBuf| folder.canonicalize().is_ok_and(|real| real.is_dir() && seen.insert(real));
    folders.into_iter().filter(is_new).collect()
}

/// Waits for the lock on `path`, which is held until the file is dropped or the process ends.
pub(crate) fn lock(path: &Path) -> Result<File> {
    if let Some(file) = try_lock(path)? {
        return Ok(file);
    }
    eprintln!("Waiting for another process, which holds {}", path.display());
    loop {
        let file = open_lock(path)?;
        file.lock().cannot("lock", path)?;
        if is_at(&file, path) {
            return Ok(file);
        }
    }
}

/// The lock on `path`, unless another process has it.
pub(crate) fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = open_lock(path)?;
    match file.try_lock() {
        Ok(()) => Ok(is_at(&file, path).then_some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error).cannot("lock", path),
    }
}

fn open_lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    File::options().create(true).append(true).open(path).cannot("create", path)
}

/// Pruning removes a lock's file, and the lock on a removed file keeps nobody out.
fn is_at(file: &File, path: &Path) -> bool {
    matches!((file.metadata(), path.metadata()), (Ok(open), Ok(named)) if open.ino() == named.ino())
}

/// Writes all of a file or none of it. The caller holds the lock that guards `path`.
#[cfg(feature = "fetch")]
pub(crate) fn write_whole(path: &Path, text: &str) -> Result<()> {
    let mut partial = path.as_os_str().to_owned();
    partial.push(".partial");
    create_parent(path)?;
    fs::write(&partial, text).cannot("write", path)?;
    fs::rename(&partial, path).cannot("write", path)
}

/// Moves a file. One that it replaces stays intact for programs that have it open.
#[cfg(feature = "fetch")]
pub(crate) fn move_file(from: &Path, to: &Path) -> Result<()> {
    create_parent(to)?;
    fs::rename(from, to).cannot("write", to)
}

/// Removes a file, if it is there.
pub(crate) fn remove_file(path: &Path) -> Result<()> {
    unless_missing(fs::remove_file(path)).cannot("remove", path)
}

/// Removes a folder and its contents, if it is there.
pub(crate) fn remove_folder(path: &Path) -> Result<()> {
    unless_missing(fs::remove_dir_all(path)).cannot("remove", path)
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Makes the folder that `path` is in.
pub(crate) fn create_parent(path: &Path) -> Result<()> {
    path.parent().map_or(Ok(()), |parent| fs::create_dir_all(parent).cannot("create", parent))
}
