//! `std::unique_ptr<T[]>`.

use std::fmt;

use crate::glue::{self, Tape};
use crate::{Native, UniquePtr};

/// A `std::unique_ptr<T[]>` that is not null. One from C++ does not know its length.
///
/// To make one, convert a `Vec` or a slice. C++ then gets a copy of the elements, in memory of its own.
pub struct UniqueArray<T: ?Sized>(Elements<T>);

enum Elements<T: ?Sized> {
    OfCxx(UniquePtr<T>),
    /// Their bytes are read through the span.
    OfRust {
        _owner: Box<dyn Send>,
        span: [*const std::ffi::c_void; 2],
    },
}

impl<T: Native + ?Sized> UniqueArray<T> {
    #[doc(hidden)]
    pub fn __of(pointer: UniquePtr<T>) -> Self {
        Self(Elements::OfCxx(pointer))
    }

    /// As `pontoon::UniqueArray` reads it.
    #[doc(hidden)]
    pub fn __put(&mut self, tape: &mut Tape) {
        match &mut self.0 {
            Elements::OfCxx(pointer) => tape.value(glue::address_mut(pointer)),
            Elements::OfRust { span, .. } => tape.value([std::ptr::null(), span[0], span[1]]),
        }
    }
}

impl<T: Copy> UniqueArray<T> {
    /// The address of the first element.
    pub fn as_ptr(&self) -> *mut T {
        match &self.0 {
            Elements::OfCxx(pointer) => UniquePtr::address(pointer).cast(),
            Elements::OfRust { span, .. } => span[0].cast_mut().cast(),
        }
    }

    /// The first `len` elements.
    ///
    /// # Safety
    /// It has at least so many, and they are initialised.
    pub unsafe fn as_slice(&self, len: usize) -> &[T] {
        // SAFETY: the caller's promise; `self` owns the elements.
        unsafe { std::slice::from_raw_parts(self.as_ptr(), len) }
    }

    /// The same, to change them.
    ///
    /// # Safety
    /// As for [`as_slice`](Self::as_slice).
    pub unsafe fn as_mut_slice(&mut self, len: usize) -> &mut [T] {
        // SAFETY: the caller's promise; `self` owns the elements alone.
        unsafe { std::slice::from_raw_parts_mut(self.as_ptr(), len) }
    }
}

impl<T: Copy + Send + 'static> From<Vec<T>> for UniqueArray<T> {
    fn from(mut elements: Vec<T>) -> Self {
        let span = glue::span(std::ptr::slice_from_raw_parts(elements.as_mut_ptr(), elements.len()));
        Self(Elements::OfRust { _owner: Box::new(elements), span })
    }
}

impl<T: Copy + Send + 'static> From<&[T]> for UniqueArray<T> {
    fn from(elements: &[T]) -> Self {
        elements.to_vec().into()
    }
}

impl<T: ?Sized> fmt::Debug for UniqueArray<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("UniqueArray").finish_non_exhaustive()
    }
}
