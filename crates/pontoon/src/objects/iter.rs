//! C++ ranges as Rust iterators.

use std::marker::PhantomData;

use crate::glue::{self, Callable, Reader, Tape};
use crate::{Delete, Owned};

/// Gives `Owned<Self>` an `IntoIterator`, which the orphan rule forbids a crate to write itself.
pub trait IntoElements: Delete {
    /// What a `for` loop gets.
    type Element;

    /// All the elements.
    fn into_elements(this: Owned<Self>) -> Vec<Self::Element>;
}

/// An iterator from a C++ class's `begin()` to its `end()`.
///
/// # Panics
/// `next` panics if C++ throws.
pub struct Iter<'a, T> {
    advance: Callable,
    decode: fn(&mut Reader) -> T,
    range: PhantomData<&'a ()>,
}

impl<T> Iter<'_, T> {
    /// # Safety
    /// The reader is at what the shim's `Range` codec wrote, and `decode` suits its elements.
    #[doc(hidden)]
    pub unsafe fn read(reader: &mut Reader, decode: fn(&mut Reader) -> T) -> Self {
        // SAFETY: the caller's promise.
        Self { advance: unsafe { reader.value() }, decode, range: PhantomData }
    }
}

// The C++ iterators' destructors may use the range, so the borrow must last until they have run.
impl<T> Drop for Iter<'_, T> {
    fn drop(&mut self) {}
}

impl<T> Iterator for Iter<'_, T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        // SAFETY: `advance` takes no arguments and answers with an optional element.
        glue::no_fail(unsafe { self.advance.call(&Tape::new(), |reader| reader.optional(self.decode)) })
    }
}

impl<T> std::iter::FusedIterator for Iter<'_, T> {}
