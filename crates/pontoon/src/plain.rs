//! What the runtime knows about the bytes of a type. The generator implements these traits.

/// A value that C and Rust lay out alike and that is copied bytewise.
///
/// # Safety
/// The type has a C layout, and [`FIELDS`](Self::FIELDS) holds true offsets.
pub unsafe trait Plain: Copy + 'static {
    /// The name and byte offset of each member that has an address.
    const FIELDS: &'static [(&'static str, usize)] = &[];
}

/// A [`Plain`] type for which every pattern of initialised bytes is a valid value.
///
/// `bool`, structs that hold one, and C++ classes with private members are not.
///
/// # Safety
/// Any initialised bytes are a value that safe code may use, and every byte outside
/// [`PADDING`](Self::PADDING) is initialised in every value.
pub unsafe trait AnyBits: Plain {
    /// The bytes that copying a value may leave uninitialised.
    const PADDING: &'static [Padding] = &[];
}

/// Where a type has padding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Padding {
    /// A gap between members, or after the last.
    Gap {
        /// Where the gap starts.
        offset: usize,
        /// Its length in bytes.
        len: usize,
    },
    /// A member, or an array of them, with padding of its own.
    Nested {
        /// Where the first element starts.
        offset: usize,
        /// The size of an element.
        stride: usize,
        /// The number of elements.
        count: usize,
        /// The padding of one element.
        inner: &'static [Padding],
    },
}

impl Padding {
    /// Writes zeroes over the padding of `count` values, so that all their bytes can be read.
    ///
    /// # Safety
    /// `values` is valid for writing `count` values. It need not be aligned.
    #[inline]
    pub unsafe fn clear<T: AnyBits>(values: *mut T, count: usize) {
        if !T::PADDING.is_empty() {
            let all = Self::Nested { offset: 0, stride: size_of::<T>(), count, inner: T::PADDING };
            // SAFETY: `AnyBits` promises that `PADDING` lies inside one value.
            unsafe { all.zero(values.cast()) }
        }
    }

    unsafe fn zero(self, base: *mut u8) {
        match self {
            // SAFETY: the caller's memory covers every range that `self` describes.
            Self::Gap { offset, len } => unsafe { base.add(offset).write_bytes(0, len) },
            Self::Nested { offset, stride, count, inner } => {
                for element in 0..count {
                    for padding in inner {
                        // SAFETY: as above; `inner` is relative to the element.
                        unsafe { padding.zero(base.add(offset + element * stride)) }
                    }
                }
            }
        }
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        // SAFETY: a number has its C layout and no members.
        unsafe impl Plain for $number {}
        // SAFETY: a number has no invalid value and no padding.
        unsafe impl AnyBits for $number {}
    )*};
}
numbers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

// SAFETY: Rust's `bool` is C's.
unsafe impl Plain for bool {}

// SAFETY: a pointer to a sized type is a C pointer.
unsafe impl<T: 'static> Plain for *const T {}
// SAFETY: any address is a valid raw pointer; only following it is unsafe.
unsafe impl<T: 'static> AnyBits for *const T {}
// SAFETY: as for `*const T`.
unsafe impl<T: 'static> Plain for *mut T {}
// SAFETY: as for `*const T`.
unsafe impl<T: 'static> AnyBits for *mut T {}

// SAFETY: an array is its elements, end to end.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}
// SAFETY: an array adds no padding to that of its elements.
unsafe impl<T: AnyBits, const N: usize> AnyBits for [T; N] {
    const PADDING: &'static [Padding] = if T::PADDING.is_empty() {
        &[]
    } else {
        &[Padding::Nested { offset: 0, stride: size_of::<T>(), count: N, inner: T::PADDING }]
    };
}
