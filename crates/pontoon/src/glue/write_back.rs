//! A mutable reference that C++ gives to a callback, which sees it as its Rust kin.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::{Reader, Status, Tape, Word, dropped};

/// The contents of a C++ string or container as their Rust kin. Dropping it writes them back.
pub struct WriteBack<'a, T> {
    value: T,
    target: *mut c_void,
    store: unsafe extern "C" fn(*mut c_void, *const Word) -> Status,
    encode: fn(&mut Tape, &mut T),
    lender: PhantomData<&'a mut T>,
}

impl<T> WriteBack<'_, T> {
    /// # Safety
    /// The reader is at what the shim's `WriteBack` codec wrote, and both functions suit its contents.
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

impl<T> Drop for WriteBack<'_, T> {
    fn drop(&mut self) {
        let mut tape = Tape::new();
        (self.encode)(&mut tape, &mut self.value);
        // SAFETY: the target is borrowed for as long as `self`, and the tape is what `store` reads.
        dropped(unsafe { (self.store)(self.target, tape.as_ptr().cast()) });
    }
}

impl<T> Deref for WriteBack<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for WriteBack<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}
