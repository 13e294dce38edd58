//! Parameters that are a run of elements.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use smallvec::SmallVec;

use super::references::Coerces;
use super::{Fits, Parameter, how};
use crate::glue::Handle;

impl<T> Parameter for &[T] {
    type Plain = Self;
    type Held = Self;
    type Lent<'h>
        = Self
    where
        Self: 'h;

    #[inline]
    fn __lend<'h>(held: &'h Self) -> Self
    where
        Self: 'h,
    {
        held
    }
}

macro_rules! slices {
    ($($reference:ty),*) => {$(
        impl<'a, T, How, U: Coerces<[T], How> + ?Sized> Fits<&'a [T], how::Borrowed<How>> for $reference {
            #[inline]
            fn __fit(self) -> &'a [T] {
                U::coerce(self)
            }
        }
    )*};
}

slices!(&'a U, &'a mut U);

/// A slice, or elements that were gathered for one call.
pub enum Elements<'a, T> {
    Borrowed(&'a [T]),
    /// Bitwise copies, of values that are `Copy` or borrowed for `'a`.
    Gathered(SmallVec<[ManuallyDrop<T>; 4]>),
}

/// A run of `Copy` elements, for which one element can stand.
#[derive(Debug)]
pub struct OneOrMore<'a, T>(PhantomData<&'a T>);

/// A run of handles.
#[derive(Debug)]
pub struct Handles<'a, T>(PhantomData<&'a T>);

macro_rules! gathered {
    ($($kind:ident),*) => {$(
        impl<'a, T> Parameter for $kind<'a, T> {
            type Plain = &'a [T];
            type Held = Elements<'a, T>;
            type Lent<'h>
                = &'h [T]
            where
                Self: 'h;

            #[inline]
            fn __lend<'h>(held: &'h Elements<'a, T>) -> &'h [T] where Self: 'h {
                match held {
                    Elements::Borrowed(elements) => elements,
                    // SAFETY: `ManuallyDrop<T>` has the layout of `T`.
                    Elements::Gathered(copies) => unsafe { std::slice::from_raw_parts(copies.as_ptr().cast(), copies.len()) },
                }
            }
        }
    )*};
}

gathered!(OneOrMore, Handles);

impl<'a, T: 'a, How, A: Fits<&'a [T], How>> Fits<OneOrMore<'a, T>, how::Borrowed<How>> for A {
    #[inline]
    fn __fit(self) -> Elements<'a, T> {
        Elements::Borrowed(self.__fit())
    }
}

impl<'a, T: Copy> Fits<OneOrMore<'a, T>, how::Itself> for T {
    #[inline]
    fn __fit(self) -> Elements<'a, T> {
        Elements::Gathered(smallvec::smallvec![ManuallyDrop::new(self)])
    }
}

/// An element of a list that stands for handles of the type `T`.
pub trait Listed<T, How>: Sized {
    fn handles(list: &[Self]) -> Elements<'_, T>;
}

impl<T: Handle> Listed<T, how::Itself> for T {
    #[inline]
    fn handles(list: &[T]) -> Elements<'_, T> {
        Elements::Borrowed(list)
    }
}

impl<T: Handle> Listed<T, how::Borrowed<()>> for &T {
    #[inline]
    fn handles(list: &[Self]) -> Elements<'_, T> {
        // SAFETY: a `Handle` can be read at another address, the copies are never dropped, and the result borrows the originals.
        Elements::Gathered(
            list.iter().map(|&handle| ManuallyDrop::new(unsafe { std::ptr::read(handle) })).collect(),
        )
    }
}

macro_rules! handles {
    ($([$($generics:tt)*] $list:ty, $how:ty;)*) => {$(
        impl<'a, T, E: Listed<T, Inner> + 'a, Inner, $($generics)*> Fits<Handles<'a, T>, how::Borrowed<(E, Inner, $how)>> for $list {
            #[inline]
            fn __fit(self) -> Elements<'a, T> {
                E::handles(Coerces::<[E], $how>::coerce(self))
            }
        }
    )*};
}

handles! {
    [] &'a [E], how::Itself;
    [] &'a mut [E], how::Itself;
    [How, U: Deref<Target: Coerces<[E], How>>] &'a U, how::Dereferenced<How>;
}

// Each length has an impl of its own, so that `&[]` needs no type.
macro_rules! arrays {
    ($($len:literal)*) => { handles!($([] &'a [E; $len], how::Unsized;)*); };
}

arrays!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);

impl<'a, T> Fits<Handles<'a, T>, how::Unsized> for &'a [T; 0] {
    #[inline]
    fn __fit(self) -> Elements<'a, T> {
        Elements::Borrowed(self)
    }
}
