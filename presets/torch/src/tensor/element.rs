//! The Rust types that a tensor's elements can have.

use pontoon::{Complex, Plain};

use crate::c10::{self, ScalarType};

mod sealed {
    pub trait Sealed {}
}

/// A Rust type with the layout of one of libtorch's dtypes.
pub trait Element: Plain + sealed::Sealed {
    /// That dtype.
    const DTYPE: ScalarType;
}

macro_rules! elements {
    ($($element:ty => $dtype:ident,)*) => {$(
        impl sealed::Sealed for $element {}
        impl Element for $element {
            const DTYPE: ScalarType = ScalarType::$dtype;
        }

        impl super::Nested for $element {
            type Element = Self;
            const DEPTH: usize = 0;

            fn __flatten(&self, _: &mut [Option<usize>], elements: &mut Vec<Self>) -> crate::Result<()> {
                elements.push(*self);
                Ok(())
            }
        }
    )*};
}

elements! {
    bool => Bool,
    u8 => Byte,
    u16 => UInt16,
    u32 => UInt32,
    u64 => UInt64,
    i8 => Char,
    i16 => Short,
    i32 => Int,
    i64 => Long,
    f32 => Float,
    f64 => Double,
    c10::Half => Half,
    c10::BFloat16 => BFloat16,
    c10::Float8_e4m3fn => Float8_e4m3fn,
    c10::Float8_e4m3fnuz => Float8_e4m3fnuz,
    c10::Float8_e5m2 => Float8_e5m2,
    c10::Float8_e5m2fnuz => Float8_e5m2fnuz,
    c10::Float8_e8m0fnu => Float8_e8m0fnu,
    Complex<c10::Half> => ComplexHalf,
    Complex<f32> => ComplexFloat,
    Complex<f64> => ComplexDouble,
}
