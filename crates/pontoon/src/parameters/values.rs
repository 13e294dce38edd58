//! Parameters that are `Copy`.

use std::marker::PhantomData;

use super::choices::Single;
use super::{Fits, Parameter, how};

/// A parameter of an enum or a `Copy` struct.
#[derive(Debug)]
pub struct Is<T>(PhantomData<T>);

/// A parameter of a `Copy` struct that has converting constructors.
#[derive(Debug)]
pub struct Like<T>(PhantomData<T>);

macro_rules! copied {
    ($([$($generics:tt)*] $kind:ty => $value:ty,)*) => {$(
        impl<$($generics)*> Single for $kind {}

        impl<$($generics)*> Parameter for $kind {
            type Plain = $value;
            type Held = $value;
            type Lent<'h>
                = $value
            where
                Self: 'h;

            #[inline]
            fn __lend<'h>(held: &'h $value) -> $value where Self: 'h {
                *held
            }
        }
    )*};
}

copied!([T: Copy] Is<T> => T, [T: Copy] Like<T> => T,);

impl<T: Copy> Fits<Is<T>, how::Itself> for T {
    #[inline]
    fn __fit(self) -> T {
        self
    }
}

impl<T: Copy, A: Into<T>> Fits<Like<T>, how::Itself> for A {
    #[inline]
    fn __fit(self) -> T {
        self.into()
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        copied!([] $number => $number,);

        impl Fits<$number, how::Itself> for $number {
            #[inline]
            fn __fit(self) -> Self {
                self
            }
        }
    )*};
}

numbers!(bool i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);
