//! The runtime of Pontoon's bindings.

mod error;
mod library;
pub mod memory;
mod plain;
mod pointer;

pub use error::{Error, ErrorKind, Result};
#[doc(hidden)]
pub use library::Symbol;
pub use library::{Library, LoadError};
#[cfg(feature = "ndarray")]
pub use ndarray;
pub use plain::{AnyBits, Padding, Plain};
pub use pointer::{Deallocator, Pointer, PointerArray, PointerScope};
