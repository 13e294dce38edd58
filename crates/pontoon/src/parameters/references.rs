//! Parameters that are a const reference to an object or to text.

use std::borrow::Cow;
use std::ffi::CStr;
use std::marker::PhantomData;
use std::ops::Deref;

use super::choices::Single;
use super::{Fits, Parameter, how};
use crate::glue::Class;
use crate::{BStr, BString, Delete, Held, IntoRef, Owned};

/// What rustc would coerce a `&Self` to, had the parameter a fixed type.
#[diagnostic::on_unimplemented(message = "a `{Self}` is no `{T}`, and does not dereference to one")]
pub trait Coerces<T: ?Sized, How> {
    fn coerce(&self) -> &T;
}

impl<T: ?Sized> Coerces<T, how::Itself> for T {
    #[inline]
    fn coerce(&self) -> &T {
        self
    }
}

impl<T, const N: usize> Coerces<[T], how::Unsized> for [T; N] {
    #[inline]
    fn coerce(&self) -> &[T] {
        self
    }
}

impl<T: ?Sized, How, U: Deref<Target: Coerces<T, How>> + ?Sized> Coerces<T, how::Dereferenced<How>> for U {
    #[inline]
    fn coerce(&self) -> &T {
        U::Target::coerce(self)
    }
}

/// A const reference to a class that has converting constructors.
#[derive(Debug)]
pub struct LikeRef<'a, T: ?Sized>(PhantomData<&'a T>);

macro_rules! objects {
    ($($kind:ty),*) => {$(
        impl<'a, T: Class + ?Sized> Single for $kind {}

        impl<'a, T: Class + ?Sized> Parameter for $kind {
            type Plain = &'a T;
            type Held = Held<'a, T>;
            type Lent<'h>
                = &'h T
            where
                Self: 'h;

            #[inline]
            fn __lend<'h>(held: &'h Held<'a, T>) -> &'h T where Self: 'h {
                held
            }
        }
    )*};
}

objects!(&'a T, LikeRef<'a, T>);

impl<'a, T: Class + ?Sized, A: IntoRef<'a, T>> Fits<LikeRef<'a, T>, how::Itself> for A {
    #[inline]
    fn __fit(self) -> Held<'a, T> {
        self.into_ref()
    }
}

macro_rules! borrowed {
    ($($reference:ty),*) => {$(
        impl<'a, T: Class + ?Sized, How, U: Coerces<T, How> + ?Sized> Fits<&'a T, how::Borrowed<How>> for $reference {
            #[inline]
            fn __fit(self) -> Held<'a, T> {
                Held::Borrowed(U::coerce(self))
            }
        }
    )*};
}

borrowed!(&'a U, &'a mut U);

impl<'a, T: Class<Value = T>> Fits<&'a T, how::Itself> for T {
    #[inline]
    fn __fit(self) -> Held<'a, T> {
        Held::Made(self)
    }
}

impl<'a, T: Class<Value = Self> + Delete + ?Sized> Fits<&'a T, how::Unsized> for Owned<T> {
    #[inline]
    fn __fit(self) -> Held<'a, T> {
        Held::Made(self)
    }
}

impl Single for &BStr {}

impl Parameter for &BStr {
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

impl<'a, U: AsRef<[u8]> + ?Sized> Fits<&'a BStr, how::Itself> for &'a U {
    #[inline]
    fn __fit(self) -> &'a BStr {
        BStr::new(self)
    }
}

impl Parameter for &CStr {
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

impl<'a, How, U: Coerces<CStr, How> + ?Sized> Fits<&'a CStr, how::Borrowed<How>> for &'a U {
    #[inline]
    fn __fit(self) -> &'a CStr {
        U::coerce(self)
    }
}

/// A string parameter that also takes a `String`, a `BString`, a `Cow` or a `Vec<u8>`.
#[derive(Debug)]
pub struct Text<'a>(PhantomData<&'a BStr>);

impl<'a> Parameter for Text<'a> {
    type Plain = &'a BStr;
    type Held = Cow<'a, [u8]>;
    type Lent<'h>
        = &'h BStr
    where
        Self: 'h;

    #[inline]
    fn __lend<'h>(held: &'h Cow<'a, [u8]>) -> &'h BStr
    where
        Self: 'h,
    {
        BStr::new(held)
    }
}

macro_rules! texts {
    ($([$($generics:tt)*] $own:ty, |$text:ident| $bytes:expr;)*) => {$(
        impl<'a, $($generics)*> Fits<Text<'a>, how::Itself> for $own {
            #[inline]
            fn __fit(self) -> Cow<'a, [u8]> {
                let $text = self;
                $bytes.into()
            }
        }
    )*};
}

texts! {
    [U: AsRef<[u8]> + ?Sized] &'a U, |text| text.as_ref();
    [] String, |text| text.into_bytes();
    [] BString, |text| Vec::from(text);
    [] Vec<u8>, |text| text;
    [] Cow<'_, str>, |text| text.into_owned().into_bytes();
}
