//! Objects that point into something else.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use crate::{Delete, Owned};

/// An owned object, such as a cursor, that must not outlive what it was made from.
///
/// The classes that a preset lists as `borrowing` are held in this instead of [`Owned`].
#[repr(transparent)]
pub struct Borrowing<'a, T: Delete + ?Sized> {
    object: Owned<T>,
    lender: PhantomData<&'a ()>,
}

// The destructor may use the lender. Without this impl the borrow would end before it runs.
impl<T: Delete + ?Sized> Drop for Borrowing<'_, T> {
    fn drop(&mut self) {}
}

impl<T: Delete + ?Sized> Deref for Borrowing<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T: Delete + ?Sized> DerefMut for Borrowing<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.object
    }
}

impl<T: Delete + fmt::Debug + ?Sized> fmt::Debug for Borrowing<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.object.fmt(f)
    }
}

impl<T: Delete + fmt::Display + ?Sized> fmt::Display for Borrowing<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.object.fmt(f)
    }
}

impl<T: Delete + AsRef<U> + ?Sized, U: ?Sized> AsRef<U> for Borrowing<'_, T> {
    fn as_ref(&self) -> &U {
        self.object.as_ref()
    }
}

impl<T: Delete + AsMut<U> + ?Sized, U: ?Sized> AsMut<U> for Borrowing<'_, T> {
    fn as_mut(&mut self) -> &mut U {
        self.object.as_mut()
    }
}
