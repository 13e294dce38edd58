//! Generates bindings from a build script.
//!
//! ```no_run
//! // build.rs
//! pontoon_build::bind("pontoon.toml");
//! ```
//!
//! The crate then says `pontoon::include_bindings!();` wherever it wants them.

mod cache;
mod cargo;
mod parents;

use std::path::{Path, PathBuf};

pub use pontoon_gen::report::{self, Report};
pub use pontoon_gen::{Error, Result};
use pontoon_gen::{Language, Pattern, Preset};

/// Generates, compiles and links the bindings of a preset, with the parts whose cargo features are on.
///
/// On an error it prints the message and ends the build script.
pub fn bind(preset: impl AsRef<Path>) -> Report {
    or_exit(try_bind(preset))
}

/// [`bind`], but it returns the error.
pub fn try_bind(preset: impl AsRef<Path>) -> Result<Report> {
    let file = Preset::file_at(preset.as_ref());
    cargo::watch(&file);
    cargo::build(&Preset::read(&file, cargo::has_feature)?)
}

fn or_exit(result: Result<Report>) -> Report {
    result.unwrap_or_else(|error| {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
        std::process::exit(1)
    })
}

/// Bindings without a preset file. The methods are the options of `pontoon bind`.
///
/// ```no_run
/// pontoon_build::Builder::new().header("sqlite3.h").link("sqlite3").bind();
/// ```
#[derive(Debug, Default)]
#[must_use = "nothing happens until `bind`"]
pub struct Builder(Preset);

impl Builder {
    /// No header yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names these bindings, for `include_bindings!("name")` in a crate that has several.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.0.name = Some(name.into());
        self
    }

    /// Adds a header: a path from the crate's folder, or a name on the include path.
    pub fn header(mut self, header: impl Into<PathBuf>) -> Self {
        self.0.headers.push(header.into());
        self
    }

    /// Adds a source file to compile into the crate.
    pub fn source(mut self, source: impl Into<PathBuf>) -> Self {
        self.0.sources.push(source.into());
        self
    }

    /// Takes flags and libraries from a pkg-config package.
    pub fn pkg_config(mut self, package: impl Into<String>) -> Self {
        self.0.pkg_config.push(package.into());
        self
    }

    /// Links a library, by the name that follows `-l`.
    pub fn link(mut self, library: impl Into<String>) -> Self {
        self.0.link.push(library.into());
        self
    }

    /// Adds a compiler flag.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        self.0.flags.push(flag.into());
        self
    }

    /// Vouches that the functions which match are safe to call.
    pub fn safe(mut self, pattern: &str) -> Self {
        self.0.safe.push(Pattern::new(pattern, "build.rs"));
        self
    }

    /// Reads `.h` files as C++ even if they parse as C.
    pub fn cxx(mut self) -> Self {
        self.0.lang = Some(Language::Cxx);
        self
    }

    /// Generates, compiles and links. On an error it prints the message and ends the build script.
    pub fn bind(self) -> Report {
        or_exit(self.try_bind())
    }

    /// [`bind`](Self::bind), but it returns the error.
    pub fn try_bind(mut self) -> Result<Report> {
        self.0.folder = cargo::variable("CARGO_MANIFEST_DIR")?.into();
        cargo::build(&self.0)
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/binding.md")]
struct Manual;
