//! What the wrappers share: a driver handle that threads can use, and locking.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The address of an object inside the driver.
#[derive(Debug)]
pub(crate) struct Handle<T>(*mut T);

// SAFETY: a handle is never dereferenced here, and the driver takes it on any thread. The wrappers of
// objects that must not be used by two threads at once opt out of `Sync` themselves.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Handle<T> {}

impl<T> Handle<T> {
    pub fn new(raw: *mut T) -> Self {
        Self(raw)
    }

    pub fn get(&self) -> *mut T {
        self.0
    }
}

/// Every lock here guards state that is whole even after a panic in the user's closure.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
