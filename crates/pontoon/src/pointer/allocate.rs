//! Allocating and resizing.
//!
//! Every initial value is computed before the allocation, so a `Default` that panics leaks nothing and no
//! outside code runs while elements are uninitialised.

use std::alloc::Layout;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::slice;

use super::Pointer;
use super::block::{BlockRef, Owner};
use crate::memory::MemoryError;
use crate::{Plain, Result};

/// The layout of `count` elements, aligned to `align` or as `T` needs, whichever is more.
#[inline]
pub(super) fn array_layout<T>(count: usize, align: usize) -> Result<Layout> {
    // The count is bounded too, for the sake of types with no size.
    match Layout::array::<T>(count).and_then(|layout| layout.align_to(align)) {
        Ok(layout) if count.cast_signed() >= 0 => Ok(layout),
        _ => Err(MemoryError::TooLarge { count, size: size_of::<T>() }.into()),
    }
}

impl<T: Plain + Default> Pointer<T> {
    /// Allocates `count` elements, each a copy of `T::default()`. With none, it is empty but not null.
    #[inline]
    pub fn new(count: usize) -> Result<Self> {
        Self::filled(count, T::default())
    }

    /// As [`new`](Self::new), for a signed count such as C gives. A negative one is an error.
    pub fn new_signed(count: i64) -> Result<Self> {
        if count < 0 {
            return Err(MemoryError::NegativeSize(count).into());
        }
        Self::new(count.try_into().unwrap_or(usize::MAX))
    }

    /// As [`new`](Self::new), at a multiple of `align`, which is a power of two.
    pub fn new_aligned(count: usize, align: usize) -> Result<Self> {
        if !align.is_power_of_two() {
            return Err(MemoryError::InvalidAlignment(align).into());
        }
        Self::allocate(&[], count, T::default(), align, None)
    }

    /// Moves this handle's elements to a new allocation of `count`, cutting them short or adding defaults.
    ///
    /// The limit becomes `count`, and the position stays unless it is past that. The handle must be null or
    /// the only one to memory that Pontoon allocated.
    pub fn resize(&mut self, count: usize) -> Result<()> {
        self.resize_as(count, T::default())
    }
}

impl<T: Plain> Pointer<T> {
    /// Allocates one element.
    #[inline]
    pub fn from_value(value: T) -> Result<Self> {
        Self::filled(1, value)
    }

    /// Allocates `count` copies of `value`.
    #[inline]
    pub fn filled(count: usize, value: T) -> Result<Self> {
        Self::allocate(&[], count, value, 1, None)
    }

    /// Allocates a copy of `values`.
    pub fn from_slice(values: &[T]) -> Result<Self> {
        let block = BlockRef::allocate(array_layout::<T>(values.len(), 1)?, None)?;
        let base = block.start.cast::<T>();
        // SAFETY: the fresh block is aligned for `T` and has room for the values.
        unsafe { base.copy_from_nonoverlapping(values.as_ptr(), values.len()) };
        Ok(Self::spanning(base, values.len(), block))
    }

    /// Allocates `count` elements: as many of `head` as fit, then copies of `rest`.
    #[inline]
    pub(super) fn allocate(
        head: &[T],
        count: usize,
        rest: T,
        align: usize,
        replaces: Option<usize>,
    ) -> Result<Self> {
        let block = BlockRef::allocate(array_layout::<T>(count, align)?, replaces)?;
        let (base, kept) = (block.start.cast::<T>(), head.len().min(count));
        if size_of::<T>() != 0 {
            // SAFETY: the fresh block is aligned for `T` and has room for `count`, which is at least `kept`.
            let tail = unsafe {
                base.copy_from_nonoverlapping(head.as_ptr(), kept);
                slice::from_raw_parts_mut(base.add(kept).cast::<MaybeUninit<T>>(), count - kept)
            };
            tail.iter_mut().for_each(|element| *element = MaybeUninit::new(rest));
        }
        Ok(Self::spanning(base, count, block))
    }
}

impl Pointer<c_void> {
    pub(crate) fn resize_untyped(&mut self, bytes: usize) -> Result<()> {
        self.resize_as(bytes, 0u8)
    }
}

impl<T> Pointer<T> {
    /// `E` is `T`, or `u8` for `c_void`.
    fn resize_as<E: Plain>(&mut self, count: usize, rest: E) -> Result<()> {
        let resized = if self.is_null() {
            Pointer::filled(count, rest)?
        } else {
            let block = self.block.as_mut().ok_or(MemoryError::NotResizable)?;
            let Owner::Pontoon { align } = block.owner else { return Err(MemoryError::NotResizable.into()) };
            block.unique()?;
            // A forgotten guard may have left padding uninitialised, and is the only way for this to fail.
            let _reading = block.flag.read()?;
            // SAFETY: the handle has `capacity` valid elements, and the flag keeps writers out.
            let old = unsafe { slice::from_raw_parts(self.base.cast::<E>(), self.capacity) };
            Pointer::allocate(old, count, rest, align, block.bytes)?
        };
        if let Some(old) = self.block.take() {
            // SAFETY: it was checked above to be Pontoon's and unique.
            unsafe { old.free_replaced() }
        }
        let Pointer { base, block, .. } = resized;
        let position = self.position.min(count);
        *self = Self { base: base.cast(), position, limit: count, capacity: count, block, scrub: None };
        Ok(())
    }
}
