//! What a parameter takes that is a reference to a container: Rust's collection, or the C++ object.

use crate::glue::{Changed, Stored, Tape};
use crate::{Delete, Owned};

/// What C++ can read as the container `C`: one in place, which is not copied, or a slice, a map or a set.
///
/// # Safety
/// Only the runtime and the generator implement it.
pub unsafe trait Argument<C> {
    /// Appends what the shim's `Either` reads.
    ///
    /// # Safety
    /// `self` stays as it is until the tape has been read.
    #[doc(hidden)]
    unsafe fn __put(&self, tape: &mut Tape);
}

/// What C++ can change as the string or container `C`: one in place, or its Rust kin, which goes over and comes back.
///
/// # Safety
/// Only the runtime and the generator implement it.
pub unsafe trait MutArgument<C: Stored> {
    #[doc(hidden)]
    fn __lend(&mut self) -> Changed<'_, C::Value>;
}

/// A generic parameter does not dereference or unsize its argument, so each such type passes itself on.
macro_rules! passed_on {
    ($([$($generics:tt)*] $own:ty => $target:ty,)*) => {$(
        // SAFETY: it writes what its target does.
        unsafe impl<C, $($generics)*> Argument<C> for $own
        where
            $target: Argument<C>,
        {
            #[inline]
            unsafe fn __put(&self, tape: &mut Tape) {
                // SAFETY: the caller's promise.
                unsafe { <$target>::__put(self, tape) }
            }
        }
    )*};
}

passed_on! {
    [T: ?Sized] &T => T,
    [T: ?Sized] &mut T => T,
    [T: ?Sized] Box<T> => T,
    [T: ?Sized] std::rc::Rc<T> => T,
    [T: ?Sized] std::sync::Arc<T> => T,
    [T: Delete + ?Sized] Owned<T> => T,
    [T] Vec<T> => [T],
}

// The bindings implement it for an empty array, so that `&[]` needs no type.
macro_rules! arrays {
    ($($len:literal)*) => { passed_on!($([T] [T; $len] => [T],)*); };
}
arrays!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

// SAFETY: it lends what its target does.
unsafe impl<C: Stored, T: MutArgument<C> + ?Sized> MutArgument<C> for &mut T {
    fn __lend(&mut self) -> Changed<'_, C::Value> {
        T::__lend(self)
    }
}

// SAFETY: as above.
unsafe impl<C: Stored, T: MutArgument<C> + Delete + ?Sized> MutArgument<C> for Owned<T> {
    fn __lend(&mut self) -> Changed<'_, C::Value> {
        T::__lend(self)
    }
}
