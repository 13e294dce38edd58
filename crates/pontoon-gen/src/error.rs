//! Why generation stopped. A declaration that cannot be bound is no error: it goes in the report.

use std::io;
use std::path::{Path, PathBuf};

/// A `Result` whose error is the generator's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why no bindings were made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The headers do not parse. Holds clang's messages, each with its file and line.
    #[error("{0}")]
    Header(String),
    /// A preset or a `names.lock` is wrong.
    #[error("{place}: {problem}")]
    Preset {
        /// The file, and the line where one is to blame.
        place: String,
        /// What is wrong there.
        problem: String,
    },
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// libclang could not be loaded, or crashed.
    #[error("libclang: {0}")]
    Libclang(String),
    /// A compiler, a library or the target is not as it has to be.
    #[error(transparent)]
    Shim(#[from] pontoon_shim::Error),
    /// libclang failed while it read these headers.
    #[error("{cause}\nThe headers being read: {headers}")]
    Reading {
        /// How it failed.
        cause: Box<Error>,
        /// Their names.
        headers: String,
    },
    /// libclang or a vendor's package is not installed.
    #[error(transparent)]
    Host(#[from] pontoon_host::Error),
    /// The generator broke one of its own rules.
    #[error("this is a bug in Pontoon: {0}")]
    Bug(String),
}

impl Error {
    /// Attaches a path to an I/O error, for `map_err`.
    pub fn file(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.as_ref().to_owned(), source }
    }

    /// Adds the headers to a failure of libclang's own.
    pub(crate) fn while_reading(self, headers: String) -> Self {
        match self {
            Self::Libclang(_) => Self::Reading { cause: Box::new(self), headers },
            other => other,
        }
    }

    pub(crate) fn preset(place: impl ToString, problem: impl ToString) -> Self {
        Self::Preset { place: place.to_string(), problem: problem.to_string() }
    }
}
