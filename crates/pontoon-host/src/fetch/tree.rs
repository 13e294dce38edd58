//! The cache's merged `site-packages` folder, and the records of which wheel put what in it.
//!
//! Each project has two records. `NAME.files` lists every file that may be its, and is written before
//! any of them. `NAME.done` gives the release and the unpacked paths, and is written last.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::error::Result;
use crate::files::{self, entries};
use crate::wheel::{Wheel, covers};

/// The folder of the records.
pub(crate) const RECORDS: &str = ".pontoon";

pub(crate) struct Tree {
    root: PathBuf,
    /// Inside the root, so that deleting the tree deletes its records.
    records: PathBuf,
}

/// The contents of a `NAME.done`.
struct Done {
    release: String,
    paths: Vec<String>,
}

impl Tree {
    pub(crate) fn new(cache: &Path) -> Self {
        let root = cache.join("site-packages");
        Self { records: root.join(RECORDS), root }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The pin of each wheel that is in the tree.
    pub(crate) fn releases(&self) -> Vec<String> {
        let done =
            entries(&self.records, "").into_iter().filter(|it| it.extension() == Some("done".as_ref()));
        done.filter_map(|file| Some(fs::read_to_string(file).ok()?.lines().next()?.to_owned())).collect()
    }

    /// What keeps the tree from providing this wheel, going by the records.
    pub(crate) fn lack(&self, wheel: &Wheel) -> Option<String> {
        match self.done(wheel) {
            None => Some(format!("{} has not been fetched", wheel.pin)),
            Some(done) if done.release != wheel.release() => {
                Some(format!("has {}, but the pin is {}", done.release, wheel.pin))
            }
            Some(done) if !covers(&done.paths, &wheel.unpack) => {
                Some(format!("has only {} of {}", done.paths.join(", "), wheel.pin))
            }
            Some(_) => None,
        }
    }

    /// Whether the tree provides this wheel and none of its files has been deleted since.
    pub(super) fn is_intact(&self, wheel: &Wheel) -> bool {
        self.lack(wheel).is_none() && {
            let names = listed_files(&self.record(wheel, "files"));
            !names.is_empty() && names.iter().all(|name| self.root.join(name).is_file())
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
            files::move_file(&staged.join(name), &self.root.join(name))?;
        }
        files::write_whole(&done, &[&[wheel.release()], paths].concat().join("\n"))
    }

    /// Removes a file, and the folders that this leaves empty.
    fn remove(&self, name: &str) -> Result<()> {
        let file = self.root.join(name);
        files::remove_file(&file)?;
        for folder in file.ancestors().skip(1).take_while(|folder| *folder != self.root) {
            if fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(())
    }

    fn done(&self, wheel: &Wheel) -> Option<Done> {
        let text = fs::read_to_string(self.record(wheel, "done")).ok()?;
        let mut lines = text.lines().map(String::from);
        Some(Done { release: lines.next()?, paths: lines.collect() })
    }

    fn record(&self, wheel: &Wheel, extension: &str) -> PathBuf {
        self.records.join(format!("{}.{extension}", wheel.project()))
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
