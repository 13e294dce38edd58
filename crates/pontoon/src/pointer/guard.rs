//! Many readers or one writer for each allocation, across all its handles and threads.
//!
//! A guard borrows a handle, so the memory outlives it. Forgetting a guard leaves the flag taken: later
//! accesses are refused, and the memory is still freed.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::block::Scrub;
use crate::Result;
use crate::memory::MemoryError;

/// The number of readers, or [`WRITING`].
pub(super) struct BorrowFlag(AtomicUsize);

const WRITING: usize = usize::MAX;

impl BorrowFlag {
    #[inline]
    pub fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    #[inline]
    pub fn read(&self) -> Result<Reading<'_>> {
        let one_more = |readers| (readers < WRITING - 1).then(|| readers + 1);
        self.0.fetch_update(Acquire, Relaxed, one_more).map_err(conflict)?;
        Ok(Reading(self))
    }

    #[inline]
    pub fn write(&self) -> Result<Writing<'_>> {
        self.0.compare_exchange(0, WRITING, Acquire, Relaxed).map_err(conflict)?;
        Ok(Writing(self))
    }
}

fn conflict(state: usize) -> MemoryError {
    MemoryError::Borrowed { mutably: state == WRITING }
}

pub(super) struct Reading<'a>(&'a BorrowFlag);

impl Drop for Reading<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Release);
    }
}

pub(super) struct Writing<'a>(&'a BorrowFlag);

impl Drop for Writing<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.0.store(0, Release);
    }
}

/// Native memory lent as a `&T`. Until it is dropped, no handle can write to the allocation.
#[must_use]
pub struct ReadGuard<'a, T: ?Sized> {
    // Not a reference, which would have to stay valid after the guard's `drop` lets a writer in.
    value: NonNull<T>,
    reading: Reading<'a>,
}

// SAFETY: the guard is a `&T` and a reference to an atomic.
unsafe impl<T: ?Sized + Sync> Send for ReadGuard<'_, T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized + Sync> Sync for ReadGuard<'_, T> {}

impl<'a, T: ?Sized> ReadGuard<'a, T> {
    /// # Safety
    /// `value` is a valid `T` inside the allocation that `reading` is for.
    pub(super) unsafe fn new(value: *mut T, reading: Reading<'a>) -> Self {
        // SAFETY: a valid `T` is not at null.
        Self { value: unsafe { NonNull::new_unchecked(value) }, reading }
    }

    /// A guard for a part of the value.
    pub(super) fn try_map<U: ?Sized>(self, part: impl FnOnce(&T) -> Result<&U>) -> Result<ReadGuard<'a, U>> {
        Ok(ReadGuard { value: part(&self)?.into(), reading: self.reading })
    }
}

impl<T: ?Sized> Deref for ReadGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the value is valid, and the flag keeps writers out while the guard lives.
        unsafe { self.value.as_ref() }
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for ReadGuard<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}

/// Native memory lent as a `&mut T`. Until it is dropped, no other handle can use the allocation.
#[must_use]
pub struct WriteGuard<'a, T: ?Sized> {
    value: NonNull<T>,
    scrub: Option<Scrub>,
    _writing: Writing<'a>,
    _invariant: PhantomData<&'a mut T>,
}

// SAFETY: the guard is a `&mut T` and a reference to an atomic.
unsafe impl<T: ?Sized + Send> Send for WriteGuard<'_, T> {}
// SAFETY: as above.
unsafe impl<T: ?Sized + Sync> Sync for WriteGuard<'_, T> {}

impl<'a, T: ?Sized> WriteGuard<'a, T> {
    /// # Safety
    /// `value` is a valid `T` inside the allocation that `writing` is for, and `scrub` is for its elements.
    pub(super) unsafe fn new(value: *mut T, scrub: Option<Scrub>, writing: Writing<'a>) -> Self {
        // SAFETY: a valid `T` is not at null.
        let value = unsafe { NonNull::new_unchecked(value) };
        Self { value, scrub, _writing: writing, _invariant: PhantomData }
    }
}

impl<T: ?Sized> Deref for WriteGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the value is valid, and the flag keeps everyone else out while the guard lives.
        unsafe { self.value.as_ref() }
    }
}

impl<T: ?Sized> DerefMut for WriteGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as for `deref`, and `&mut self` makes this the only reference.
        unsafe { self.value.as_mut() }
    }
}

impl<T: ?Sized> Drop for WriteGuard<'_, T> {
    fn drop(&mut self) {
        // Assigning a struct leaves its padding uninitialised, and a view of another type could read that.
        if let Some(scrub) = self.scrub {
            let bytes = size_of_val::<T>(self);
            // SAFETY: `scrub` suits these elements, and the flag is held until the fields are dropped.
            unsafe { scrub(self.value.as_ptr().cast(), bytes) }
        }
    }
}

impl<T: ?Sized + fmt::Debug> fmt::Debug for WriteGuard<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        T::fmt(self, f)
    }
}
