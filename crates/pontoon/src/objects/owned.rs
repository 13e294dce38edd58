//! The owner of a C++ object on the heap.

use std::cmp::Ordering;
use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{self, Deref, DerefMut};
use std::ptr::NonNull;

use crate::glue::{Create, Duplicate, Operator};
use crate::{Delete, Inherits, MutPtr};

/// A C++ object made by `new` and deleted on drop: a `std::unique_ptr<T>` that is never null.
///
/// It dereferences to the class, and has the traits that the class has.
#[repr(transparent)]
pub struct Owned<T: Delete + ?Sized> {
    address: NonNull<c_void>,
    class: PhantomData<T>,
}

// SAFETY: `Owned` is the only owner, so it can go where the object can.
unsafe impl<T: Delete + Send + ?Sized> Send for Owned<T> {}
// SAFETY: `&Owned<T>` gives nothing but `&T`.
unsafe impl<T: Delete + Sync + ?Sized> Sync for Owned<T> {}

impl<T: Delete + ?Sized> Unpin for Owned<T> {}

impl<T: Delete + ?Sized> Owned<T> {
    /// Takes over an object, or returns `None` for null.
    ///
    /// # Safety
    /// C++'s `delete` may be called on `pointer`, and nothing else will call it.
    #[inline]
    pub unsafe fn from_raw(pointer: MutPtr<T>) -> Option<Self> {
        NonNull::new(pointer.address()).map(|address| Self { address, class: PhantomData })
    }

    /// Gives the object away without deleting it.
    #[inline]
    pub fn into_raw(this: Self) -> MutPtr<T> {
        MutPtr::from_address(ManuallyDrop::new(this).address.as_ptr())
    }

    /// Keeps the object for the rest of the program.
    pub fn leak(this: Self) -> &'static mut T {
        // SAFETY: the object is never deleted, and its only owner is gone.
        unsafe { &mut *T::from_address(Self::into_raw(this).address()) }
    }

    /// The same object, owned through a base. Does not compile unless the base's destructor is virtual.
    pub fn upcast<Base: Delete + ?Sized>(self) -> Owned<Base>
    where
        T: Inherits<Base>,
    {
        const { assert!(Base::VIRTUAL, "a base without a virtual destructor cannot own a derived object") };
        // SAFETY: the object is alive, and the base of a non-null object is not null.
        let address = unsafe { NonNull::new_unchecked(T::upcast(Self::into_raw(self).address())) };
        Owned { address, class: PhantomData }
    }

    /// The same object as a derived class, or `self` again if it is not one.
    pub fn downcast<Derived: Delete + Inherits<T> + ?Sized>(self) -> Result<Owned<Derived>, Self> {
        // SAFETY: the object is alive.
        let Some(address) = NonNull::new(unsafe { Derived::downcast(self.address.as_ptr()) }) else {
            return Err(self);
        };
        Self::into_raw(self);
        Ok(Owned { address, class: PhantomData })
    }
}

impl<T: Delete + ?Sized> Drop for Owned<T> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this is the object's only owner.
        unsafe { T::delete(self.address.as_ptr()) }
    }
}

impl<T: Delete + ?Sized> Deref for Owned<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the object lives as long as `self`.
        unsafe { &*T::from_address(self.address.as_ptr()) }
    }
}

impl<T: Delete + ?Sized> DerefMut for Owned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the object lives as long as `self`, its only owner.
        unsafe { &mut *T::from_address(self.address.as_ptr()) }
    }
}

impl<T: Delete + AsRef<U> + ?Sized, U: ?Sized> AsRef<U> for Owned<T> {
    fn as_ref(&self) -> &U {
        (**self).as_ref()
    }
}

impl<T: Delete + AsMut<U> + ?Sized, U: ?Sized> AsMut<U> for Owned<T> {
    fn as_mut(&mut self) -> &mut U {
        (**self).as_mut()
    }
}

impl<T: Delete + ?Sized> std::borrow::Borrow<T> for Owned<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: Duplicate + ?Sized> Clone for Owned<T> {
    fn clone(&self) -> Self {
        T::duplicate(self)
    }
}

impl<T: Create + ?Sized> Default for Owned<T> {
    fn default() -> Self {
        T::create()
    }
}

