//! A `Scalar` as its four numbers, and as an array argument.

use std::ops::{Deref, DerefMut};

use pontoon::{Held, IntoRef};

use crate::cv::{_InputArray, Matx_double_4_1, Scalar};

const _: () =
    assert!(size_of::<Scalar>() == size_of::<[f64; 4]>() && align_of::<Scalar>() == align_of::<f64>());

impl Deref for Scalar {
    type Target = [f64; 4];

    fn deref(&self) -> &[f64; 4] {
        // SAFETY: its only member is `double val[4]`, which every constructor fills and no const method changes.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}

impl DerefMut for Scalar {
    fn deref_mut(&mut self) -> &mut [f64; 4] {
        // SAFETY: as above, and any four numbers are a `Scalar`.
        unsafe { &mut *std::ptr::from_mut(self).cast() }
    }
}

// In C++ a `Scalar` derives from that matrix, by way of a class that Rust has as an array.
macro_rules! as_input {
    ($($source:ty: |$value:pat_param| $numbers:expr;)*) => {$(
        impl<'b, 's> IntoRef<'b, _InputArray<'s>> for $source {
            fn into_ref(self) -> Held<'b, _InputArray<'s>> {
                let $value = self;
                IntoRef::<_InputArray>::into_ref(Matx_double_4_1 { val: $numbers })
            }
        }
    )*};
}

as_input! {
    Scalar: |scalar| *scalar;
    &Scalar: |scalar| **scalar;
    (f64, f64): |(a, b)| [a, b, 0.0, 0.0];
    (f64, f64, f64): |(a, b, c)| [a, b, c, 0.0];
    (f64, f64, f64, f64): |(a, b, c, d)| [a, b, c, d];
}
