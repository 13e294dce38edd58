//! The crate's error. Each message gives the cause, the places searched and a remedy.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
#[cfg(feature = "fetch")]
use std::process::ExitStatus;

/// Why something could not be found or installed. The message says what to do about it.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(pub(crate) Box<Cause>);

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Whether fetching libclang is the remedy, which it is not for a wrong `LIBCLANG_PATH`.
    #[doc(hidden)]
    pub fn is_missing_libclang(&self) -> bool {
        matches!(*self.0, Cause::NoLibclang { .. })
    }

    /// Whether installing pip is the remedy.
    #[cfg(feature = "fetch")]
    #[doc(hidden)]
    pub fn is_missing_pip(&self) -> bool {
        matches!(*self.0, Cause::NoPip { .. })
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self(Box::new(cause))
    }
}

const LIBCLANG_REMEDY: &str = "Run `pontoon fetch libclang`, or on Debian \
    `apt-get install libclang1-22 libclang-common-22-dev`, or set LIBCLANG_PATH to a copy.";

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("cannot tell where Pontoon's cache is, because HOME is not set. Set PONTOON_CACHE to a folder.")]
    NoCache,

    #[error("cannot {action} {}: {error}", path.display())]
    Io { action: &'static str, path: PathBuf, error: io::Error },

    #[error("`{} -vV` gave no version of Rust. It printed: {printed}", program.display())]
    NoRustVersion { program: PathBuf, printed: String },

    #[error("found no libclang {minimum} or newer. Searched:{places}\n{LIBCLANG_REMEDY}")]
    NoLibclang { minimum: u32, places: Places },

    #[error(
        "LIBCLANG_PATH is set, but not to a usable libclang {minimum} or newer:{places}\n\
         Correct it, or unset it to let Pontoon search."
    )]
    UnfitLibclangPath { minimum: u32, places: Places },

    #[error("cannot find the package `{name}`. Searched:{places}\n{remedy}")]
    NoPackage { name: String, places: Places, remedy: String },

    #[error(
        "{variable} is set, but not to a usable install of `{name}`:{places}\n\
         Correct it, or unset it to let Pontoon search."
    )]
    UnfitVariable { variable: String, name: String, places: Places },

    #[cfg(feature = "fetch")]
    #[error(
        "fetching wheels needs Python 3 with pip, and neither `python3` nor `python` is on the PATH. \
         On Debian, run `apt-get install python3-pip`."
    )]
    NoPython,

    #[cfg(feature = "fetch")]
    #[error(
        "fetching wheels needs pip, and {} has none. On Debian, run `apt-get install python3-pip`; \
         in a virtual environment, `python -m ensurepip`.",
        python.display()
    )]
    NoPip { python: PathBuf },

    #[cfg(feature = "fetch")]
    #[error(
        "the cache holds one version of a wheel, but both {first} and {second} are pinned. Make them agree."
    )]
    ConflictingPins { first: String, second: String },

    #[cfg(feature = "fetch")]
    #[error(
        "pip could not download {pin} ({status}); its own message is above. Check the pin, the network \
         and pip's settings, then run again: finished downloads are kept."
    )]
    Download { pin: String, status: ExitStatus },

    #[cfg(feature = "fetch")]
    #[error("cannot unpack {pin}: {reason}")]
    Unpack { pin: String, reason: String },
}

/// The places that a search passed over, each with the reason. Displays as an indented list.
#[derive(Debug, Default)]
pub(crate) struct Places(Vec<String>);

impl Places {
    pub(crate) fn add(&mut self, place: impl fmt::Display, reason: impl fmt::Display) {
        let line = format!("{place}: {reason}");
        if !self.0.contains(&line) {
            self.0.push(line);
        }
    }
}

impl fmt::Display for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

/// Gives an I/O error the action and the path, which the standard library leaves out.
pub(crate) trait IoContext<T> {
    fn cannot(self, action: &'static str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn cannot(self, action: &'static str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| Cause::Io { action, path: path.as_ref().to_owned(), error }.into())
    }
}
