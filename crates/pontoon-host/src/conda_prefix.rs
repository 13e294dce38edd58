//! The folder in the cache for one package from conda-forge, with all that it needs.

use std::path::{Path, PathBuf};

#[cfg(feature = "fetch")]
use crate::{error::Error, files};

/// The folder of the cache that has all of them.
pub(crate) const FOLDER: &str = "conda";

/// The file that is written last.
pub(crate) const DONE_MARKER: &str = ".pontoon-done";

/// A conda environment cannot be moved. So it is made in place, and counts once it lists what it was made for.
pub struct CondaPrefix {
    path: PathBuf,
    specs: Vec<String>,
}

impl CondaPrefix {
    /// The one for the package `name`, whose `conda` key has these `specs`.
    pub fn new(cache: &Path, name: &str, specs: &[String]) -> Self {
        let name = name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
        Self { path: cache.join(FOLDER).join(format!("{name}-env")), specs: specs.to_vec() }
    }

    /// Its folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The packages that it is for.
    pub fn specs(&self) -> &[String] {
        &self.specs
    }

    /// Whether all is there.
    pub fn is_complete(&self) -> bool {
        std::fs::read_to_string(self.path.join(DONE_MARKER)).is_ok_and(|specs| specs == self.specs.join("\n"))
    }

    /// Calls `install` unless all is there. That may be killed, and only one process runs it at a time.
    #[cfg(feature = "fetch")]
    pub fn provide<E: From<Error>>(&self, install: impl FnOnce() -> Result<(), E>) -> Result<(), E> {
        // Checked before locking too, so that a full cache may be read-only.
        if self.is_complete() {
            return Ok(());
        }
        let _lock = files::lock(&self.path.with_extension("lock"))?;
        if !self.is_complete() {
            files::remove_file(&self.path.join(DONE_MARKER))?;
            files::remove_folder(&self.path)?;
            install()?;
            files::write_whole(&self.path.join(DONE_MARKER), &self.specs.join("\n"))?;
        }
        Ok(())
    }
}

#[cfg(all(test, feature = "fetch"))]
mod tests {
    use super::*;
    use crate::error::Cause;

    #[test]
    fn only_a_finished_install_of_the_same_specs_counts() {
        let cache = tempfile::tempdir().unwrap();
        let prefix = |spec: &str| CondaPrefix::new(cache.path(), "../shapes", &[spec.to_owned()]);
        let leftover = prefix("shapes=1").path().join("half");
        assert!(leftover.starts_with(cache.path().join(FOLDER)));

        let stopped = prefix("shapes=1").provide(|| {
            files::write_whole(&leftover, "")?;
            Err(Error::from(Cause::NoCache))
        });
        assert!(stopped.is_err() && !prefix("shapes=1").is_complete());

        prefix("shapes=1").provide(|| Ok::<_, Error>(())).unwrap();
        assert!(prefix("shapes=1").is_complete() && !leftover.exists());
        prefix("shapes=1").provide(|| -> Result<_, Error> { panic!("it is there") }).unwrap();
        assert!(!prefix("shapes=2").is_complete());
    }
}
