//! The runtime of Pontoon's bindings.

mod error;
mod library;
pub mod memory;
mod plain;

pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use library::Symbol;
pub use library::{Library, LoadError};
pub use plain::{AnyBits, Padding, Plain};
