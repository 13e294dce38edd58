//! Taking memory from C, giving it away, and letting go of it early.

use std::ffi::c_void;
use std::{mem, ptr};

use super::allocate::array_layout;
use super::block::{BlockRef, Owner};
use super::cast::check_aligned;
use super::{Deallocator, Pointer};
use crate::Result;
use crate::memory::MemoryError;
use crate::memory::budget::Request;

/// A handle in the form that C interfaces take: the data, a callback, and the callback's argument.
#[derive(Debug)]
#[non_exhaustive]
#[must_use = "the memory leaks unless `release` is called"]
pub struct ForeignOwner<T> {
    /// The element at the handle's position.
    pub data: *mut T,
    /// The argument for `release`.
    pub context: *mut c_void,
    /// Drops the handle. Call it once, from any thread. A deallocator that panics here aborts the process.
    pub release: unsafe extern "C" fn(context: *mut c_void),
}

unsafe extern "C" fn release_context(context: *mut c_void) {
    // SAFETY: the caller passes the `context` of a `ForeignOwner`, once.
    drop(unsafe { BlockRef::from_context(context) });
}

/// The size of `len` elements at `address`, if they can exist there.
fn checked_bytes<T>(address: *mut T, len: usize) -> Result<usize> {
    if address.is_null() {
        return Err(MemoryError::Null.into());
    }
    check_aligned(address)?;
    Ok(array_layout::<T>(len, 1)?.size())
}

impl<T> Pointer<T> {
    /// An unowned address of unknown length. It can be compared, cast and passed to C, but not read.
    pub const fn from_raw(address: *mut T) -> Self {
        Self { base: address, position: 0, limit: 0, capacity: 0, block: None, scrub: None }
    }

    /// An unowned view of `len` elements. It is not counted and frees nothing.
    ///
    /// # Safety
    /// `address` has `len` valid elements. While the result or any handle made from it lives, they can be read
    /// and written, and each access by other means keeps to the rules of [`as_mut_ptr`](Self::as_mut_ptr).
    pub unsafe fn from_raw_parts(address: *mut T, len: usize) -> Result<Self> {
        let bytes = checked_bytes(address, len)?;
        Ok(Self::spanning(address, len, BlockRef::foreign(address.cast(), Some(bytes), None)))
    }

    /// Takes ownership of `len` elements, or of an unknown number, and counts them against the budgets.
    ///
    /// The deallocator runs exactly once: with the last handle, or right away if this fails. Only a null
    /// address is refused without running it.
    ///
    /// # Safety
    /// As for [`from_raw_parts`](Self::from_raw_parts), if `len` is given. The deallocator is right for
    /// `address` on any thread, and nothing else frees it.
    pub unsafe fn adopt(address: *mut T, len: Option<usize>, deallocator: Deallocator) -> Result<Self> {
        if address.is_null() {
            return Err(MemoryError::Null.into());
        }
        let admitted = len
            .map(|len| checked_bytes(address, len))
            .transpose()
            .and_then(|bytes| Request { bytes: bytes.unwrap_or(0), replaces: None }.admit().map(|()| bytes));
        match admitted {
            Ok(bytes) => {
                let block = BlockRef::foreign(address.cast(), bytes, Some(deallocator));
                Ok(Self::spanning(address, len.unwrap_or(0), block))
            }
            Err(error) => {
                // SAFETY: the caller handed the memory over, with the way to free it.
                unsafe { deallocator.run(address.cast()) };
                Err(error)
            }
        }
    }

    /// Gives a pointer of unknown length a capacity, and a limit to match. Nothing is allocated.
    ///
    /// If the memory is adopted, this must be its only handle, and the bytes count against the budgets.
    ///
    /// # Safety
    /// As for [`from_raw_parts`](Self::from_raw_parts), with this handle's address and `capacity`.
    pub unsafe fn assume_capacity(&mut self, capacity: usize) -> Result<&mut Self> {
        let bytes = checked_bytes(self.base, capacity)?;
        match &mut self.block {
            None => self.block = Some(BlockRef::foreign(self.base.cast(), Some(bytes), None)),
            Some(block) if block.bytes.is_some() => return Err(MemoryError::KnownLength.into()),
            Some(block) => {
                let block = block.unique()?;
                Request { bytes, replaces: Some(0) }.admit()?;
                (block.start, block.bytes) = (self.base.cast(), Some(bytes));
            }
        }
        // The block now describes elements of `T`, whatever casts came before.
        (self.limit, self.capacity, self.scrub) = (capacity, capacity, None);
        Ok(self)
    }

    /// Gives the memory away: it leaves the totals, and its deallocator never runs.
    ///
    /// Returns the address to free, whatever this handle's offset and position. Memory that Pontoon allocated
    /// is freed with C's `free`. A closure is leaked, since what it captured may own the memory. If there are
    /// other handles this fails, and only drops this one.
    pub fn into_raw(self) -> Result<*mut T> {
        self.block.map_or(Ok(self.base), |block| block.disown().map(<*mut u8>::cast))
    }

    /// Gives this handle to C code that will call back when it is done. Until then the memory stays counted.
    pub fn into_foreign(self) -> ForeignOwner<T> {
        let data = self.current();
        let context = self.block.map_or(ptr::null_mut(), BlockRef::into_context);
        ForeignOwner { data, context, release: release_context }
    }

    /// Whether the memory has a deallocator.
    pub fn is_owned(&self) -> bool {
        self.block.as_ref().is_some_and(|block| !matches!(block.owner, Owner::Nobody))
    }

    /// The number of handles that keep the memory alive, this one included; `None` if it is not owned.
    pub fn reference_count(&self) -> Option<usize> {
        self.block.as_ref().filter(|_| self.is_owned()).map(|block| block.references())
    }

    /// Moves the handle out, and leaves null in its place.
    pub fn take(&mut self) -> Self {
        mem::take(self)
    }

    /// Makes this handle null. Returns whether it was the last one to owned memory, which is then freed.
    pub fn release(&mut self) -> bool {
        self.take().block.is_some_and(BlockRef::release)
    }

    /// Frees the memory now and makes this handle null, or fails if it is not owned or has other handles.
    /// On null it does nothing.
    pub fn deallocate(&mut self) -> Result<()> {
        if !self.is_null() && !self.is_owned() {
            return Err(MemoryError::NotOwned.into());
        }
        if let Some(block) = &mut self.block {
            block.unique()?;
        }
        self.release();
        Ok(())
    }
}
