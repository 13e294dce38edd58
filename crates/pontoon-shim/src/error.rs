//! Why a shim was not built, and running the programs that may be the cause.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{fmt, io};

/// A `Result` whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a shim was not built.
#[derive(Debug)]
pub enum Error {
    /// A file could not be read or written.
    File(PathBuf, io::Error),
    /// A program could not be run, or failed.
    Tool {
        /// The program.
        program: String,
        /// What happened.
        problem: String,
    },
    /// A library to link against is not installed.
    Library {
        /// The name as the linker takes it.
        name: String,
        /// The folders searched.
        searched: Vec<PathBuf>,
    },
    /// Something asks for code for another machine. Holds what does.
    Target(String),
    /// A generated crate no longer fits its headers or its runtime.
    Stale {
        /// What is different.
        problem: String,
        /// The shell command that makes the crate again.
        command: String,
    },
}

// By hand, because a derive would add `syn` to the first build of every generated crate.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path, why) => write!(f, "{}: {why}", path.display()),
            Self::Tool { program, problem } => write!(f, "`{program}` {problem}"),
            Self::Library { name, searched } => {
                let searched: Vec<_> = searched.iter().map(|folder| folder.to_string_lossy()).collect();
                write!(f, "cannot find the library `{name}`; searched {}", searched.join(", "))
            }
            Self::Target(cause) => write!(
                f,
                "{cause}. Pontoon cannot bind for another target yet: it takes every size and value \
                 from this machine, which has to be x86-64 Linux."
            ),
            Self::Stale { problem, command } => write!(f, "{problem}\nBind again with:\n  {command}"),
        }
    }
}

impl std::error::Error for Error {}

impl Error {
    /// Attaches a path to an I/O error, for `map_err`.
    pub fn file(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |why| Self::File(path.as_ref().to_owned(), why)
    }

    /// The same for a file that cannot be understood.
    pub fn damaged<E: ToString>(path: impl AsRef<Path>) -> impl FnOnce(E) -> Self {
        move |why| Self::file(path)(io::Error::other(why.to_string()))
    }

    /// What went wrong with a command.
    pub fn tool(command: &Command, problem: String) -> Self {
        Self::Tool { program: command.get_program().to_string_lossy().into_owned(), problem }
    }
}

/// Runs a program that may fail.
pub fn run(command: &mut Command) -> Result<Output> {
    command.output().map_err(|why| Error::tool(command, format!("cannot be run: {why}; is it installed?")))
}

/// Runs a program that must succeed, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let done = run(command)?;
    if !done.status.success() {
        let messages = String::from_utf8_lossy(&done.stderr);
        return Err(Error::tool(command, format!("failed ({}):\n{}", done.status, messages.trim_end())));
    }
    Ok(String::from_utf8_lossy(&done.stdout).into_owned())
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(Error::file(path))
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, contents).map_err(Error::file(path))
}
