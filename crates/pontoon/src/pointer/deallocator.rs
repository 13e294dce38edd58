//! How adopted memory is freed.

use std::ffi::c_void;
use std::fmt;

/// Frees memory that a [`Pointer`](super::Pointer) has [adopted](super::Pointer::adopt).
///
/// It runs once, with the adopted address, on the thread that drops the last handle.
pub struct Deallocator(Kind);

enum Kind {
    Free,
    CFunction(unsafe extern "C" fn(*mut c_void)),
    Closure(Box<dyn FnOnce(*mut c_void) + Send>),
}

impl Deallocator {
    /// C's `free`.
    pub const fn free() -> Self {
        Self(Kind::Free)
    }

    /// A C function with the signature of `free`. Call any other from a [`closure`](Self::closure).
    pub const fn c_function(function: unsafe extern "C" fn(*mut c_void)) -> Self {
        Self(Kind::CFunction(function))
    }

    /// A closure. If it panics, the panic reaches whoever dropped the last handle.
    pub fn closure(closure: impl FnOnce(*mut c_void) + Send + 'static) -> Self {
        Self(Kind::Closure(Box::new(closure)))
    }

    /// # Safety
    /// This is the right way to free `address`, and nothing uses that memory afterwards.
    pub(super) unsafe fn run(self, address: *mut c_void) {
        match self.0 {
            // SAFETY: the caller says that `free` suits the address.
            Kind::Free => unsafe { libc::free(address) },
            // SAFETY: the caller says that the function suits the address.
            Kind::CFunction(function) => unsafe { function(address) },
            Kind::Closure(closure) => closure(address),
        }
    }

    pub(super) fn describe(&self) -> &'static str {
        match self.0 {
            Kind::Free => "free",
            Kind::CFunction(_) => "C function",
            Kind::Closure(_) => "closure",
        }
    }
}

impl fmt::Debug for Deallocator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Deallocator({})", self.describe())
    }
}
