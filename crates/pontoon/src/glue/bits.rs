//! Members that a Rust field cannot express: bit-fields, union members and misaligned values.

use crate::{AnyBits, Padding};

/// The bytes that hold the `width` bits at bit `offset`, each with its shift into the value.
#[inline]
fn spread(offset: usize, width: usize) -> impl Iterator<Item = (usize, isize)> {
    (offset / 8..(offset + width).div_ceil(8)).map(move |byte| (byte, (byte * 8) as isize - offset as isize))
}

#[inline]
fn mask(width: usize) -> u128 {
    u128::MAX >> (128 - width)
}

/// Reads an unsigned bit-field.
///
/// # Safety
/// The bits are inside `record` and initialised; `width` is 1 to 128.
#[inline]
pub unsafe fn get_bits<R>(record: &R, offset: usize, width: usize) -> u128 {
    let bytes = std::ptr::from_ref(record).cast::<u8>();
    let gather = |value, (byte, shift): (usize, isize)| {
        // SAFETY: the caller's promise.
        let byte = u128::from(unsafe { bytes.add(byte).read() });
        value | if shift < 0 { byte >> -shift } else { byte << shift }
    };
    spread(offset, width).fold(0, gather) & mask(width)
}

/// Reads a signed bit-field.
///
/// # Safety
/// As for [`get_bits`].
#[inline]
pub unsafe fn get_signed_bits<R>(record: &R, offset: usize, width: usize) -> i128 {
    // SAFETY: the caller's promise.
    (unsafe { get_bits(record, offset, width) } << (128 - width)) as i128 >> (128 - width)
}

/// Writes the low `width` bits of `value`, as C does.
///
/// # Safety
/// As for [`get_bits`].
#[inline]
pub unsafe fn set_bits<R>(record: &mut R, offset: usize, width: usize, value: u128) {
    let bytes = std::ptr::from_mut(record).cast::<u8>();
    for (byte, shift) in spread(offset, width) {
        let part = |bits: u128| if shift < 0 { bits << -shift } else { bits >> shift } as u8;
        // SAFETY: the caller's promise.
        let byte = unsafe { &mut *bytes.add(byte) };
        *byte = *byte & !part(mask(width)) | part(value & mask(width));
    }
}

/// Reads a member that may be misaligned.
///
/// # Safety
/// The bytes at `offset` are inside `record` and are a valid `T`.
#[inline]
pub unsafe fn get_member<R, T>(record: &R, offset: usize) -> T {
    // SAFETY: the caller's promise.
    unsafe { std::ptr::from_ref(record).byte_add(offset).cast::<T>().read_unaligned() }
}

/// Writes a member and zeroes `padding` in it, so that an overlapping member reads no uninitialised byte.
///
/// # Safety
/// A `T` at `offset` is inside `record`, and `P` is `T` or an array of its bytes.
#[inline]
pub unsafe fn set_member<R, T, P: AnyBits>(record: &mut R, offset: usize, value: T) {
    // SAFETY: the caller's promise.
    unsafe {
        let member = std::ptr::from_mut(record).byte_add(offset);
        member.cast::<T>().write_unaligned(value);
        Padding::clear(member.cast::<P>(), 1);
    }
}
