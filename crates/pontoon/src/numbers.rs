//! C's arithmetic types that Rust lacks.

use crate::{AnyBits, Plain};

/// C's `_Complex` and C++'s `std::complex`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Complex<T> {
    /// The real part.
    pub re: T,
    /// The imaginary part.
    pub im: T,
}

// SAFETY: C lays a complex number out as an array of two.
unsafe impl<T: Plain> Plain for Complex<T> {
    const FIELDS: &'static [(&'static str, usize)] = &[("re", 0), ("im", size_of::<T>())];
}
// SAFETY: as above.
unsafe impl<T: AnyBits> AnyBits for Complex<T> {
    const PADDING: &'static [crate::Padding] = <[T; 2]>::PADDING;
}

/// What a `va_list` parameter points at. Rust can pass one on, but not make one.
#[repr(C)]
#[derive(Debug)]
pub struct VaList {
    opaque: crate::glue::Incomplete,
}
