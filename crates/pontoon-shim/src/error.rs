//! Why a shim was not built, and running the programs that may be the cause.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{fmt, io};

use crate::target::{CxxLibrary, Target};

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
        /// A file of that name which is for another machine.
        foreign: Option<PathBuf>,
    },
    /// A library was built with another C++ standard library than the shim is.
    OtherCxxLibrary {
        /// The library.
        file: PathBuf,
        /// The library's, then the shim's.
        used: [CxxLibrary; 2],
    },
    /// The name of a target that is not supported.
    UnknownTarget(String),
    /// A compiler or a flag is for another machine, or another ABI.
    OtherTarget {
        /// What is, as the start of a sentence.
        cause: String,
        /// The triple that the bindings are for.
        wanted: &'static str,
    },
    /// A generated crate is built for another target than it was bound for.
    BoundForOther {
        /// The triple that it was bound for.
        bound: &'static str,
        /// Cargo's.
        built: &'static str,
    },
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
            Self::Library { name, searched, foreign } => {
                let searched: Vec<_> = searched.iter().map(|folder| folder.to_string_lossy()).collect();
                let wanted = match name.strip_prefix(crate::link::STATIC) {
                    Some(stem) => format!("the archive `lib{stem}.a`, which not every package has"),
                    None => format!("the library `{name}`"),
                };
                write!(f, "cannot find {wanted}; searched {}", searched.join(", "))?;
                foreign.iter().try_for_each(|it| write!(f, ". {} is for another target", it.display()))
            }
            Self::OtherCxxLibrary { file, used: [theirs, ours] } => write!(
                f,
                "{} was built with {theirs}, and these bindings would use {ours}. The two standard libraries lay \
                 their types out differently. Compile with {theirs}, as `CXX=clang++ CXXFLAGS=-stdlib={theirs}` \
                 does, or link a build of the library with {ours}.",
                file.display(),
                theirs = theirs.name(),
                ours = ours.name(),
            ),
            Self::UnknownTarget(name) => write!(
                f,
                "Pontoon cannot bind for the target `{name}`. It supports {}, and not yet macOS or Windows.",
                Target::ALL.map(|it| it.triple).join(" and ")
            ),
            Self::OtherTarget { cause, wanted } => write!(
                f,
                "{cause} for another target than {wanted}, or for another ABI than Rust's there. `--target` of \
                 `pontoon bind` or of cargo chooses the target, and CC_{name} and CXX_{name} its compilers.",
                name = wanted.replace('-', "_")
            ),
            Self::BoundForOther { bound, built } => write!(
                f,
                "This crate was bound for the target {bound}, and cargo is building for {built}, where sizes and \
                 values differ. Bind another with `pontoon bind --target {built}`, or generate from a build script, \
                 which takes cargo's target."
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
