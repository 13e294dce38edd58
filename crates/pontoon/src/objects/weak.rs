//! `std::weak_ptr`.

use std::cell::UnsafeCell;
use std::fmt;
use std::marker::PhantomData;
use std::mem::MaybeUninit;

use crate::glue::Word;
use crate::{Object, SharedPtr};

/// `pontoon::WeakOps` in the shim.
#[repr(C)]
struct WeakOps {
    copy: unsafe extern "C" fn(to: *mut [Word; 2], from: *const [Word; 2]),
    destroy: unsafe extern "C" fn(*mut [Word; 2]),
    /// Writes a `SharedPtr`, unless the object is gone.
    lock: unsafe extern "C" fn(to: *mut Word, from: *const [Word; 2]) -> bool,
}

/// A `std::weak_ptr<T>`: it watches what a [`SharedPtr`] owns, and does not keep that alive.
///
/// [`SharedPtr::downgrade`] makes one.
#[repr(C)]
pub struct WeakPtr<T: ?Sized> {
    /// `None` if it has never been in C++, and so watches nothing.
    ops: Option<&'static WeakOps>,
    watcher: UnsafeCell<[Word; 2]>,
    class: PhantomData<SharedPtr<T>>,
}

// SAFETY: it gives nothing but a `SharedPtr`, which has the same bounds, and C++ counts atomically.
unsafe impl<T: Object + Send + Sync + ?Sized> Send for WeakPtr<T> {}
// SAFETY: as above.
unsafe impl<T: Object + Send + Sync + ?Sized> Sync for WeakPtr<T> {}

impl<T: ?Sized> WeakPtr<T> {
    /// An empty one, which never upgrades.
    pub const fn new() -> Self {
        Self { ops: None, watcher: UnsafeCell::new([MaybeUninit::uninit(); 2]), class: PhantomData }
    }

    /// Another owner of the object, unless it is gone. This is C++'s `lock`.
    pub fn upgrade(&self) -> Option<SharedPtr<T>> {
        let mut shared = MaybeUninit::<SharedPtr<T>>::uninit();
        // SAFETY: `ops` was made for what `watcher` holds, and `lock` says whether it filled `shared`.
        unsafe {
            (self.ops?.lock)(shared.as_mut_ptr().cast(), self.watcher.get()).then(|| shared.assume_init())
        }
    }
}

impl<T: ?Sized> Default for WeakPtr<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized> Clone for WeakPtr<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        if let Some(ops) = self.ops {
            // SAFETY: `ops` was made for what `watcher` holds, and the copy holds nothing yet.
            unsafe { (ops.copy)(copy.watcher.get(), self.watcher.get()) };
            copy.ops = self.ops;
        }
        copy
    }
}

impl<T: ?Sized> Drop for WeakPtr<T> {
    fn drop(&mut self) {
        if let Some(ops) = self.ops {
            // SAFETY: as in `clone`; it is not used again.
            unsafe { (ops.destroy)(self.watcher.get()) };
        }
    }
}

impl<T: ?Sized> fmt::Debug for WeakPtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(WeakPtr)")
    }
}
