//! The runtime of Pontoon's bindings.

mod error;
pub mod memory;
mod plain;
mod pointer;

pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "ndarray")]
pub use ndarray;
pub use plain::{AnyBits, Padding, Plain};
pub use pointer::{Deallocator, Pointer, PointerArray, PointerScope};