impl<T: Delete + fmt::Display + ?Sized> fmt::Display for Owned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Delete + fmt::Debug + ?Sized> fmt::Debug for Owned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

// Every comparison is passed on, because a class may define each in its own way.
impl<T: Delete + PartialEq<U> + ?Sized, U: Delete + ?Sized> PartialEq<Owned<U>> for Owned<T> {
    fn eq(&self, other: &Owned<U>) -> bool {
        **self == **other
    }

    #[expect(clippy::partialeq_ne_impl, reason = "the class may have an `operator!=` of its own")]
    fn ne(&self, other: &Owned<U>) -> bool {
        **self != **other
    }
}

impl<T: Delete + PartialOrd<U> + ?Sized, U: Delete + ?Sized> PartialOrd<Owned<U>> for Owned<T> {
    fn partial_cmp(&self, other: &Owned<U>) -> Option<Ordering> {
        (**self).partial_cmp(other)
    }

    fn lt(&self, other: &Owned<U>) -> bool {
        **self < **other
    }

    fn le(&self, other: &Owned<U>) -> bool {
        **self <= **other
    }

    fn gt(&self, other: &Owned<U>) -> bool {
        **self > **other
    }

    fn ge(&self, other: &Owned<U>) -> bool {
        **self >= **other
    }
}

impl<T: Delete + Eq + ?Sized> Eq for Owned<T> {}

impl<T: Delete + Ord + ?Sized> Ord for Owned<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        (**self).cmp(other)
    }
}

impl<T: Delete + ops::Index<I> + ?Sized, I> ops::Index<I> for Owned<T> {
    type Output = T::Output;

    fn index(&self, index: I) -> &T::Output {
        &(**self)[index]
    }
}

impl<T: Delete + ops::IndexMut<I> + ?Sized, I> ops::IndexMut<I> for Owned<T> {
    fn index_mut(&mut self, index: I) -> &mut T::Output {
        &mut (**self)[index]
    }
}

/// Each operator is told apart by a character, because a bound on `&T` would recurse without end.
macro_rules! binary_operators {
    ($($tag:literal $op:ident $method:ident $assign:ident $assign_method:ident,)*) => {$(
        impl<'a, T: Delete + Operator<'a, $tag, R> + ?Sized, R> ops::$op<R> for &'a Owned<T> {
            type Output = T::Output;

            #[track_caller]
            fn $method(self, right: R) -> T::Output {
                T::apply(self, right)
            }
        }

        impl<T: Delete + ops::$assign<R> + ?Sized, R> ops::$assign<R> for Owned<T> {
            #[track_caller]
            fn $assign_method(&mut self, right: R) {
                (**self).$assign_method(right)
            }
        }
    )*};
}

binary_operators! {
    '+' Add add AddAssign add_assign,
    '-' Sub sub SubAssign sub_assign,
    '*' Mul mul MulAssign mul_assign,
    '/' Div div DivAssign div_assign,
    '%' Rem rem RemAssign rem_assign,
    '&' BitAnd bitand BitAndAssign bitand_assign,
    '|' BitOr bitor BitOrAssign bitor_assign,
    '^' BitXor bitxor BitXorAssign bitxor_assign,
    '<' Shl shl ShlAssign shl_assign,
    '>' Shr shr ShrAssign shr_assign,
}

macro_rules! unary_operators {
    ($($tag:literal $op:ident $method:ident,)*) => {$(
        impl<'a, T: Delete + Operator<'a, $tag, ()> + ?Sized> ops::$op for &'a Owned<T> {
            type Output = T::Output;

            #[track_caller]
            fn $method(self) -> T::Output {
                T::apply(self, ())
            }
        }
    )*};
}

unary_operators! { 'n' Neg neg, '!' Not not, }

impl<'a, T: Delete + crate::glue::Iterate + ?Sized> IntoIterator for &'a Owned<T> {
    type Item = T::Item<'a>;
    type IntoIter = crate::Iter<'a, T::Item<'a>>;

    fn into_iter(self) -> Self::IntoIter {
        T::iterate(self)
    }
}

impl<T: Delete + crate::IntoElements + ?Sized> IntoIterator for Owned<T> {
    type Item = T::Element;
    type IntoIter = std::vec::IntoIter<T::Element>;

    #[track_caller]
    fn into_iter(self) -> Self::IntoIter {
        T::into_elements(self).into_iter()
    }
}
