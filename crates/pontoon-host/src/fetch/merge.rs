//! Moves a wheel's files into the tree, and tells whether they are still there.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path};

use super::tree::Tree;
use crate::error::Result;
use crate::files::{self, entries};
use crate::wheel::Wheel;

impl Tree {
    /// Whether the tree provides this wheel and none of its files has been deleted since.
    pub(super) fn is_intact(&self, wheel: &Wheel) -> bool {
        self.lack(wheel).is_none() && {
            let names = listed_files(&self.record(wheel, "files"));
            !names.is_empty() && names.iter().all(|name| self.root().join(name).is_file())
        }
    }

    /// The paths unpacked from this very release, if the tree has it.
    pub(super) fn unpacked_paths(&self, wheel: &Wheel) -> Option<Vec<String>> {
        self.done(wheel).filter(|done| done.release == wheel.release()).map(|done| done.paths)
    }

    /// Moves the files `names` in from `staged`, in place of the project's earlier ones.
    pub(super) fn merge(
        &self,
        wheel: &Wheel,
        paths: &[String],
        staged: &Path,
        names: &[String],
    ) -> Result<()> {
        let (list, done) = (self.record(wheel, "files"), self.record(wheel, "done"));
        files::remove_file(&done)?;

        // Wheels of one vendor may share a file, such as an `__init__.py`.
        let mut needed: BTreeSet<String> = names.iter().cloned().collect();
        for other in entries(&self.records, "") {
            if other != list && other.extension().is_some_and(|extension| extension == "files") {
                needed.extend(listed_files(&other));
            }
        }
        for name in listed_files(&list).difference(&needed) {
            self.remove(name)?;
        }

        files::write_whole(&list, &names.join("\n"))?;
        for name in names {
            files::move_file(&staged.join(name), &self.root().join(name))?;
        }
        files::write_whole(&done, &[&[wheel.release()], paths].concat().join("\n"))
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, name: &str) -> Result<()> {
        let file = self.root().join(name);
        files::remove_file(&file)?;
        for folder in file.ancestors().skip(1).take_while(|folder| *folder != self.root()) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// The names in a `NAME.files`. They get deleted, so a damaged record must not point outside the tree.
fn listed_files(list: &Path) -> BTreeSet<String> {
    let is_inner = |name: &&str| {
        !name.is_empty()
            && !name.contains('\0')
            && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
    };
    fs::read_to_string(list).unwrap_or_default().lines().filter(is_inner).map(String::from).collect()
}
