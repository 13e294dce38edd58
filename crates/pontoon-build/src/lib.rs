//! Generates bindings from a build script.
//!
//! ```no_run
//! // build.rs
//! pontoon_build::bind("pontoon.toml");
//! ```
//!
//! The crate then says `pontoon::include_bindings!();` wherever it wants them.

mod outcome;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod script;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use outcome::{Bindings, Error, Result};

/// Generates, compiles and links the bindings of a preset, with the parts whose cargo features are on.
///
/// On an error it prints the message and ends the build script.
pub fn bind(preset: impl AsRef<Path>) -> Bindings {
    Builder::new().preset(preset.as_ref()).bind()
}

/// [`bind`], but it returns the error.
pub fn try_bind(preset: impl AsRef<Path>) -> Result<Bindings> {
    Builder::new().preset(preset.as_ref()).try_bind()
}

/// Bindings without a preset file, or with more than it says. The methods are the options of `pontoon bind`.
///
/// ```no_run
/// pontoon_build::Builder::new().header("sqlite3.h").link("sqlite3").bind();
/// ```
#[derive(Debug, Default)]
#[must_use = "nothing happens until `bind`"]
pub struct Builder(Vec<script::Setting>);

impl Builder {
    /// No header yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from a preset, with the parts whose cargo features are on. The other methods add to it.
    pub fn preset(self, preset: impl Into<PathBuf>) -> Self {
        self.with("preset", preset.into())
    }

    /// Names these bindings, for `include_bindings!("name")` in a crate that has several.
    pub fn name(self, name: impl Into<String>) -> Self {
        self.with("name", name.into())
    }

    /// Adds a header: a path from the crate's folder, or a name on the include path.
    pub fn header(self, header: impl Into<PathBuf>) -> Self {
        self.with("headers", header.into())
    }

    /// Adds a source file to compile into the crate.
    pub fn source(self, source: impl Into<PathBuf>) -> Self {
        self.with("sources", source.into())
    }

    /// Takes flags and libraries from a pkg-config package.
    pub fn pkg_config(self, package: impl Into<String>) -> Self {
        self.with("pkg-config", package.into())
    }

    /// Links a library, by the name that follows `-l`. `static=NAME` takes its archive.
    pub fn link(self, library: impl Into<String>) -> Self {
        self.with("link", library.into())
    }

    /// Adds a compiler flag.
    pub fn flag(self, flag: impl Into<String>) -> Self {
        self.with("flags", flag.into())
    }

    /// Vouches that the functions which match are safe to call.
    pub fn safe(self, pattern: &str) -> Self {
        self.with("safe", pattern)
    }

    /// Reads `.h` files as C++ even if they parse as C.
    pub fn cxx(self) -> Self {
        self.with("lang", "c++")
    }

    /// Generates, compiles and links. On an error it prints the message and ends the build script.
    pub fn bind(self) -> Bindings {
        self.try_bind().unwrap_or_else(|error| pontoon_shim::cargo::fail(error))
    }

    /// [`bind`](Self::bind), but it returns the error.
    pub fn try_bind(self) -> Result<Bindings> {
        script::run(&self.0).map_err(Error)
    }

    fn with(mut self, key: &str, value: impl Into<OsString>) -> Self {
        self.0.push((key.to_owned(), value.into()));
        self
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/binding.md")]
struct Manual;
