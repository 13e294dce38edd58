//! Reading and writing elements.

use std::ptr;

use super::{Pointer, ReadGuard, WriteGuard, within};
use crate::memory::MemoryError;
use crate::{Plain, Result};

impl<T: Plain> Pointer<T> {
    /// Lends the elements from position to limit.
    pub fn as_slice(&self) -> Result<ReadGuard<'_, [T]>> {
        self.read_first(self.known_len()?)
    }

    /// Lends the elements from position to limit for writing.
    pub fn as_mut_slice(&mut self) -> Result<WriteGuard<'_, [T]>> {
        self.write_first(self.known_len()?)
    }

    /// Copies out the elements from position to limit.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        Ok(self.as_slice()?.to_vec())
    }

    /// Copies out the element `index` places after the position.
    pub fn get(&self, index: usize) -> Result<T> {
        let element = self.element(index)?;
        // SAFETY: `element` checked that it is one of this handle's.
        Ok(*unsafe { self.lend(element) }?)
    }

    /// Lends the element `index` places after the position for writing, as for a chain of setters.
    pub fn get_mut(&mut self, index: usize) -> Result<WriteGuard<'_, T>> {
        let element = self.element(index)?;
        // SAFETY: `element` checked that it is one of this handle's.
        unsafe { self.lend_mut(element) }
    }

    /// Writes the element `index` places after the position.
    pub fn set(&mut self, index: usize, value: T) -> Result<()> {
        *self.get_mut(index)? = value;
        Ok(())
    }

    /// Sets every element from position to limit.
    pub fn fill(&mut self, value: T) -> Result<()> {
        self.as_mut_slice()?.fill(value);
        Ok(())
    }

    /// Copies `values` to the position. They must fit before the limit, and the position does not move.
    pub fn put_slice(&mut self, values: &[T]) -> Result<()> {
        within("source length", values.len(), 0, self.known_len()?)?;
        self.write_first(values.len())?.copy_from_slice(values);
        Ok(())
    }

    /// As [`put_slice`](Self::put_slice), from another pointer's position to its limit. The two may overlap.
    pub fn put(&mut self, source: &Self) -> Result<()> {
        if !self.sized_block()?.is(source.sized_block()?) {
            return self.put_slice(&source.as_slice()?);
        }
        let count = within("source length", source.known_len()?, 0, self.known_len()?)?;
        let target = self.current();
        let _guard = self.write_first(count)?;
        // SAFETY: each handle has `count` elements from its position, and the guard holds the allocation
        // that both are in. No reference is made from it, so the ranges may overlap.
        unsafe { ptr::copy(source.current(), target, count) };
        Ok(())
    }

    /// Lends `count` elements from the position, which may pass the limit but not the capacity.
    pub(super) fn read_first(&self, count: usize) -> Result<ReadGuard<'_, [T]>> {
        within("length", count, 0, self.capacity - self.position)?;
        // SAFETY: the elements end by the capacity.
        unsafe { self.lend(ptr::slice_from_raw_parts_mut(self.current(), count)) }
    }

    /// As [`read_first`](Self::read_first), for writing.
    pub(super) fn write_first(&mut self, count: usize) -> Result<WriteGuard<'_, [T]>> {
        within("length", count, 0, self.capacity - self.position)?;
        // SAFETY: the elements end by the capacity.
        unsafe { self.lend_mut(ptr::slice_from_raw_parts_mut(self.current(), count)) }
    }

    fn element(&self, index: usize) -> Result<*mut T> {
        let len = self.known_len()?;
        if index >= len {
            return Err(MemoryError::IndexOutOfRange { index, len }.into());
        }
        Ok(self.current().wrapping_add(index))
    }
}

impl<T> Pointer<T> {
    /// # Safety
    /// If the length is known, `part` lies within the capacity and is a valid `U`.
    pub(super) unsafe fn lend<U: ?Sized>(&self, part: *mut U) -> Result<ReadGuard<'_, U>> {
        let reading = self.sized_block()?.flag.read()?;
        // SAFETY: the length is known, so the caller vouches for `part`.
        Ok(unsafe { ReadGuard::new(part, reading) })
    }

    /// # Safety
    /// If the length is known, `part` is whole elements within the capacity, seen as `T` or `[T]`.
    unsafe fn lend_mut<U: ?Sized>(&mut self, part: *mut U) -> Result<WriteGuard<'_, U>> {
        let block = self.sized_block()?;
        let writing = block.flag.write()?;
        // Read under the flag, which exposing the bytes also needs: it cannot change while the guard lives.
        let scrub = self.scrub.or_else(|| block.scrub.get().copied());
        // SAFETY: the caller vouches for `part`. The scrub is this handle's, or the block's if `T` is its type.
        Ok(unsafe { WriteGuard::new(part, scrub, writing) })
    }
}
