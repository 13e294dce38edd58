//! What a build script gets back.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::pipeline;

/// Bindings that have been generated and linked.
#[derive(Clone)]
pub struct Bindings {
    report: PathBuf,
    /// `None` for an outline.
    names: Option<String>,
}

impl Bindings {
    pub(crate) fn read(folder: &Path) -> Result<Self, String> {
        let file = folder.join(pipeline::BOUND);
        let names = std::fs::read_to_string(&file).map_err(|why| format!("{}: {why}", file.display()))?;
        Ok(Self { names: Some(names), ..Self::outline(folder) })
    }

    pub(crate) fn outline(folder: &Path) -> Self {
        Self { report: folder.join(pipeline::REPORT), names: None }
    }

    /// Whether a declaration with this qualified C or C++ name is bound. A build script can set a `cfg` by it,
    /// for what only some versions of a library have. On docs.rs every name counts as bound, so that the docs show all.
    pub fn contains(&self, name: &str) -> bool {
        self.names.as_ref().is_none_or(|names| names.lines().any(|bound| bound == name))
    }

    /// The file `report.json`, which says what became of every declaration. On docs.rs it is not written.
    pub fn report_path(&self) -> &Path {
        &self.report
    }
}

impl fmt::Debug for Bindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bindings").field("report", &self.report).finish_non_exhaustive()
    }
}

/// Why there are no bindings. Its text names the cause and the place.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// The result of generating.
pub type Result<T, E = Error> = std::result::Result<T, E>;
