//! The runtime of Pontoon's bindings.

mod error;
pub mod memory;
mod plain;

pub use error::{Error, ErrorKind, Result};
pub use plain::{AnyBits, Padding, Plain};
