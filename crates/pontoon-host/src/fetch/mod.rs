//! The pinned wheels in the cache. Without the feature `fetch`, they can only be looked up.
//!
//! ```text
//! site-packages/   all wheels, merged, because their libraries find each other by relative paths
//! wheels/          downloads that are not wholly unpacked
//! staging/         work in progress
//! ```

#[cfg(feature = "fetch")]
mod install;
#[cfg(feature = "fetch")]
mod merge;
#[cfg(feature = "fetch")]
mod python;
mod tree;
#[cfg(feature = "fetch")]
mod unzip;

#[cfg(feature = "fetch")]
pub use self::install::fetch;
pub(crate) use self::tree::{RECORDS, Tree};
