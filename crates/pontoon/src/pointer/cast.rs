//! Seeing memory as another type, or as bytes.
//!
//! The danger is padding, which Rust leaves uninitialised whenever it assigns a struct. So the first cast
//! zeroes all the padding in the block, and from then on every write through a padded type zeroes the padding
//! of what it wrote before anyone else may look. Memory that is never cast pays nothing.

use std::any::type_name;
use std::ffi::c_void;
use std::ptr;

use super::block::Scrub;
use super::{Pointer, ReadGuard, WriteGuard};
use crate::memory::MemoryError;
use crate::{AnyBits, Padding, Result};

/// An element type whose memory may be seen as bytes and cast: any [`AnyBits`] type, and `c_void`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be cast or seen as bytes",
    note = "it is not `AnyBits`, so some bytes may be invalid for it; see `Pointer::cast_unchecked`"
)]
pub trait Castable: sealed::Padded {}

#[diagnostic::do_not_recommend]
impl<T: AnyBits> Castable for T {}
impl Castable for c_void {}

mod sealed {
    pub trait Padded: Sized {
        /// `None` for a type with no padding.
        const SCRUB: Option<super::Scrub>;
    }
}

impl<T: AnyBits> sealed::Padded for T {
    const SCRUB: Option<Scrub> = if T::PADDING.is_empty() { None } else { Some(scrub::<T>) };
}

impl sealed::Padded for c_void {
    const SCRUB: Option<Scrub> = None;
}

/// # Safety
/// `start` is valid for writing `bytes` bytes.
unsafe fn scrub<T: AnyBits>(start: *mut u8, bytes: usize) {
    // SAFETY: that many whole elements fit in the range.
    unsafe { Padding::clear(start.cast::<T>(), bytes.checked_div(size_of::<T>()).unwrap_or(0)) }
}

fn scrub_nothing(_: *mut u8, _: usize) {}

pub(super) fn check_aligned<T>(address: *mut T) -> Result<()> {
    if address.is_aligned() {
        return Ok(());
    }
    Err(MemoryError::Misaligned { address: address.addr(), target: type_name::<T>(), align: align_of::<T>() }
        .into())
}

impl<T: Castable> Pointer<T> {
    /// A view of the bytes from position to limit as elements of `U`. Its position is 0.
    ///
    /// They must be aligned for `U` and a whole number of it. Null stays null, and an unknown length unknown.
    /// The first time that memory of a padded type is cast or seen as bytes, its padding is zeroed, which
    /// counts as a write.
    pub fn cast<U: Castable>(&self) -> Result<Pointer<U>> {
        let view = self.rescale(U::SCRUB.unwrap_or(scrub_nothing))?;
        self.expose_bytes()?;
        Ok(view)
    }

    /// An untyped view of the bytes from position to limit.
    pub fn to_untyped(&self) -> Result<Pointer<c_void>> {
        self.cast()
    }

    /// Lends the bytes from position to limit, in native order. Padding is zeroed as for [`cast`](Self::cast).
    pub fn as_bytes(&self) -> Result<ReadGuard<'_, [u8]>> {
        let bytes = self.exposed_bytes()?;
        // SAFETY: the bytes are this handle's, and initialised whenever the flag can be had.
        unsafe { self.lend(bytes) }
    }

    /// Lends the bytes from position to limit for writing.
    pub fn as_mut_bytes(&mut self) -> Result<WriteGuard<'_, [u8]>> {
        let bytes = self.exposed_bytes()?;
        let writing = self.sized_block()?.flag.write()?;
        // SAFETY: as for `as_bytes`. Any bytes make a valid `T`, and writing bytes leaves nothing to scrub.
        Ok(unsafe { WriteGuard::new(bytes, None, writing) })
    }

    /// Sets every byte from position to limit.
    pub fn fill_bytes(&mut self, value: u8) -> Result<()> {
        self.as_mut_bytes()?.fill(value);
        Ok(())
    }

    /// Zeroes every byte from position to limit. That need not be the type's default.
    pub fn zero(&mut self) -> Result<()> {
        self.fill_bytes(0)
    }

    fn exposed_bytes(&self) -> Result<*mut [u8]> {
        let len = self.known_len()?;
        self.expose_bytes()?;
        Ok(ptr::slice_from_raw_parts_mut(self.current().cast(), len * size_of::<T>()))
    }

    /// Makes sure that every byte of the block is initialised, now and after any later write.
    fn expose_bytes(&self) -> Result<()> {
        // A handle with its own scrub came from a cast, which did this already.
        let (Some(scrub), None, Some(block)) = (T::SCRUB, self.scrub, &self.block) else { return Ok(()) };
        if let (None, Some(bytes)) = (block.scrub.get(), block.bytes) {
            let _writing = block.flag.write()?;
            block.scrub.get_or_init(|| {
                // SAFETY: the block was made as `bytes` bytes of `T`, and the flag keeps everyone else out.
                unsafe { scrub(block.start, bytes) };
                scrub
            });
        }
        Ok(())
    }
}

impl<T> Pointer<T> {
    /// As [`cast`](Self::cast), for types such as `bool` that forbid some bytes. Alignment and length are
    /// still checked, but padding is not zeroed.
    ///
    /// # Safety
    /// Whatever is read from this allocation from now on, through any handle or as bytes, is initialised and
    /// a valid value of the type that it is read as, on the thread that reads it.
    pub unsafe fn cast_unchecked<U>(&self) -> Result<Pointer<U>> {
        self.rescale(scrub_nothing)
    }

    fn rescale<U>(&self, scrub: Scrub) -> Result<Pointer<U>> {
        let base = self.current().cast::<U>();
        check_aligned(base)?;
        let bytes_to = |end: usize| (end - self.position) * size_of::<T>();
        let (bytes, size) = (bytes_to(self.limit), size_of::<U>());
        if !bytes.is_multiple_of(size) {
            return Err(MemoryError::Indivisible { bytes, target: type_name::<U>(), size }.into());
        }
        let [limit, capacity] =
            [bytes, bytes_to(self.capacity)].map(|bytes| bytes.checked_div(size).unwrap_or(0));
        Ok(Pointer { base, position: 0, limit, capacity, block: self.block.clone(), scrub: Some(scrub) })
    }
}
