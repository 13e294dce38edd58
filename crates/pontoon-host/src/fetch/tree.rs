//! The cache's merged `site-packages` folder, and the records of which wheel put what in it.
//!
//! Each project has two records. `NAME.files` lists every file that may be its, and is written before
//! any of them. `NAME.done` gives the release and the unpacked paths, and is written last.

use std::fs;
use std::path::{Path, PathBuf};

use crate::files::entries;
use crate::wheel::{Wheel, covers};

/// The folder of the records.
pub(crate) const RECORDS: &str = ".pontoon";

pub(crate) struct Tree {
    root: PathBuf,
    /// Inside the root, so that deleting the tree deletes its records.
    pub(super) records: PathBuf,
}

/// The contents of a `NAME.done`.
pub(super) struct Done {
    pub(super) release: String,
    pub(super) paths: Vec<String>,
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

    pub(super) fn done(&self, wheel: &Wheel) -> Option<Done> {
        let text = fs::read_to_string(self.record(wheel, "done")).ok()?;
        let mut lines = text.lines().map(String::from);
        Some(Done { release: lines.next()?, paths: lines.collect() })
    }

    pub(super) fn record(&self, wheel: &Wheel, extension: &str) -> PathBuf {
        self.records.join(format!("{}.{extension}", wheel.project()))
    }
}
