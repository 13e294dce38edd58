//! What the runtime knows about a C++ class. The generator implements these traits.

use std::ffi::c_void;

/// A type that a C or C++ pointer can point at: every sized type, and every [`Object`].
///
/// # Safety
/// `from_address` returns a pointer with the same address.
pub unsafe trait Native {
    /// The Rust pointer for a C++ address.
    fn from_address(address: *mut c_void) -> *mut Self;
}

// SAFETY: a cast keeps the address.
unsafe impl<T> Native for T {
    #[inline]
    fn from_address(address: *mut c_void) -> *mut Self {
        address.cast()
    }
}

/// A C++ class that stays where it was built. It is unsized, so it cannot be moved or swapped.
///
/// # Safety
/// A reference to the type covers no bytes, so C++ may change the object while one exists.
pub unsafe trait Object: Native {}

/// An [`Object`] with a public destructor, which [`Owned`](crate::Owned) can hold.
///
/// # Safety
/// `delete` runs C++'s `delete` on the class.
pub unsafe trait Delete: Object {
    /// Whether `delete` also destroys an object of a derived class properly.
    const VIRTUAL: bool;

    /// Destroys and frees an object.
    ///
    /// # Safety
    /// `address` came from C++'s `new`, and is not used again.
    unsafe fn delete(address: *mut c_void);
}

/// The class has `Base` as a public, unambiguous base.
///
/// # Safety
/// Both functions are C++'s own casts.
pub unsafe trait Inherits<Base: ?Sized>: Native {
    /// The address of the base inside the object at `address`.
    ///
    /// # Safety
    /// `address` is that of a live object of this class.
    unsafe fn upcast(address: *mut c_void) -> *mut c_void;

    /// `dynamic_cast` to this class. Null if the object is not one, or if C++ cannot tell.
    ///
    /// # Safety
    /// `address` is that of a live `Base`.
    unsafe fn downcast(_address: *mut c_void) -> *mut c_void {
        std::ptr::null_mut()
    }
}
