//! A mutable reference to a C++ container.

use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use crate::glue::{self, Reader, Status, Tape, Word};

/// The contents of a C++ string or container as their Rust kin. Dropping it writes them back.
///
/// If it is forgotten, the C++ side keeps its old contents, with any objects in it moved from.
pub struct Edit<'a, T> {
    value: T,
    target: *mut c_void,
    store: unsafe extern "C" fn(*mut c_void, *const Word) -> Status,
    encode: fn(&mut Tape, &mut T),
    lender: PhantomData<&'a mut T>,
}

impl<T> Edit<'_, T> {
    /// # Safety
    /// The reader is at what the shim's `Edit` codec wrote, and both functions suit its contents.
    #[doc(hidden)]
    pub unsafe fn read(
        reader: &mut Reader,
        decode: impl FnOnce(&mut Reader) -> T,
        encode: fn(&mut Tape, &mut T),
    ) -> Self {
        // SAFETY: the caller's promise.
        let (target, store) = unsafe { (reader.value(), reader.value()) };
        Self { value: decode(reader), target, store, encode, lender: PhantomData }
    }
}

impl<T> Drop for Edit<'_, T> {
    fn drop(&mut self) {
        let mut tape = Tape::new();
        (self.encode)(&mut tape, &mut self.value);
        // SAFETY: the target is borrowed for as long as `self`, and the tape is what `store` reads.
        glue::dropped(unsafe { (self.store)(self.target, tape.as_ptr().cast()) });
    }
}

impl<T> Deref for Edit<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Edit<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Edit<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
