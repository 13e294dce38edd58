//! Runs Pontoon's generator for `pontoon-build`. It is not for programs to call.
//!
//! With the feature `in-process` this crate holds the generator. Without it, it starts the program that its
//! build script made from that feature.

#[cfg(not(feature = "in-process"))]
mod program;
#[cfg(feature = "in-process")]
mod work;

#[cfg(not(feature = "in-process"))]
pub use program::run;
#[cfg(feature = "in-process")]
pub use work::{main, run};

/// The report, in the folder that [`run`] returns.
pub const REPORT: &str = "report.json";

/// The file beside it that has the qualified name of each bound declaration, on a line of its own.
pub const BOUND: &str = "bound.txt";

/// A key of `pontoon.toml` with one value, or `preset` with the path of a whole file.
pub type Setting = (String, std::ffi::OsString);
