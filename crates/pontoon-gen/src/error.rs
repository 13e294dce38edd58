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
    /// A compiler or another program could not be run, or failed.
    #[error("`{program}` {problem}")]
    Tool {
        /// The program.
        program: String,
        /// What happened.
        problem: String,
    },
    /// A library to link against is not installed.
    #[error("cannot find the library `{name}`; searched {searched}")]
    Library {
        /// The name as the linker takes it.
        name: String,
        /// The folders searched.
        searched: String,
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

    pub(crate) fn preset(place: impl ToString, problem: impl ToString) -> Self {
        Self::Preset { place: place.to_string(), problem: problem.to_string() }
    }
}
