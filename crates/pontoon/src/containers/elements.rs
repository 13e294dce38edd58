//! How an element is seen where it lies in its container.

use std::borrow::Borrow;
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use bstr::{BStr, BString};

use super::Text;
use crate::Native;
use crate::glue::{self, Keys, Stored, Tape};

/// # Safety
/// Both functions give a reference to the element at the address.
pub unsafe trait Element: 'static {
    /// What `get` and `iter` refer to.
    type Ref: ?Sized + 'static;
    /// What `[]` refers to.
    type Indexed: Native + ?Sized + 'static;

    /// # Safety
    /// Such an element is at the address, and stays as it is for `'a`.
    unsafe fn lend<'a>(address: *mut c_void) -> &'a Self::Ref;
}

/// # Safety
/// A `Mut` can stand for the element at its address.
pub unsafe trait ElementMut: Element {
    /// What `get_mut` and `iter_mut` refer to.
    type Mut: Native + ?Sized + 'static;
}

/// A value that has the same bytes in Rust.
pub struct Same<T>(PhantomData<T>);
/// An object of a class.
pub struct Class<T: ?Sized>(PhantomData<T>);
/// Another type of this module.
pub struct Nested<T: ?Sized>(PhantomData<T>);
/// A string.
pub struct Word<C>(PhantomData<C>);
/// One of a `vector<bool>`, which has no address of its own.
pub struct Bit;

macro_rules! seen_directly {
    ($($kind:ident [$($bounds:tt)*])*) => {$(
        // SAFETY: the element is a `T`.
        unsafe impl<T: $($bounds)* 'static> Element for $kind<T> {
            type Ref = T;
            type Indexed = T;

            #[inline]
            unsafe fn lend<'a>(address: *mut c_void) -> &'a T {
                // SAFETY: the caller's promise.
                unsafe { &*T::from_address(address) }
            }
        }

        // SAFETY: as above.
        unsafe impl<T: $($bounds)* 'static> ElementMut for $kind<T> {
            type Mut = T;
        }
    )*};
}
seen_directly!(Same [] Class [Native + ?Sized +] Nested [Native + ?Sized +]);

// SAFETY: the element is the string that `C` stands for.
unsafe impl<C: Stored> Element for Word<C> {
    type Ref = BStr;
    type Indexed = Letters<C>;

    #[inline]
    unsafe fn lend<'a>(address: *mut c_void) -> &'a BStr {
        // SAFETY: the caller's promise.
        unsafe { &*Text::<C>::from_address(address) }
    }
}

// SAFETY: as above.
unsafe impl<C: Stored> ElementMut for Word<C> {
    type Mut = Text<C>;
}

// SAFETY: the shim gives the address of a constant.
unsafe impl Element for Bit {
    type Ref = bool;
    type Indexed = bool;

    unsafe fn lend<'a>(address: *mut c_void) -> &'a bool {
        // SAFETY: the caller's promise.
        unsafe { &*address.cast() }
    }
}

/// A string in a container, as `[]` gives it. It dereferences to a [`BStr`], and unlike one it can be printed
/// without a `&`. To change the string, use `get_mut`.
#[repr(C)]
pub struct Letters<C>(PhantomData<(C, *mut u8)>);

impl<C: Stored> Deref for Letters<C> {
    type Target = BStr;

    fn deref(&self) -> &BStr {
        // SAFETY: only `[]` makes a reference to one, from the address of a string.
        unsafe { Word::<C>::lend(glue::address(self)) }
    }
}

impl<C: Stored> AsRef<[u8]> for Letters<C> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl<C: Stored, Other: AsRef<[u8]> + ?Sized> PartialEq<Other> for Letters<C> {
    fn eq(&self, other: &Other) -> bool {
        self.as_ref() == other.as_ref()
    }
}

impl<C: Stored> From<&Letters<C>> for BString {
    fn from(letters: &Letters<C>) -> Self {
        letters.as_ref().into()
    }
}

impl<C: Stored> fmt::Display for Letters<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<C: Stored> fmt::Debug for Letters<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

/// What finds a key of the map or set `C`: any text for a string, and otherwise a reference to a key.
///
/// # Safety
/// It is implemented here alone.
pub unsafe trait Query<C: Keys, Kind = <C as Keys>::KeyKind> {
    /// Calls `find` with a tape that has the key.
    #[doc(hidden)]
    fn __with<R>(&self, find: impl FnOnce(&Tape) -> R) -> R;
}

#[inline]
fn with_value<R>(value: impl Copy, find: impl FnOnce(&Tape) -> R) -> R {
    let mut tape = Tape::new();
    tape.value(value);
    find(&tape)
}

// SAFETY: a string is read from a span.
unsafe impl<C: Keys, T, Q: AsRef<[u8]> + ?Sized> Query<C, Word<T>> for Q {
    fn __with<R>(&self, find: impl FnOnce(&Tape) -> R) -> R {
        with_value(glue::span(self.as_ref()), find)
    }
}

// SAFETY: such a value is read from its bytes.
unsafe impl<C: Keys, T: Copy, Q: Borrow<T> + ?Sized> Query<C, Same<T>> for Q {
    fn __with<R>(&self, find: impl FnOnce(&Tape) -> R) -> R {
        with_value(*self.borrow(), find)
    }
}

// SAFETY: an object is read from its address, and a search does not move from it.
unsafe impl<C: Keys, T: ?Sized, Q: Borrow<T> + ?Sized> Query<C, Class<T>> for Q {
    fn __with<R>(&self, find: impl FnOnce(&Tape) -> R) -> R {
        with_value(glue::address::<T>(self.borrow()), find)
    }
}

// SAFETY: the key's own codec writes it.
unsafe impl<C: Keys<Key: Clone>, T: ?Sized, Q: Borrow<C::Key> + ?Sized> Query<C, Nested<T>> for Q {
    fn __with<R>(&self, find: impl FnOnce(&Tape) -> R) -> R {
        find(&super::object::tape_of(&mut self.borrow().clone(), C::put_key))
    }
}
