//! The runtime of Pontoon's bindings.
//!
//! | For | Use |
//! |---|---|
//! | Native memory | [`Pointer`], [`PointerArray`], [`PointerScope`], [`memory`] |
//! | C++ objects | [`Owned`], [`Borrowing`], [`SharedPtr`], [`WeakPtr`], [`UniquePtr`], [`Subclass`], [`ConstPtr`], [`MutPtr`] |
//! | Strings and containers | [`BString`], [`BStr`], [`containers`], [`Iter`], [`InlineVec`], [`Variant2`] and its kin |
//! | Failures | [`Error`], [`Exception`], [`throw`] |
//! | Libraries loaded at first use | [`Library`] |

pub mod containers;
mod error;
mod exception;
#[doc(hidden)]
pub mod glue;
mod inline_vec;
mod library;
pub mod memory;
mod numbers;
mod objects;
mod plain;
mod pointer;
mod variant;

pub use bstr::{BStr, BString, ByteSlice};
pub use error::{Error, ErrorKind, Result};
pub use exception::{Exception, throw};
pub use inline_vec::InlineVec;
#[doc(hidden)]
pub use library::Symbol;
pub use library::{Library, LoadError};
#[cfg(feature = "ndarray")]
pub use ndarray;
pub use numbers::{Complex, LongDouble, VaList};
pub use objects::*;
pub use plain::{AnyBits, Padding, Plain};
pub use pointer::{Deallocator, Pointer, PointerArray, PointerScope};
pub use variant::*;

/// Puts the bindings that this crate's build script generated into the current module.
///
/// If the script binds several presets, give the `name` of one.
#[macro_export]
macro_rules! include_bindings {
    () => {
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/bindings.rs"));
    };
    ($name:literal) => {
        ::core::include!(::core::concat!(::core::env!("OUT_DIR"), "/", $name, "/bindings.rs"));
    };
}
