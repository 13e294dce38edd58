//! SIMD vectors, such as `__m128`. Each is an array of lanes that is aligned to its size, or on Arm to at most 16.

use crate::{AnyBits, Padding, Plain};

macro_rules! vectors {
    ($($name:ident $bytes:literal $on_arm:literal,)*) => {$(
        #[doc = concat!("A SIMD vector of ", $bytes, " bytes. `A` is the array of its lanes.")]
        #[cfg_attr(not(target_arch = "aarch64"), repr(C, align($bytes)))]
        #[cfg_attr(target_arch = "aarch64", repr(C, align($on_arm)))]
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct $name<A>(pub A);

        // SAFETY: it is its array, and has no members to name.
        unsafe impl<A: Plain> Plain for $name<A> {}

        // SAFETY: it adds padding only after an array that is too short.
        unsafe impl<A: AnyBits> AnyBits for $name<A> {
            const PADDING: &'static [Padding] = &[
                Padding::Nested { offset: 0, stride: 0, count: 1, inner: A::PADDING },
                Padding::Gap { offset: size_of::<A>(), len: size_of::<Self>() - size_of::<A>() },
            ];
        }

        impl<A> From<A> for $name<A> {
            fn from(lanes: A) -> Self {
                Self(lanes)
            }
        }
    )*};
}

vectors! { Simd8 8 8, Simd16 16 16, Simd32 32 16, Simd64 64 16, }
