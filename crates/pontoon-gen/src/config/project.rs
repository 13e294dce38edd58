//! The folders that move with a generated crate. A path into them is written from the crate.

use std::path::{Component, Path, PathBuf};

/// Lists the files that Pontoon wrote into a folder, which are the only ones that it replaces or removes.
/// Where several outputs share the folder, an empty line parts their lists.
pub const WRITTEN: &str = ".pontoon-files";

/// Where a crate is being written, and what surrounds it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Project {
    /// The crate's folder, [`resolved`].
    pub folder: PathBuf,
    /// The outermost folder that holds the crate and is moved or cloned along with it, [`resolved`].
    pub root: PathBuf,
}

impl Project {
    /// The way from the crate to a path in the project. Any other path stays as it is.
    pub fn portable(&self, path: &Path) -> PathBuf {
        match resolved(path) {
            Ok(real) if path.is_absolute() && real.starts_with(&self.root) => relative(&real, &self.folder),
            _ => path.to_owned(),
        }
    }

    /// Text for people, with the project's paths starting from the crate.
    pub(crate) fn portable_text(&self, text: &str) -> String {
        let around = self.folder.ancestors().take_while(|folder| folder.starts_with(&self.root));
        around.fold(text.to_owned(), |text, folder| {
            text.replace(
                &format!("{}/", folder.display()),
                &format!("{}/", relative(folder, &self.folder).display()),
            )
        })
    }
}

/// The absolute path without links or `..`, of which the last parts need not exist yet.
pub fn resolved(path: &Path) -> std::io::Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => _ = resolved.pop(),
            _ => resolved.push(part),
        }
        resolved = resolved.canonicalize().unwrap_or(resolved);
    }
    Ok(resolved)
}

/// The innermost folder that holds both.
pub fn common_folder(first: &Path, second: &Path) -> PathBuf {
    first.components().zip(second.components()).take_while(|(a, b)| a == b).map(|(part, _)| part).collect()
}

/// The way from `folder` to `path`. Both are resolved.
pub fn relative(path: &Path, folder: &Path) -> PathBuf {
    let shared = common_folder(path, folder).components().count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf = up.chain(path.components().skip(shared)).collect();
    if way.as_os_str().is_empty() { ".".into() } else { way }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_between_two_folders() {
        let way = |path: &str, folder: &str| relative(path.as_ref(), folder.as_ref());
        assert_eq!(way("/a/b/c", "/a/d"), Path::new("../b/c"));
        assert_eq!(way("/a/b/c", "/a"), Path::new("b/c"));
        assert_eq!(way("/a", "/a"), Path::new("."));
    }

    #[test]
    fn only_paths_in_the_project_become_relative() {
        let project = Project { folder: "/p/crates/lib".into(), root: "/p".into() };
        assert_eq!(project.portable("/p/include/a.h".as_ref()), Path::new("../../include/a.h"));
        assert_eq!(project.portable_text("at /p/crates/a.h:3"), "at ../a.h:3");
        assert_eq!(project.portable("/p2/a.h".as_ref()), Path::new("/p2/a.h"));
    }
}
