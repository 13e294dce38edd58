//! The runtime of Pontoon's bindings.
//!
//! | For | Use |
//! |---|---|
//! | Native memory | [`Pointer`], [`PointerArray`], [`PointerScope`], [`memory`] |
//! | C++ objects | [`Owned`], [`Borrowing`], [`WithParts`], [`SharedPtr`], [`WeakPtr`], [`UniquePtr`], [`UniqueArray`], [`Subclass`], [`ConstPtr`], [`MutPtr`] |
//! | Strings and containers | [`BString`], [`BStr`], [`containers`], [`Iter`], [`InlineVec`], [`Variant2`] and its kin |
//! | What parameters take | [`Fits`], [`IntoRef`], [`Input`], [`Output`], [`Deduce`] |
//! | Other C and C++ values | [`Complex`], [`LongDouble`], [`Simd16`] and its kin, [`FieldPtr`], [`MethodPtr`] |
//! | Failures | [`Error`], [`Exception`], [`Status`], [`throw`] |
//! | Libraries loaded at first use | [`Library`] |

pub mod containers;
mod deduce;
mod error;
mod exception;
#[doc(hidden)]
pub mod glue;
mod inline_vec;
mod library;
mod long_double;
mod members;
pub mod memory;
mod numbers;
mod objects;
mod outline;
pub mod parameters;
mod plain;
mod pointer;
mod simd;
mod status;
mod streams;
mod variant;

pub use bstr::{BStr, BString, ByteSlice};
pub use deduce::Deduce;
pub use error::{Error, ErrorKind, Result};
pub use exception::{Exception, throw};
pub use inline_vec::InlineVec;
#[doc(hidden)]
pub use library::Symbol;
pub use library::{Library, LoadError};
pub use long_double::LongDouble;
pub use members::{FieldPtr, MethodPtr};
#[cfg(feature = "ndarray")]
pub use ndarray;
pub use numbers::{Complex, VaList};
pub use objects::*;
pub use parameters::Fits;
pub use plain::{AnyBits, Padding, Plain};
pub use pointer::{Deallocator, Pointer, PointerArray, PointerScope};
pub use simd::{Simd8, Simd16, Simd32, Simd64};
pub use status::Status;
pub use streams::{Input, Output};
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
