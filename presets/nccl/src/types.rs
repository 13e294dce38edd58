//! The types of elements, and the ways to reduce them.

use pontoon::{AnyBits, Plain};

use crate::sys::{self, ncclDataType_t};

/// An element that NCCL can send and reduce.
///
/// # Safety
/// The type has the size of [`DATA_TYPE`](Self::DATA_TYPE), and at least its alignment.
pub unsafe trait DataType: AnyBits {
    /// What NCCL calls it.
    const DATA_TYPE: ncclDataType_t;
}

macro_rules! data_types {
    ($($type:ty: $name:ident),*) => {$(
        // SAFETY: the vendor's name states the width, which is that of the Rust type.
        unsafe impl DataType for $type {
            const DATA_TYPE: ncclDataType_t = sys::$name;
        }
    )*};
}

data_types!(i8: ncclInt8, u8: ncclUint8, i32: ncclInt32, u32: ncclUint32, i64: ncclInt64, u64: ncclUint64);
data_types!(f32: ncclFloat32, f64: ncclFloat64);

macro_rules! narrow_floats {
    ($($(#[$doc:meta])* $type:ident($bits:ty): $name:ident,)*) => {$(
        $(#[$doc])*
        ///
        /// It only holds the bits, and equality compares those. `DeviceBuffer::cast` gives a view of this type.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $type(pub $bits);

        // SAFETY: it is laid out as its integer.
        unsafe impl Plain for $type {}
        // SAFETY: an integer has no invalid value and no padding.
        unsafe impl AnyBits for $type {}
        data_types!($type: $name);
    )*};
}

narrow_floats! {
    /// An IEEE 754 half-precision number.
    Float16(u16): ncclFloat16,
    /// The upper half of an `f32`.
    BFloat16(u16): ncclBfloat16,
    /// An 8-bit number with 4 bits of exponent. Reducing it needs compute capability 9.0.
    Float8E4M3(u8): ncclFloat8e4m3,
    /// An 8-bit number with 5 bits of exponent. Reducing it needs compute capability 9.0.
    Float8E5M2(u8): ncclFloat8e5m2,
}

/// How the ranks' elements are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reduction {
    /// Their sum.
    Sum,
    /// Their product.
    Product,
    /// The greatest.
    Max,
    /// The least.
    Min,
    /// Their sum, divided by the number of ranks.
    Average,
}

impl From<Reduction> for sys::ncclRedOp_t {
    fn from(reduction: Reduction) -> Self {
        match reduction {
            Reduction::Sum => sys::ncclSum,
            Reduction::Product => sys::ncclProd,
            Reduction::Max => sys::ncclMax,
            Reduction::Min => sys::ncclMin,
            Reduction::Average => sys::ncclAvg,
        }
    }
}
