//! What is installed on this machine: libclang, vendors' packages and Pontoon's cache.
//!
//! Searching ([`libclang::find`], [`Package::locate`]) only reads, so build scripts may do it.
//! `libclang::install` and `fetch` download. They are for commands that a person runs, and need the
//! feature `fetch`.

#[cfg(feature = "fetch")]
#[doc(hidden)]
pub mod apt;
pub mod cache;
#[cfg(feature = "fetch")]
#[doc(hidden)]
pub mod conda;
mod conda_prefix;
mod environment;
mod error;
mod fetch;
mod files;
pub mod libclang;
mod package;
#[cfg(feature = "fetch")]
mod programs;
#[doc(hidden)]
pub mod rustc;
#[cfg(test)]
mod testing;
mod wheel;

#[doc(hidden)]
pub use conda_prefix::CondaPrefix;
pub use environment::{cache_dir, data_dir};
pub use error::Error;
#[cfg(feature = "fetch")]
pub use fetch::fetch;
pub use package::{Installation, Package};
pub use wheel::Wheel;
