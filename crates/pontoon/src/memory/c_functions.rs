//! C's memory functions, checked. Lengths are in bytes, and each pointer starts at its position.

use std::cmp::Ordering;
use std::ffi::c_void;

use super::MemoryError;
use crate::pointer::{Castable, within};
use crate::{Pointer, Result};

/// Allocates `bytes` bytes. Unlike C's, they are zeroed, counted and freed with the last handle.
pub fn malloc(bytes: usize) -> Result<Pointer<c_void>> {
    Pointer::<u8>::new(bytes)?.to_untyped()
}

/// Allocates `count` × `size` zeroed bytes.
pub fn calloc(count: usize, size: usize) -> Result<Pointer<c_void>> {
    malloc(count.checked_mul(size).ok_or(MemoryError::TooLarge { count, size })?)
}

/// [`Pointer::resize`] for untyped memory. New bytes are zeroed.
pub fn realloc(pointer: &mut Pointer<c_void>, bytes: usize) -> Result<()> {
    pointer.resize_untyped(bytes)
}

/// The same as [`Pointer::deallocate`].
pub fn free<T>(pointer: &mut Pointer<T>) -> Result<()> {
    pointer.deallocate()
}

/// The byte offset of the first `value` in the first `bytes` bytes.
pub fn memchr<T: Castable>(pointer: &Pointer<T>, value: u8, bytes: usize) -> Result<Option<usize>> {
    let prefix = prefix(pointer, bytes)?;
    let haystack = prefix.as_slice()?;
    // SAFETY: the guard lends that many initialised bytes.
    let found = unsafe { libc::memchr(haystack.as_ptr().cast(), value.into(), haystack.len()) };
    Ok((!found.is_null()).then(|| found.addr() - haystack.as_ptr().addr()))
}

/// Compares the first `bytes` bytes of each, as unsigned numbers.
pub fn memcmp<T: Castable, U: Castable>(a: &Pointer<T>, b: &Pointer<U>, bytes: usize) -> Result<Ordering> {
    let (a, b) = (prefix(a, bytes)?, prefix(b, bytes)?);
    let order = a.as_slice()?.cmp(&b.as_slice()?);
    Ok(order)
}

/// Copies `bytes` bytes. Overlap is an error.
pub fn memcpy<T: Castable, U: Castable>(
    target: &mut Pointer<T>,
    source: &Pointer<U>,
    bytes: usize,
) -> Result<()> {
    let (mut target, source) = (prefix(target, bytes)?, prefix(source, bytes)?);
    if target.address().abs_diff(source.address()) < bytes {
        return Err(MemoryError::Overlap.into());
    }
    target.put(&source)
}

/// Copies `bytes` bytes, which may overlap.
pub fn memmove<T: Castable, U: Castable>(
    target: &mut Pointer<T>,
    source: &Pointer<U>,
    bytes: usize,
) -> Result<()> {
    prefix(target, bytes)?.put(&prefix(source, bytes)?)
}

/// Sets the first `bytes` bytes to `value`.
pub fn memset<T: Castable>(target: &mut Pointer<T>, value: u8, bytes: usize) -> Result<()> {
    prefix(target, bytes)?.fill(value)
}

fn prefix<T: Castable>(pointer: &Pointer<T>, bytes: usize) -> Result<Pointer<u8>> {
    let all = pointer.cast::<u8>()?;
    all.view(..within("byte count", bytes, 0, all.known_len()?)?)
}
