//! C++'s converting constructors.

use std::borrow::Borrow;
use std::ops::Deref;

use crate::glue::{Class, Convert};
use crate::{Delete, Owned};

/// What a `const T&` parameter accepts: a reference to a `T` or to a derived class, a `T` by value,
/// or anything that `T` has a converting constructor for.
pub trait IntoRef<'a, T: Class + ?Sized> {
    /// Lends `self`, or builds a `T` from it.
    fn into_ref(self) -> Held<'a, T>;
}

/// The result of [`IntoRef`].
pub enum Held<'a, T: Class + ?Sized> {
    /// The caller's own object.
    Borrowed(&'a T),
    /// A temporary.
    Made(T::Value),
}

impl<T: Class + ?Sized> Deref for Held<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match self {
            Self::Borrowed(object) => object,
            Self::Made(value) => value.borrow(),
        }
    }
}

impl<'a, T: Class + ?Sized, U: AsRef<T> + ?Sized> IntoRef<'a, T> for &'a U {
    #[inline]
    fn into_ref(self) -> Held<'a, T> {
        Held::Borrowed(self.as_ref())
    }
}

impl<'a, T: Class + ?Sized> IntoRef<'a, T> for Held<'a, T> {
    #[inline]
    fn into_ref(self) -> Self {
        self
    }
}

impl<'a, T: Delete + Class<Value = Self> + ?Sized> IntoRef<'a, T> for Owned<T> {
    fn into_ref(self) -> Held<'a, T> {
        Held::Made(self)
    }
}

// A generated crate may not implement `From<i32>` for `Owned`: both are foreign to it.
macro_rules! convert_from {
    ($($source:ty)*) => {$(
        impl<T: Delete + Convert<$source> + ?Sized> From<$source> for Owned<T> {
            fn from(source: $source) -> Self {
                T::convert(source)
            }
        }
    )*};
}
convert_from!(bool i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

impl<'a, T: Delete + Convert<&'a U> + ?Sized, U: ?Sized> From<&'a U> for Owned<T> {
    fn from(source: &'a U) -> Self {
        T::convert(source)
    }
}

macro_rules! convert_from_tuples {
    ($last:ident) => {};
    ($first:ident $($part:ident)+) => {
        impl<T: Delete + Convert<($first, $($part),+)> + ?Sized, $first, $($part),+> From<($first, $($part),+)> for Owned<T> {
            fn from(parts: ($first, $($part),+)) -> Self {
                T::convert(parts)
            }
        }
        convert_from_tuples!($($part)+);
    };
}
convert_from_tuples!(A B C D E F G H I J K L);
