//! C++ exceptions as Rust values.

use std::ffi::c_void;
use std::fmt;
use std::ptr::NonNull;
use std::thread::{self, ThreadId};

use crate::glue::{Catch, Thrown};

/// A C++ exception of any type. It keeps the thrown object alive.
pub struct Exception {
    thrown: NonNull<Thrown>,
    type_name: String,
    message: String,
    caught_on: ThreadId,
}

// SAFETY: C++ lets any thread release a `std::exception_ptr`, and only the catching thread can
// reach the object behind it.
unsafe impl Send for Exception {}
// SAFETY: as above.
unsafe impl Sync for Exception {}

impl Exception {
    /// # Safety
    /// `thrown` came from a shim, and the caller gives it up.
    pub(crate) unsafe fn adopt(thrown: NonNull<Thrown>) -> Self {
        // SAFETY: the caller's promise.
        let (type_name, message) = unsafe { thrown.as_ref().texts() };
        Self { thrown, type_name, message, caught_on: thread::current().id() }
    }

    pub(crate) fn thrown(&self) -> *mut c_void {
        self.thrown.as_ptr().cast()
    }

    /// The C++ type that was thrown, such as `std::out_of_range` or `int`.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// `what()` of a `std::exception`, or the thrown string or integer. Empty for other types.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The thrown object, if `catch (T&)` would catch it.
    ///
    /// C++ classes are not known to be thread-safe, so on another thread than the one that caught
    /// the exception this is `None`.
    pub fn downcast_ref<T: Catch + ?Sized>(&self) -> Option<&T> {
        if thread::current().id() != self.caught_on {
            return None;
        }
        // SAFETY: `self` keeps the object alive, and `catch` gives null or its address as a `T`.
        unsafe { T::from_address(T::catch(self.thrown())).as_ref() }
    }
}

impl Drop for Exception {
    fn drop(&mut self) {
        // SAFETY: `self` owns it.
        unsafe { Thrown::destroy(self.thrown) }
    }
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.message.as_str() {
            "" => write!(f, "C++ threw {}", self.type_name),
            message => write!(f, "{}: {message}", self.type_name),
        }
    }
}

impl fmt::Debug for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Exception")
            .field("type_name", &self.type_name)
            .field("message", &self.message)
            .finish()
    }
}

/// Leaves a callback or a virtual method written in Rust with an error.
///
/// C++ sees the original exception if the error is one, and the Rust code that called into C++
/// gets the error back as `Err`. Outside a callback this unwinds like a panic with no message.
///
/// With `panic = "abort"` nothing can unwind, so this panics with the error's text, and the program ends.
#[track_caller]
pub fn throw(error: crate::Error) -> ! {
    // `resume_unwind` skips the panic hook, and would abort without a word.
    if cfg!(panic = "abort") {
        panic!(
            "{error}\nThis error cannot be passed on, because the program is built with panic = \"abort\"."
        );
    }
    std::panic::resume_unwind(Box::new(error))
}
