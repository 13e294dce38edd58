//! What is installed on this machine: libclang, vendors' packages and Pontoon's cache.
//!
//! Searching ([`libclang::find`], [`Package::locate`]) only reads, so build scripts may do it.
//! `fetch` downloads. It is for commands that a person runs, and needs the feature of its name.

pub mod cache;
mod conda_prefix;
mod environment;
mod error;
mod fetch;
mod files;
pub mod libclang;
mod package;
#[doc(hidden)]
pub mod rustc;
#[cfg(test)]
mod testing;
mod wheel;

#[doc(hidden)]
pub use conda_prefix::CondaPrefix;
pub use environment::{cache_dir, data_dir, packages_dir, pkg_config};
pub use error::Error;
#[cfg(feature = "fetch")]
pub use fetch::fetch;
pub use package::{Installation, Package};
pub use pontoon_shim::target::Target;
pub use wheel::Wheel;
