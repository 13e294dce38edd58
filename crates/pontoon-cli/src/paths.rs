//! Paths as they are written into files and shown to people.

use std::path::{Path, PathBuf};

pub use pontoon_gen::project::{relative, resolved};

/// The path as one word of a shell command.
pub fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), Into::into)
}

/// The entries of a folder, sorted. One that cannot be read has none.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
    paths.sort();
    paths
}
