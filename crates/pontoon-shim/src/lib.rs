//! The C and C++ side of Pontoon's bindings: checking, compiling and linking it, without libclang.
//!
//! The generator and the build script of a generated crate both go through this crate, so they cannot
//! disagree on a flag. It is not for programs to call.

pub mod cargo;
pub mod check;
mod depfile;
mod error;
mod generated;
pub mod isolate;
pub mod jobs;
pub mod link;
pub mod lto;
pub mod native;
mod package;
pub mod progress;
mod recipe;
pub mod target;
mod target_parts;
mod toolchain;
pub mod watch;

pub use depfile::compiled_from;
pub use error::{Error, Result, output, run};
pub use generated::build;
pub use native::Native;
pub use package::package;
pub use recipe::{Origin, Recipe, split_flag};
pub use toolchain::{Language, Probe, Toolchain};

/// The release of Pontoon. Generated code needs the runtime of the same one.
pub fn version() -> &'static str {
    // A copy that the command wrote has a hash after a plus.
    env!("CARGO_PKG_VERSION").split('+').next().unwrap_or_default()
}

/// Raised, with its twin in `pontoon::glue`, when generated crates stop fitting between two releases.
pub const REVISION: u32 = 6;

/// A short name for some bytes.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:012x}", xxhash_rust::xxh3::xxh3_64(bytes.as_ref()) >> 16)
}
