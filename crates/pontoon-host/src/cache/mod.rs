//! What Pontoon's cache holds, and how a part of it is removed while builds may be running.

#[cfg(test)]
mod tests;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;

use crate::Target;
use crate::environment::{cache_dir, packages_in};
use crate::error::{Error, IoContext};
use crate::fetch::Tree;
use crate::files::{self, entries};

const BINDINGS: &str = "bindings";
const FETCH_LOCK: &str = "fetch.lock";

/// The file of an entry of bindings that is written last. Its first line says what they are of.
pub const SEAL: &str = "seal";

/// The folder that has a folder for each set of generated bindings.
pub fn bindings_dir() -> Result<PathBuf, Error> {
    Ok(cache_dir()?.join(BINDINGS))
}

/// Waits until no other process has the entry `folder`, and counts as a use of it.
/// It is held until the file is dropped.
pub fn hold(folder: &Path) -> Result<File, Error> {
    let lock = files::lock(&folder.with_extension("lock"))?;
    // Only its owner can set a file's time, and another user's cache is no worse for an old one.
    _ = lock.set_modified(SystemTime::now());
    Ok(lock)
}

/// What an [`Item`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ItemKind {
    /// Generated code and its compiled shim.
    Bindings,
    /// All unpacked wheels.
    Packages,
    /// A wheel that is kept because only part of it is unpacked.
    Download,
    /// libclang or a vendor's package from conda-forge, with all that it needs.
    Conda,
    /// What a build or a fetch is writing, or left when it was stopped.
    Unfinished,
}

impl ItemKind {
    /// Its name in a listing.
    pub fn word(self) -> &'static str {
        match self {
            Self::Bindings => "bindings",
            Self::Packages => "packages",
            Self::Download => "download",
            Self::Conda => "conda",
            Self::Unfinished => "unfinished",
        }
    }
}

/// A part of the cache that can be removed by itself.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Item {
    /// What it is.
    pub kind: ItemKind,
    /// What it holds.
    pub name: String,
    /// Its folder.
    pub path: PathBuf,
    /// The size of its files.
    pub bytes: u64,
    /// When a build last asked for these bindings, or else when it was written: seconds since 1970.
    pub last_used: u64,
    #[serde(skip)]
    lock: PathBuf,
}

/// Everything in the cache that Pontoon put there.
pub fn items() -> Result<Vec<Item>, Error> {
    Ok(items_in(&cache_dir()?))
}

fn items_in(cache: &Path) -> Vec<Item> {
    // `PONTOON_CACHE` may name a folder that has other things too, so only a hash counts as an entry.
    let is_entry = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        name.len() == 32 && name.iter().all(u8::is_ascii_hexdigit)
    };
    let mut items: Vec<Item> =
        entries(&cache.join(BINDINGS), "").into_iter().filter(is_entry).map(Item::bindings).collect();
    items.sort_by_key(|item| std::cmp::Reverse(item.last_used));
    items.extend(Target::ALL.into_iter().flat_map(|target| fetched(&packages_in(cache, target))));
    items.retain(|item| item.path.symlink_metadata().is_ok());
    items
}

/// What has been fetched for one target.
fn fetched(cache: &Path) -> Vec<Item> {
    let mut items = Vec::new();
    let (tree, lock) = (Tree::new(cache), cache.join(FETCH_LOCK));
    // Every fetch makes its lock first.
    if lock.exists() {
        let mut add = |kind, name, path| items.push(Item::new(kind, name, path, lock.clone()));
        add(ItemKind::Packages, tree.releases().join(", "), tree.root().to_owned());
        for download in entries(&cache.join("wheels"), "") {
            add(ItemKind::Download, download.file_name().unwrap_or_default().display().to_string(), download);
        }
        add(ItemKind::Unfinished, "a fetch".into(), cache.join("staging"));
    }
    for prefix in entries(&cache.join(crate::conda_prefix::FOLDER), "") {
        let (name, lock) = (prefix.file_name().unwrap_or_default().display(), prefix.with_extension("lock"));
        if prefix.is_dir() && lock.exists() {
            items.push(Item::new(ItemKind::Conda, name.to_string(), prefix, lock));
        }
    }
    items
}

impl Item {
    fn new(kind: ItemKind, name: String, path: PathBuf, lock: PathBuf) -> Self {
        Self { kind, name, bytes: bytes(&path), last_used: modified(&path), path, lock }
    }

    fn bindings(folder: PathBuf) -> Self {
        let (seal, lock) = (std::fs::read_to_string(folder.join(SEAL)), folder.with_extension("lock"));
        let item = match seal.as_deref().ok().and_then(|text| text.lines().next()) {
            Some(name) => Self::new(ItemKind::Bindings, name.to_owned(), folder, lock),
            None => Self::new(ItemKind::Unfinished, "a build".into(), folder, lock),
        };
        Self { last_used: if item.lock.exists() { modified(&item.lock) } else { item.last_used }, ..item }
    }

    /// Whether a build or a fetch is working on it now.
    pub fn is_in_use(&self) -> Result<bool, Error> {
        Ok(self.lock.exists() && files::try_lock(&self.lock)?.is_none())
    }

    /// Removes it unless it is in use, and returns whether it did.
    pub fn remove(&self) -> Result<bool, Error> {
        let Some(_lock) = files::try_lock(&self.lock)? else { return Ok(false) };
        let is_entry = self.lock == self.path.with_extension("lock")
            && matches!(self.kind, ItemKind::Bindings | ItemKind::Unfinished);
        // The build that was writing it when it was listed has finished since.
        if is_entry
            && self.kind == ItemKind::Unfinished
            && Self::bindings(self.path.clone()).kind != self.kind
        {
            return Ok(false);
        }
        // What vouches for the rest goes first, in case this is stopped half way.
        if self.path.is_dir() {
            for record in [SEAL, crate::conda_prefix::DONE_MARKER, crate::fetch::RECORDS] {
                remove(&self.path.join(record))?;
            }
        }
        remove(&self.path)?;
        if is_entry {
            files::remove_file(&self.lock)?;
        }
        Ok(true)
    }
}

/// Removes whatever is at `path`, without following a link.
pub fn remove(path: &Path) -> Result<(), Error> {
    match path.symlink_metadata() {
        Ok(data) if data.is_dir() => files::remove_folder(path),
        Ok(_) => std::fs::remove_file(path).cannot("remove", path),
        Err(_) => Ok(()),
    }
}

fn bytes(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(data) if data.is_dir() => entries(path, "").iter().map(|entry| bytes(entry)).sum(),
        data => data.map_or(0, |data| data.len()),
    }
}

fn modified(path: &Path) -> u64 {
    let time = path.metadata().and_then(|data| data.modified()).ok();
    time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok()).map_or(0, |time| time.as_secs())
}
