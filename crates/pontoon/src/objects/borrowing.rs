//! Objects that point into something else.

use std::fmt;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use crate::{Delete, Inherits, Owned};

/// An owned object, such as a cursor, that must not outlive what it was made from.
///
/// It holds the polymorphic objects that a method gives, whose real class no header shows, and the classes that a
/// preset lists as `borrowing`.
#[repr(transparent)]
pub struct Borrowing<'a, T: Delete + ?Sized> {
    object: Owned<T>,
    lender: PhantomData<&'a ()>,
}

impl<'a, T: Delete + ?Sized> Borrowing<'a, T> {
    /// The object, free of its borrow.
    ///
    /// # Safety
    /// It points at nothing that it was made from, or does not outlive that.
    pub unsafe fn into_owned(this: Self) -> Owned<T> {
        // SAFETY: `this` is not dropped, so the object has one owner.
        unsafe { std::ptr::read(&ManuallyDrop::new(this).object) }
    }

    /// The same as [`Owned::upcast`].
    pub fn upcast<Base: Delete + ?Sized>(self) -> Borrowing<'a, Base>
    where
        T: Inherits<Base>,
    {
        // SAFETY: the result has the borrow again.
        unsafe { Self::into_owned(self) }.upcast().into()
    }

    /// The same as [`Owned::downcast`].
    pub fn downcast<Derived: Delete + Inherits<T> + ?Sized>(self) -> Result<Borrowing<'a, Derived>, Self> {
        // SAFETY: either result has the borrow again.
        unsafe { Self::into_owned(self) }.downcast().map(Into::into).map_err(Into::into)
    }
}

impl<T: Delete + ?Sized> From<Owned<T>> for Borrowing<'_, T> {
    fn from(object: Owned<T>) -> Self {
        Self { object, lender: PhantomData }
    }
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
