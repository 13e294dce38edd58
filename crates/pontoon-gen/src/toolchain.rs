//! The C and C++ compilers.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde::Serialize;

use crate::preset::Language;
use crate::{Error, Result};

/// The compilers that `CC` and `CXX` name, with the flags in `CFLAGS` and `CXXFLAGS`.
#[derive(Clone, Debug, Serialize)]
pub struct Toolchain {
    c: Vec<String>,
    cxx: Vec<String>,
}

/// How a shim is compiled.
#[derive(Clone, Debug, Serialize)]
pub struct Optimisation {
    /// What follows `-O`.
    pub level: String,
    /// Whether a C++ shim ends as bitcode, for [cross-language LTO](crate::lto).
    pub is_bitcode: bool,
}

impl Toolchain {
    /// The environment variables that choose the compilers.
    pub const VARIABLES: [&str; 4] = ["CC", "CFLAGS", "CXX", "CXXFLAGS"];

    pub(crate) fn from_env() -> Self {
        let words = |variable| {
            std::env::var(variable).ok().and_then(|value| shlex::split(&value)).unwrap_or_default()
        };
        let command = |compiler, flags, usual: &str| {
            let named: Vec<String> = words(compiler);
            [if named.is_empty() { vec![usual.to_owned()] } else { named }, words(flags)].concat()
        };
        Self { c: command("CC", "CFLAGS", "cc"), cxx: command("CXX", "CXXFLAGS", "c++") }
    }

    /// A command that runs the compiler of a language, with messages in English.
    pub fn compiler(&self, language: Language) -> Command {
        let words = if language == Language::Cxx { &self.cxx } else { &self.c };
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).env("LC_ALL", "C");
        command
    }

    /// What the compiler of a language calls itself.
    pub fn version(&self, language: Language) -> Result<String> {
        output(self.compiler(language).arg("--version"))
    }

    /// The compiler with its flags, and a section for each function so that the linker can drop the
    /// wrappers which a program does not call.
    pub(crate) fn prepared(&self, language: Language, flags: &[String], opt_level: &str) -> Command {
        let mut command = self.compiler(language);
        command.args(["-w", "-fPIC", "-ffunction-sections", "-fdata-sections", &format!("-O{opt_level}")]);
        command.args(flags);
        command
    }

    /// A command that compiles one file to machine code, whose symbols can be read.
    pub(crate) fn compile(&self, source: &Path, object: &Path, flags: &[String], opt_level: &str) -> Command {
        let mut command = self.prepared(Language::of_source(source), flags, opt_level);
        command.args(["-c", "-fno-lto"]).arg(source).arg("-o").arg(object);
        command.arg("-MD").arg("-MF").arg(object.with_extension("d"));
        command
    }

    /// The folders in which the linker looks for libraries.
    pub(crate) fn library_folders(&self, language: Language) -> Result<Vec<PathBuf>> {
        let listing = output(self.compiler(language).arg("-print-search-dirs"))?;
        let listed = listing.lines().find_map(|line| line.strip_prefix("libraries: =")).unwrap_or_default();
        let mut folders: Vec<PathBuf> = Vec::new();
        for folder in
            listed.split(':').chain(["/usr/local/lib"]).filter_map(|it| Path::new(it).canonicalize().ok())
        {
            if !folders.contains(&folder) {
                folders.push(folder);
            }
        }
        Ok(folders)
    }
}

impl Language {
    /// The language of a source file, by its name.
    pub fn of_source(path: &Path) -> Self {
        if path.extension().is_some_and(|extension| extension == "c") { Self::C } else { Self::Cxx }
    }
}

pub(crate) fn run(command: &mut Command) -> Result<Output> {
    command.output().map_err(|error| failure(command, format!("cannot be run: {error}; is it installed?")))
}

/// Runs a program that must succeed, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let done = run(command)?;
    if !done.status.success() {
        return Err(failure(
            command,
            format!("failed ({}):\n{}", done.status, String::from_utf8_lossy(&done.stderr).trim_end()),
        ));
    }
    Ok(String::from_utf8_lossy(&done.stdout).into_owned())
}

pub(crate) fn failure(command: &Command, problem: String) -> Error {
    Error::Tool { program: command.get_program().to_string_lossy().into_owned(), problem }
}
